#include <nanobind/stl/optional.h>

#include <algorithm>
#include <map>

#include "host/bindings/arrays.hpp"
#include "host/bindings/context.hpp"
#include "host/bindings/stand_in.hpp"
#include "host/core/row_means.hpp"

// Counts along the rows of label indicator matrices, dense or sparse.
namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Weights = std::optional<Vector<double>>;
using Table = nb::ndarray<const double, nb::shape<-1, 4>, nb::c_contig, nb::device::cpu>;

double weight_at(const Weights& weights, std::size_t row) {
  return weights ? weights->data()[row] : 1;
}

void check_rows(const Weights& weights, std::size_t rows) {
  if (weights && weights->size() != rows) throw std::invalid_argument("one weight a row is needed");
}

nb::object dense_row_counts(PythonContext& context, nb::handle y_true, nb::handle y_pred) {
  Borrowed arrays;
  const ArrayView truth = arrays.view(y_true, "y_true");
  const ArrayView predictions = arrays.view(y_pred, "y_pred");
  return counts_to_numpy(without_gil([&] {
    using enum kernels::RowFormula::Kind;
    const Series tp = core::row_values(context.context(), truth, predictions, {label_tp});
    const Series fp = core::row_values(context.context(), truth, predictions, {label_fp});
    const Series fn = core::row_values(context.context(), truth, predictions, {label_fn});
    std::vector<Confusion> rows(tp.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] = {tp[i], fp[i], static_cast<double>(truth.columns) - tp[i] - fp[i] - fn[i], fn[i]};
    }
    return rows;
  }));
}

/// Where a matrix in compressed sparse row form is not zero. No column repeats within a row.
struct SparseRows {
  const Vector<std::int64_t>& starts;
  const Vector<std::int64_t>& columns;
  std::size_t width;

  /// Throws if the row points outside the matrix.
  std::span<const std::int64_t> operator[](std::size_t row) const {
    const auto begin = static_cast<std::size_t>(starts.data()[row]);
    const auto end = static_cast<std::size_t>(starts.data()[row + 1]);
    if (begin <= end && end <= columns.size()) {
      const std::span entries(columns.data() + begin, end - begin);
      const auto inside = [&](std::size_t column) { return column < width; };
      if (std::ranges::all_of(entries, inside)) return entries;
    }
    throw std::invalid_argument("a sparse matrix has an index out of range");
  }
};

nb::object sparse_counts(const Vector<std::int64_t>& true_starts,
                         const Vector<std::int64_t>& true_columns,
                         const Vector<std::int64_t>& predicted_starts,
                         const Vector<std::int64_t>& predicted_columns, std::size_t width,
                         const Weights& weights, bool by_row) {
  if (true_starts.size() == 0 || true_starts.size() != predicted_starts.size()) {
    throw std::invalid_argument("the sparse matrices differ in shape");
  }
  const std::size_t rows = true_starts.size() - 1;
  check_rows(weights, rows);
  const SparseRows truth{true_starts, true_columns, width};
  const SparseRows predictions{predicted_starts, predicted_columns, width};
  return counts_to_numpy(without_gil([&] {
    std::vector<Confusion> counts(by_row ? rows : width);
    std::vector<char> unfound(width);
    long double total = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      const double weight = weight_at(weights, row);
      const auto cells = [&](std::size_t column) { return &counts[by_row ? row : column]; };
      const auto actual = truth[row];
      for (const auto column : actual) unfound[column] = 1;
      for (const auto column : predictions[row]) {
        (std::exchange(unfound[column], 0) != 0 ? cells(column)->tp : cells(column)->fp) += weight;
      }
      for (const auto column : actual) {
        if (std::exchange(unfound[column], 0) != 0) cells(column)->fn += weight;
      }
      total += weight;
    }
    const auto all = static_cast<double>(by_row ? width : total);
    for (Confusion& cells : counts) cells.tn = std::max(0., all - cells.tp - cells.fp - cells.fn);
    return counts;
  }));
}

nb::tuple distinct_rows(const Table& counts, const Weights& weights) {
  check_rows(weights, counts.shape(0));
  using Cells = std::array<double, 4>;
  std::map<Cells, long double> shares;
  without_gil([&] {
    for (std::size_t row = 0; row < counts.shape(0); ++row) {
      const double* cells = counts.data() + 4 * row;
      const double weight = weight_at(weights, row);
      shares[weight > 0 ? Cells{cells[0], cells[1], cells[2], cells[3]} : Cells{}] += weight;
    }
  });
  std::vector<Confusion> distinct;
  const NewArray total_weights({shares.size()});
  for (const auto& [cells, share] : shares) {
    total_weights.data()[distinct.size()] = static_cast<double>(share);
    distinct.push_back({cells[0], cells[1], cells[2], cells[3]});
  }
  return nb::make_tuple(counts_to_numpy(distinct), total_weights.array());
}

nb::object two_by_two(const Table& counts, const Weights& weights) {
  check_rows(weights, counts.shape(0));
  const NewArray matrices({counts.shape(0), 2, 2});
  constexpr std::array sources = {2, 1, 3, 0};
  double* next = matrices.data();
  for (std::size_t row = 0; row < counts.shape(0); ++row) {
    for (const int cell : sources)
      *next++ = counts.data()[4 * row + cell] * weight_at(weights, row);
  }
  return matrices.array();
}

}  // namespace

void bind_stand_in_indicators(nb::module_& module) {
  module.def("dense_row_counts", dense_row_counts);
  module.def("sparse_counts", sparse_counts, "true_starts"_a, "true_columns"_a,
             "predicted_starts"_a, "predicted_columns"_a, "width"_a, "weights"_a.none(),
             "by_row"_a);
  module.def("distinct_rows", distinct_rows, "counts"_a, "weights"_a.none());
  module.def("two_by_two", two_by_two, "counts"_a, "weights"_a.none());
}

}  // namespace cumetrics::bindings
