#include "host/core/slices.hpp"

#include <cumetrics/error.hpp>
#include <utility>

#include "host/core/keys.hpp"
#include "host/core/ranks/ranks.hpp"

namespace cumetrics::core {
namespace {

constexpr std::size_t most_slices = 100'000;

void check_count(std::size_t slices) {
  if (slices <= most_slices) return;
  throw InputError("by has " + std::to_string(slices) + " distinct keys, and the limit is " +
                   std::to_string(most_slices) + " slices");
}

}  // namespace

Slices::Slices(const Inputs& inputs) : inputs_(inputs), shared_(inputs.table(0)) {
  kernels::Executor& executor = inputs.executor();
  partition_ = executor.partition(inputs.by(), shared_.rows.drop_nan);
  refuse_faults(partition_.faults, "by", "by");
  shared_.starts = partition_.starts;
  check_count(shared_.slices());
  keys = keys_of(executor, inputs.by(), partition_);
  if (shared_.ranks != nullptr) add_empty_slices(shared_.ranks->united(keys));
  for (ArrayView* view :
       {&shared_.rows.truth, &shared_.rows.weights, &shared_.rows.incomplete, &shared_.group}) {
    *view = gathered(*view);
  }
  for (std::size_t model = 0; model < inputs.models(); ++model) {
    predictions_.push_back(gathered(inputs.table(model).rows.prediction));
  }
}

void Slices::add_empty_slices(const std::vector<Number>& ascending) {
  check_count(ascending.size());
  const std::vector<Number> own = std::exchange(keys, {ascending.rbegin(), ascending.rend()});
  shared_.starts = {0};
  std::size_t found = 0;
  for (const Number key : keys) {
    found += found < own.size() && own[found] == key ? 1 : 0;
    shared_.starts.push_back(partition_.starts[found]);
  }
}

ArrayView Slices::gathered(const ArrayView& view) {
  if (view.data == nullptr) return view;
  return columns_.emplace_back(inputs_.executor().arrange(view, partition_)).view;
}

Table Slices::table(std::size_t model) const {
  Table result = shared_;
  result.rows.prediction = predictions_[model];
  result.argument = inputs_.table(model).argument;
  return result;
}

const std::uint64_t* Slices::units(const std::uint64_t* of_rows) {
  if (of_rows == nullptr) return partition_.order.get();
  return static_cast<const std::uint64_t*>(
      gathered({of_rows, inputs_.by().rows, inputs_.by().device}).data);
}

}  // namespace cumetrics::core
