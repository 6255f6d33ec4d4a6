#pragma once

#include <cumetrics/report.hpp>

#include "host/core/table.hpp"

// What a report holds for drawing.
namespace cumetrics::core {

/// More curves than this cannot be told apart in one plot.
inline constexpr std::int64_t most_sketched_classes = 32;

template <class Options>
bool wants_sketch(const Options& options, std::int64_t classes = 1) {
  bool by_default = !options.metrics;
  if constexpr (requires { options.curves; }) by_default |= !options.curves.empty();
  return options.sketch.value_or(by_default && classes <= most_sketched_classes);
}

Curve sketch_of(const kernels::BinaryStatistics& statistics, const kernels::Encoding& scores);

/// One row of a regression out of each `spacing`.
struct RowSample {
  std::int64_t spacing = 1;
  /// Each output's targets and then its predictions; NaN in rows that were not evaluated.
  std::vector<std::vector<double>> columns;

  void add_to(Report& report) const;
};

template <class Archive>
void fields(Archive& archive, RowSample& sample) {
  archive(sample.spacing, sample.columns);
}

RowSample merge(RowSample a, RowSample b);

/// The table is one slice.
RowSample sample_rows(const Table& table);

}  // namespace cumetrics::core
