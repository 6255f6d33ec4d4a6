#include <algorithm>
#include <cmath>

#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/sort.hpp"
#include "kernels/cpu/vectorized.hpp"
#include "kernels/math/row_ranking.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// Elements converted at once, unless one row has more.
constexpr std::int64_t block_elements = 2048;
/// Up to this many columns comparing every pair beats sorting.
constexpr int few_columns = 16;

/// Converts `count` rows from `first` into `out`, row after row, by `load(view, begin, count,
/// out)`.
template <class T, class Load>
void load_block(const ArrayView& view, std::int64_t first, int count, T* out, Load load) {
  const ArrayView rows = view.range(first, first + count);
  const auto load_run = [&](const void* data, std::int64_t stride, std::int64_t size, T* to) {
    ArrayView run(data, view.dtype, size);
    run.stride = stride;
    for_each_tile(0, size,
                  [&](std::int64_t begin, int length) { load(run, begin, length, to + begin); });
  };
  if (view.columns == 1) return load_run(rows.data, view.stride, count, out);
  if (view.stride == view.columns * view.column_stride) {
    return load_run(rows.data, view.column_stride, count * view.columns, out);
  }
  for (int i = 0; i < count; ++i) {
    load_run(rows.range(i, i + 1).data, view.column_stride, view.columns, out + i * view.columns);
  }
}

struct Row {
  const double* truths;
  const double* scores;
  const std::uint64_t* keys;
  int columns;

  [[nodiscard]] double truth(int j) const { return truths[j]; }
  [[nodiscard]] double score(int j) const { return scores[j]; }
  [[nodiscard]] std::uint64_t key(int j) const { return keys[j]; }
};

/// One task's buffers for blocks of whole rows.
class RowBlock {
 public:
  RowBlock(Pool& pool, const ArrayView& truth, const ArrayView& scores, int rows)
      : truth_(truth),
        scores_(scores),
        columns_(static_cast<int>(scores.columns)),
        truths_(pool.take<double>(rows * truth.columns)),
        values_(pool.take<double>(rows * scores.columns)),
        keys_(pool.take<std::uint64_t>(rows * scores.columns)),
        spare_(pool.take<std::uint64_t>(3 * scores.columns)) {}

  void evaluate_rows(const RowFormula& formula, const RowRule& rule, const double* discounts,
                     std::int64_t first, int count, double* out) {
    if (formula.kind == RowFormula::Kind::predicted_class) {
      return size_of(scores_.dtype) == 8 ? find_tops<std::uint64_t>(rule, first, count, out)
                                         : find_tops<std::uint32_t>(rule, first, count, out);
    }
    const auto values = [](auto... arguments) { load_values(arguments...); };
    load_block(truth_, first, count, truths_.get(), values);
    load_block(scores_, first, count, values_.get(), values);
    if (reads_keys(formula.kind, rule))
      load_block(scores_, first, count, keys_.get(), load_keys<std::uint64_t>);
    if (formula.sorts()) {
      for (int i = 0; i < count; ++i) {
        out[i] = evaluate_ranked(formula, sort_row(i), rule.ideal ? rule.ideal[first + i] : 0,
                                 [=](int j) { return discounts[j]; });
      }
    } else {
      evaluate_unsorted(formula, rule, count, out);
    }
    mark_nan(truths_.get(), truth_.columns, count, out);
    mark_nan(values_.get(), columns_, count, out);
  }

 private:
  static bool reads_keys(RowFormula::Kind kind, const RowRule& rule) {
    using enum RowFormula::Kind;
    if (kind == class_loss || kind == class_brier) return rule.logits;
    const bool of_one_column = kind >= deviance && kind <= centered_target;
    return !of_one_column && kind != simplex_distance && kind != sum_is_off &&
           kind != clipped_class_loss;
  }

  /// `top_column`, which every evaluation of class scores starts with, in vectors: along each row
  /// if it is long, and otherwise across the rows.
  template <class Word>
  void find_tops(const RowRule& rule, std::int64_t first, int count, double* out) {
    Word* keys = reinterpret_cast<Word*>(keys_.get());
    Range<std::uint64_t> seen;
    load_block(scores_, first, count, keys,
               [&](auto... arguments) { seen = merge(seen, load_keys<Word>(arguments...)); });
    Word* best = reinterpret_cast<Word*>(values_.get());
    vectorized([=, columns = columns_] {
      for (int i = 0; columns >= 32 && i < count; ++i) {
        const Word* row = keys + std::int64_t{i} * columns;
        Word lowest = row[0];
        for (int j = 0; j < columns; ++j) lowest = smaller(lowest, row[j]);
        auto top = static_cast<std::uint32_t>(columns);
        for (int j = 0; j < columns; ++j) top = smaller(top, j | (0U - (row[j] != lowest)));
        out[i] = top;
      }
      if (columns >= 32) return;
      std::int32_t tops[block_elements];
      for (int i = 0; i < count; ++i) best[i] = keys[i * columns];
      std::fill_n(tops, count, 0);
      for (int j = 1; j < columns; ++j) {
        const Word* __restrict column = keys + j;
        for (int i = 0; i < count; ++i) {
          const Word key = column[i * columns];
          tops[i] = key < best[i] ? j : tops[i];
          best[i] = smaller(best[i], key);
        }
      }
      std::copy_n(tops, count, out);
    });
    for (std::int64_t i = 0;
         !rule.scores.numbers.covers(seen) && i < std::int64_t{count} * columns_; ++i) {
      if (!rule.scores.numbers.contains(keys[i])) out[i / columns_] = left_out;
    }
  }

  void evaluate_unsorted(const RowFormula& formula, const RowRule& rule, int count, double* out) {
    constexpr int kinds = static_cast<int>(RowFormula::Kind::row_auc);
    const Row start{truths_.get(), values_.get(), keys_.get(), columns_};
    with_constant<kinds>(formula.kind, [&]<class Kind>(Kind) {
      // With a constant width, the one-column formulas vectorise across rows.
      constexpr bool single = Kind::value >= RowFormula::Kind::deviance;
      tabulate(out, count, [=, truth_columns = truth_.columns](std::int64_t i) {
        const std::int64_t offset = single ? i : i * start.columns;
        const Row row{start.truths + (single ? i : i * truth_columns), start.scores + offset,
                      start.keys + offset, start.columns};
        return evaluate(Kind::value, formula, rule, row);
      });
    });
  }

  RankedRow sort_row(std::int64_t row) {
    std::uint64_t* keys = &keys_[row * columns_];
    std::uint64_t* truths = spare_.get();
    std::memcpy(truths, &truths_[row * columns_], columns_ * sizeof(double));
    if (columns_ > few_columns) {
      sort_with_payload(keys, truths, columns_, truths + columns_);
      return {keys, truths, columns_};
    }
    std::uint64_t* sorted_keys = truths + columns_;
    std::uint64_t* sorted_truths = sorted_keys + columns_;
    vectorized([=, columns = columns_] {
      for (int j = 0; j < columns; ++j) {
        const std::int64_t place = sorted_place([=](int i) { return keys[i]; }, columns, j);
        sorted_keys[place] = keys[j];
        sorted_truths[place] = truths[j];
      }
    });
    return {sorted_keys, sorted_truths, columns_};
  }

  static void mark_nan(const double* values, std::int64_t columns, int count, double* out) {
    const bool any = vectorized([=] {
      std::int64_t found = 0;
      for (std::int64_t i = 0; i < count * columns; ++i) found |= is_nan(values[i]);
      return found != 0;
    });
    for (std::int64_t i = 0; any && i < count * columns; ++i) {
      if (std::isnan(values[i])) out[i / columns] = left_out;
    }
  }

  const ArrayView& truth_;
  const ArrayView& scores_;
  int columns_;
  Buffer<double> truths_;
  Buffer<double> values_;
  Buffer<std::uint64_t> keys_;
  Buffer<std::uint64_t> spare_;
};

}  // namespace

Column CpuExecutor::row_values(const ArrayView& truth, const ArrayView& scores,
                               const RowFormula& formula, const RowRule& rule) {
  const Buffer<double> values = workers.pool.take<double>(scores.rows);
  std::vector<double> discounts(formula.kind >= RowFormula::Kind::dcg ? scores.columns : 0);
  tabulate(discounts.data(), static_cast<int>(discounts.size()),
           [](int j) { return rank_discount(j); });
  const auto block_rows =
      static_cast<int>(larger<std::int64_t>(1, block_elements / scores.columns));
  const std::int64_t tasks = smaller(scores.rows, workers.chunks(scores.rows * scores.columns));
  if (tasks == 0) return column_of(values, 0);
  workers.for_each_share(scores.rows, tasks, [&](auto, std::int64_t begin, std::int64_t end) {
    RowBlock block(workers.pool, truth, scores, block_rows);
    for (std::int64_t first = begin; first < end; first += block_rows) {
      const auto count = static_cast<int>(smaller<std::int64_t>(block_rows, end - first));
      block.evaluate_rows(formula, rule, discounts.data(), first, count, &values[first]);
    }
  });
  return column_of(values, scores.rows);
}

}  // namespace cumetrics::kernels::cpu
