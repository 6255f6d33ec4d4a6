#pragma once

#include <string>
#include <vector>

#include "host/core/engine.hpp"
#include "host/core/reader.hpp"

namespace cumetrics::core {

class Ranks;

/// One model's rows in the backend's memory, as consecutive slices. All the rows are one slice.
struct Table {
  kernels::Executor* executor = nullptr;
  kernels::Rows rows;
  /// Without data unless the call has groups.
  ArrayView group = {};
  /// Where each slice starts, and where the last ends.
  std::vector<std::int64_t> starts = {};
  /// What messages call the predictions.
  std::string argument = {};
  bool resampled = false;
  /// Reports the progress of a bootstrap, which also lets the caller stop it.
  const Engine* engine = nullptr;
  Reader* reader = &Reader::direct();
  /// Set if other processes have the rest of the rows.
  Ranks* ranks = nullptr;
  std::size_t model = 0;

  [[nodiscard]] std::size_t slices() const { return starts.size() - 1; }

  /// One slice of `aligned`, which has a row for each of the table's.
  [[nodiscard]] kernels::Rows slice(const kernels::Rows& aligned, std::size_t index) const {
    return aligned.range(starts[index], starts[index + 1]);
  }

  /// The table's weights and dropped rows, with other columns.
  [[nodiscard]] kernels::Rows with(const ArrayView& truth, const ArrayView& prediction) const {
    return {truth, prediction, rows.weights, rows.incomplete, rows.drop_nan};
  }

  /// The same call's table of other rows.
  [[nodiscard]] Table over(const kernels::Rows& others, std::vector<std::int64_t> bounds) const {
    Table result = *this;
    result.rows = others;
    result.group = {};
    result.starts = std::move(bounds);
    return result;
  }

  /// Throws `InputError` for the first kind of fault that a read of the rows found, or if the
  /// weights' total is beyond what float64 can work with.
  void check(const kernels::Faults& faults, double total_weight) const;
};

inline constexpr std::int32_t unused_row = -1;

/// For each row, 1 if it is positive, 0 if it is negative, or `unused_row`.
std::vector<std::int32_t> row_classes(kernels::Executor& executor, const kernels::Rows& rows,
                                      const kernels::BinaryRule& rule);

/// Indices in the backend's memory, which the column keeps alive.
kernels::Column place_vector(kernels::Executor& executor, std::vector<std::uint64_t> values);

std::string fault_text(kernels::Fault kind, std::string_view argument, std::uint64_t count,
                       std::uint64_t first_row);

/// Throws `InputError` if there is any. `truth` and `prediction` name those arguments.
void refuse_faults(const kernels::Faults& faults, std::string_view truth,
                   std::string_view prediction);

/// The faults of all the columns of a matrix. Each one's read saw the same weights, which count
/// once.
template <class Statistics>
kernels::Faults faults_of_columns(std::span<const Statistics> columns) {
  kernels::Faults faults;
  for (const Statistics& column : columns) faults = merge(faults, column.faults);
  using enum kernels::Fault;
  for (const auto kind : {weight_nan, weight_infinite, weight_negative}) {
    faults.count[static_cast<int>(kind)] /= columns.size();
  }
  return faults;
}

}  // namespace cumetrics::core
