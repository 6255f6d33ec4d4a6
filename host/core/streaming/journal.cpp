#include "host/core/streaming/journal.hpp"

#include "host/core/archive.hpp"
#include "host/core/keys.hpp"

namespace cumetrics::core {

std::string Journal::key_of(const Table& table, std::string_view name, int occurrence) {
  return std::to_string(table.model) + "/" + std::string(name) + "/" + std::to_string(occurrence);
}

std::string Journal::next_key(const Table& table, std::string_view name) {
  return key_of(table, name, occurrences_[{table.model, std::string(name)}]++);
}

std::vector<kernels::BinaryStatistics> Recorder::binary(
    const Table& table, std::string_view name, std::span<const kernels::BinarySegment> segments,
    const kernels::BinaryRequest& request) {
  std::vector<kernels::BinaryStatistics> statistics =
      Reader::binary(table, name, segments,
                     {.terms = request.terms, .curve = request.needs_curve() ? counts_curve : 0});
  std::vector<BinarySummary> summaries;
  summaries.reserve(segments.size());
  for (std::size_t s = 0; s < segments.size(); ++s) {
    kernels::BinaryStatistics& own = statistics[s];
    const kernels::BinaryRule& rule = segments[s].rule;
    if (const auto& keys = own.tally.negative_label_keys; ledger.empty() && !keys.empty()) {
      negative = number_of_key(keys.low, rule.labels);
    }
    summaries.push_back({widened(own.tally, rule.scores), own.terms, points_of_curve(own.curve)});
    own.curve = {};
  }
  ledger[next_key(table, name)] = std::move(summaries);
  return statistics;
}

std::vector<kernels::RegressionStatistics> Recorder::regression(
    const Table& table, std::span<const kernels::Rows> segments, unsigned needs) {
  auto statistics = Reader::regression(table, segments, needs);
  ledger[next_key(table, "regression")] = tallies_of(statistics);
  return statistics;
}

RowSample Recorder::sample(const Table& table) {
  ledger[next_key(table, "sample")] = Reader::sample(table);
  return {};
}

void Recorder::complete(const Table& table, CountedClasses& counted) {
  const kernels::CellStatistics& counts = counted.counts[0];
  ledger[next_key(table, "classes")] = summary_of(counted, counts.tally.rows, counts.cells.get());
}

template <class T>
const T& Replayer::at(const std::string& key) const {
  const auto found = ledger_.find(key);
  if (found == ledger_.end() || !std::holds_alternative<T>(found->second)) refuse_damaged();
  return std::get<T>(found->second);
}

std::vector<kernels::BinaryStatistics> Replayer::binary(
    const Table& table, std::string_view name, std::span<const kernels::BinarySegment> segments,
    const kernels::BinaryRequest& request) {
  std::vector<kernels::BinaryStatistics> statistics;
  for (const BinarySummary& summary : at<std::vector<BinarySummary>>(next_key(table, name))) {
    if (summary.terms.size() != request.terms.size()) refuse_damaged();
    statistics.push_back(statistics_of(summary, table.rows.weighted(), request));
  }
  if (statistics.size() != segments.size()) refuse_damaged();
  return statistics;
}

std::vector<kernels::RegressionStatistics> Replayer::regression(
    const Table& table, std::span<const kernels::Rows> segments, unsigned /*needs*/) {
  const auto& tallies = at<std::vector<kernels::RegressionTally>>(next_key(table, "regression"));
  if (tallies.size() != segments.size()) refuse_damaged();
  return statistics_of(tallies);
}

RowSample Replayer::sample(const Table& table) { return at<RowSample>(next_key(table, "sample")); }

std::vector<Number> Replayer::find_classes(const Table& table, const MulticlassOptions&) {
  return in_order(at<ClassSummary>(key_of(table, "classes", 0)).labels);
}

void Replayer::complete(const Table& table, CountedClasses& counted) {
  fill_counts(counted, at<ClassSummary>(next_key(table, "classes")));
}

}  // namespace cumetrics::core
