#include <cumetrics/accumulator.hpp>

#include "host/core/call.hpp"
#include "host/core/ranks/compute.hpp"
#include "host/core/streaming/state.hpp"

namespace cumetrics {
namespace {

TaskOptions without_arrays(TaskOptions options) {
  const auto has_arrays = [](const auto& own) {
    const auto* bootstrap = std::get_if<Bootstrap>(&own.ci);
    bool found = own.weights || own.by || (bootstrap != nullptr && bootstrap->cluster);
    if constexpr (requires { own.group; }) found |= own.group.has_value();
    return found;
  };
  if (std::visit(has_arrays, options)) {
    throw InputError(
        "weights, by, group and cluster have a value a row; give them with each batch");
  }
  return options;
}

void add_batch(core::State& state, const ArrayView& truth, std::span<const Model> models,
               const BatchExtras& extras) {
  if (extras.group && state.recipe.task != core::Task::binary) {
    throw InputError("group is not for a " + std::string(name_of(state.recipe.task)) + " task");
  }
  state.update({truth, models, extras.weights, extras.by, extras.group, extras.cluster},
               extras.owner);
}

}  // namespace

Accumulator::Accumulator(TaskOptions options, ContextOptions context)
    : state_(
          std::make_unique<core::State>(without_arrays(std::move(options)), std::move(context))) {}
Accumulator::Accumulator(Accumulator&&) noexcept = default;
Accumulator& Accumulator::operator=(Accumulator&&) noexcept = default;
Accumulator::~Accumulator() = default;

void Accumulator::update(const ArrayView& y_true, const ArrayView& y_pred,
                         const BatchExtras& extras) {
  const Model model{"", y_pred};
  add_batch(*state_, y_true, {&model, 1}, extras);
}

void Accumulator::update(const ArrayView& y_true, const std::vector<Model>& models,
                         const BatchExtras& extras) {
  add_batch(*state_, y_true, core::checked(models), extras);
}

void Accumulator::merge(Accumulator& other) {
  // The rows that are read must not move as the sheet grows.
  std::optional<Accumulator> copy;
  if (&other == this) copy = deserialize(serialize());
  core::State& theirs = *(copy ? *copy : other).state_;
  state_->recipe.check_same(theirs.recipe.options);
  // What a GPU has found, such as the negative label, decides whether the two fit.
  if (state_->device != host) state_->settle();
  theirs.settle();
  state_->add(theirs.outline, theirs.ledger, theirs.kept_rows(), theirs.device);
}

Report Accumulator::compute(const ComputeOptions& options) {
  return std::move(compare(options).reports[0]);
}

Comparison Accumulator::compare(const ComputeOptions& options) {
  return options.communicator != nullptr ? compute_together(*state_, options)
                                         : state_->compute(options);
}

void Accumulator::reset() { state_->reset(); }
void Accumulator::use_stream(CUstream_st* stream) { engine().use_stream(stream); }
const TaskOptions& Accumulator::options() const { return state_->recipe.options; }
std::int64_t Accumulator::rows() const { return state_->outline.rows; }
std::int64_t Accumulator::batches() const { return state_->outline.batches; }
std::int64_t Accumulator::bytes() const { return state_->bytes(); }
Engine& Accumulator::engine() { return state_->engine(); }

}  // namespace cumetrics
