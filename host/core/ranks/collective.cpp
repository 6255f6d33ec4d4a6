#include "host/core/ranks/collective.hpp"

#include <algorithm>

#include "host/core/streaming/ledger.hpp"
#include "kernels/points.hpp"

namespace cumetrics::core {

std::vector<kernels::BinaryStatistics> Collective::binary(
    const Table& table, std::string_view name, std::span<const kernels::BinarySegment> segments,
    const kernels::BinaryRequest& request) {
  const std::vector<kernels::BinaryStatistics> own =
      Reader::binary(table, name, segments,
                     {.terms = request.terms, .curve = request.curve != 0 ? counts_curve : 0});
  std::vector<BinarySummary> summaries;
  summaries.reserve(own.size());
  for (const kernels::BinaryStatistics& part : own) {
    summaries.push_back({part.tally, part.terms, points_of_curve(part.curve)});
  }
  std::vector<kernels::BinaryStatistics> results;
  for (BinarySummary& summary : ranks_.merged(summaries)) {
    results.push_back(statistics_of(summary, table.rows.weighted(), {.curve = request.curve}));
  }
  return results;
}

std::vector<kernels::RegressionStatistics> Collective::regression(
    const Table& table, std::span<const kernels::Rows> segments, unsigned needs) {
  return statistics_of(ranks_.merged(tallies_of(Reader::regression(table, segments, needs))));
}

RowSample Collective::sample(const Table& table) {
  return ranks_.merged(std::vector{Reader::sample(table)})[0];
}

std::vector<Number> Collective::find_classes(const Table& table, const MulticlassOptions& options) {
  return in_order(ranks_.united(count_classes(table, options, {}).labels));
}

void Collective::complete(const Table& /*table*/, CountedClasses& counted) {
  // Without classes, the ranks' tables are empty and may differ in size.
  const std::int64_t size = counted.labels.empty() ? 0 : counted.rule.cells();
  std::vector<kernels::CellTally> tallies;
  std::vector<double> cells;
  for (const kernels::CellStatistics& slice : counted.counts) {
    tallies.push_back(slice.tally);
    cells.insert(cells.end(), slice.cells.get(), slice.cells.get() + size);
  }
  tallies = ranks_.merged(tallies);
  cells = ranks_.merged(cells);
  for (std::int64_t slice = 0; slice < std::ssize(tallies); ++slice) {
    counted.counts[slice].tally = tallies[slice];
    std::copy_n(cells.begin() + slice * size, size, counted.counts[slice].cells.get());
  }
}

}  // namespace cumetrics::core
