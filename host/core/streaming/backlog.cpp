#include "host/core/streaming/backlog.hpp"

#include "host/core/call.hpp"
#include "host/core/streaming/journal.hpp"
#include "kernels/points.hpp"

namespace cumetrics::core {
namespace {

template <class T>
std::span<const T> elements(const kernels::Column& bytes) {
  return {static_cast<const T*>(bytes.view.data), bytes.view.rows / sizeof(T)};
}

ArrayView bytes_of(const kernels::Queued& queued, int device) {
  return std::visit(
      [&](const auto& values) {
        return ArrayView(values.get(), DType::uint8, queued.count * std::int64_t{sizeof values[0]},
                         device);
      },
      queued.values);
}

Entry binary_entry(std::span<const kernels::Column> arrays, const kernels::Encoding& scores) {
  const auto tallies = elements<kernels::BinaryTally>(arrays[0]);
  const auto terms = elements<double>(arrays[1]);
  const std::size_t width = terms.size() / tallies.size();
  std::vector<BinarySummary> summaries;
  for (std::size_t s = 0; s < tallies.size(); ++s) {
    const auto own = terms.subspan(s * width, width);
    summaries.push_back({widened(tallies[s], scores), {own.begin(), own.end()}, {}});
    if (arrays.size() < 3) continue;
    const std::size_t cells = kernels::table_cells(scores.dtype);
    auto& points = summaries.back().points =
        kernels::points_of_table(elements<std::uint64_t>(arrays[2]).subspan(s * cells, cells), 0);
    for (kernels::Point& point : points) point.key = float64_key(value_of_key(point.key, scores));
  }
  return summaries;
}

}  // namespace

/// Answers each pass as if it had no rows.
class Backlog::Queuer final : public Journal {
 public:
  Queuer(kernels::DeviceExecutor& executor, std::int64_t earlier_rows)
      : executor_(executor), earlier_rows_(earlier_rows) {}

  [[nodiscard]] bool wants_reports() const override { return false; }

  std::vector<kernels::BinaryStatistics> binary(const Table& table, std::string_view name,
                                                std::span<const kernels::BinarySegment> segments,
                                                const kernels::BinaryRequest& request) override {
    totals[next_key(table, name)] = {
        executor_.queue_binary(segments, request),
        [scores = segments[0].rule.scores](auto arrays) { return binary_entry(arrays, scores); }};
    return std::vector<kernels::BinaryStatistics>(segments.size());
  }

  std::vector<kernels::RegressionStatistics> regression(const Table& table,
                                                        std::span<const kernels::Rows> segments,
                                                        unsigned needs) override {
    totals[next_key(table, "regression")] = {
        executor_.queue_regression(segments, needs), [](auto arrays) -> Entry {
          const auto tallies = elements<kernels::RegressionTally>(arrays[0]);
          return std::vector(tallies.begin(), tallies.end());
        }};
    return std::vector<kernels::RegressionStatistics>(segments.size());
  }

  RowSample sample(const Table& table) override {
    const auto place = [this](const std::vector<std::uint64_t>& order) {
      std::vector<double> words(order.size());
      std::memcpy(words.data(), order.data(), std::span(order).size_bytes());
      return executor_.place_small(words);
    };
    samples.emplace_back(next_key(table, "sample"), GatheredSample(table, earlier_rows_, place));
    return {};
  }

  std::vector<kernels::CellStatistics> count_cells(const Table&,
                                                   std::span<const kernels::Rows> segments,
                                                   const kernels::CellRule& rule) override {
    cells_ = executor_.queue_cells(segments, rule);
    return {};
  }

  void complete(const Table& table, CountedClasses& counted) override {
    CountedClasses layout = counted;
    layout.truth = layout.predicted = {};
    totals[next_key(table, "classes")] = {
        std::move(cells_), [layout = std::move(layout)](auto arrays) -> Entry {
          return summary_of(layout, elements<kernels::CellTally>(arrays[0])[0].rows,
                            elements<double>(arrays[1]).data());
        }};
  }

  std::map<std::string, Totals> totals;
  Samples samples;

 private:
  kernels::DeviceExecutor& executor_;
  std::int64_t earlier_rows_;
  std::vector<kernels::Queued> cells_;
};

bool Backlog::accepts(const Recipe& recipe, const Outline& outline) {
  return recipe.folds_small(outline) && !recipe.finds_classes(outline) &&
         !(recipe.sorts(outline) && outline.shapes[weights_field].columns > 0);
}

void Backlog::fold(Engine& engine, int device, const Recipe& recipe, const Arrays& arrays) {
  kernels::DeviceExecutor& executor = engine.cuda(device);
  catch_up(executor);
  Queuer queuer(executor, rows_);
  evaluate({engine, &queuer, &executor}, arrays, recipe.for_codes);
  if (totals_.empty()) {
    totals_ = std::move(queuer.totals);
  } else {
    // Once this is owed the rows count, so the launches that could fail wait for the next call.
    decltype(owed_) owed;
    for (const auto& [key, more] : queuer.totals) {
      for (std::size_t i = 0; i < more.arrays.size(); ++i) {
        if (more.arrays[i].count > 0) owed.emplace_back(totals_.at(key).arrays[i], more.arrays[i]);
      }
    }
    owed_.swap(owed);
  }
  samples_.splice(samples_.end(), queuer.samples);
  rows_ += arrays.truth.rows;
}

void Backlog::catch_up(kernels::DeviceExecutor& executor) {
  for (; !owed_.empty(); owed_.pop_front()) executor.add(owed_.front().first, owed_.front().second);
}

Ledger Backlog::collect(Engine& engine, int device) {
  kernels::DeviceExecutor& executor = engine.cuda(device);
  catch_up(executor);
  Ledger ledger;
  for (const auto& [key, totals] : totals_) {
    std::vector<kernels::Column> arrays;
    arrays.reserve(totals.arrays.size());
    for (const auto& queued : totals.arrays)
      arrays.push_back(executor.to_host(bytes_of(queued, device)));
    ledger[key] = totals.entry(arrays);
  }
  for (const auto& [key, gathered] : samples_) {
    auto& sample = std::get<RowSample>(ledger.try_emplace(key, RowSample()).first->second);
    sample = merge(std::move(sample), gathered.fetch(executor));
  }
  return ledger;
}

void Backlog::clear() {
  totals_.clear();
  owed_.clear();
  samples_.clear();
  rows_ = 0;
}

std::int64_t Backlog::bytes() const {
  std::int64_t bytes = 0;
  for (const auto& [key, totals] : totals_) {
    for (const kernels::Queued& queued : totals.arrays) bytes += bytes_of(queued, host).rows;
  }
  for (const auto& [key, sample] : samples_) bytes += sample.bytes();
  return bytes;
}

}  // namespace cumetrics::core
