#include <nanobind/stl/optional.h>

#include <algorithm>
#include <map>
#include <utility>

#include "host/bindings/arrays.hpp"
#include "host/bindings/context.hpp"
#include "host/bindings/stand_in.hpp"
#include "host/core/row_means.hpp"

// Counts that the core's tables do not suit: along rows, of sparse indicators, and of few rows in
// many cells.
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
  // Few kinds of row are common, and this saves searching for them.
  std::array<decltype(shares)::pointer, 1024> recent = {};
  without_gil([&] {
    for (std::size_t row = 0; row < counts.shape(0); ++row) {
      const double* cells = counts.data() + 4 * row;
      const double weight = weight_at(weights, row);
      const Cells key = weight > 0 ? Cells{cells[0], cells[1], cells[2], cells[3]} : Cells{};
      auto& entry = recent[static_cast<std::int64_t>(key[0] + 7 * key[1] + 113 * key[3]) & 1023];
      if (entry == nullptr || entry->first != key) entry = &*shares.try_emplace(key).first;
      entry->second += weight;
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

template <class Cell>
void add_to_cells(const nb::ndarray<Cell, nb::ndim<2>, nb::c_contig, nb::device::cpu>& matrix,
                  const Vector<float>& truth, const Vector<float>& prediction,
                  const Weights& weights) {
  if (truth.size() != prediction.size()) throw std::invalid_argument("the labels differ in length");
  check_rows(weights, truth.size());
  const auto is_below = [](double position, std::size_t end) {
    return position >= 0 && position < static_cast<double>(end);
  };
  without_gil([&] {
    for (std::size_t row = 0; row < truth.size(); ++row) {
      if (!is_below(truth(row), matrix.shape(0)) || !is_below(prediction(row), matrix.shape(1)))
        continue;
      matrix(static_cast<std::size_t>(truth(row)), static_cast<std::size_t>(prediction(row))) +=
          static_cast<Cell>(weight_at(weights, row));
    }
  });
}

}  // namespace

void bind_stand_in_counts(nb::module_& module) {
  module.def("dense_row_counts", dense_row_counts);
  module.def("sparse_counts", sparse_counts, "true_starts"_a, "true_columns"_a,
             "predicted_starts"_a, "predicted_columns"_a, "width"_a, "weights"_a.none(),
             "by_row"_a);
  module.def("distinct_rows", distinct_rows, "counts"_a, "weights"_a.none());
  module.def("add_to_cells", add_to_cells<double>, "matrix"_a.noconvert(), "truth"_a,
             "prediction"_a, "weights"_a.none());
  module.def("add_to_cells", add_to_cells<std::int64_t>, "matrix"_a.noconvert(), "truth"_a,
             "prediction"_a, "weights"_a.none());
  module.def("two_by_two", two_by_two, "counts"_a, "weights"_a.none());
}

}  // namespace cumetrics::bindings
