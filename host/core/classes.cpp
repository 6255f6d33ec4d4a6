#include "host/core/classes.hpp"

#include <algorithm>
#include <cmath>
#include <cumetrics/error.hpp>
#include <numeric>
#include <stdexcept>

#include "host/core/class_counts.hpp"
#include "host/core/keys.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

/// Codes are float32.
constexpr std::int64_t most_classes = 10'000'000;
/// Each class of each slice takes about 120 bytes.
constexpr std::int64_t most_class_reports = 10'000'000;
constexpr double most_matrix_bytes = 0x1p31;
constexpr std::int64_t default_matrix_classes = 1000;
constexpr std::int64_t sampled_rows = 4096;
constexpr float ignored_code = -1;

class Counter {
 public:
  Counter(const Table& table, const MulticlassOptions& options)
      : table_(table),
        options_(options),
        executor_(*table.executor),
        has_scores_(table.rows.prediction.columns > 1) {
    counted_.truth = {table.rows.truth};
    counted_.predicted = {table.rows.prediction};
    if (options.ignore) counted_.rule.ignore = static_cast<double>(*options.ignore);
    counted_.matrix_limit = options.confusion_matrix ? std::lround(std::sqrt(most_matrix_bytes / 8))
                                                     : default_matrix_classes;
  }

  CountedClasses with_classes(std::vector<Number> classes) {
    const auto size = static_cast<std::int32_t>(classes.size());
    counted_.with_matrix = wants_matrix(size);
    bool are_indices = !has_wide_ignore();
    for (std::int32_t i = 0; i < size; ++i) are_indices &= classes[i] == i;
    if (!are_indices) encode(classes);
    if (has_scores_) {
      const ArrayView& scores = table_.rows.prediction;
      counted_.predicted = executor_.row_values(counted_.truth.view, scores, {},
                                                {kernels::encoding_of(scores.dtype)});
    }
    count(0, size, counted_.with_matrix);
    if (!strays().empty()) refuse_strays(classes);
    for (std::int32_t i = 0; i < size; ++i) {
      if (classes[i] == options_.ignore) continue;
      counted_.labels.push_back(classes[i]);
      counted_.indices.push_back(i);
    }
    return std::move(counted_);
  }

  /// Hard labels in a narrow range are counted as they are; any others get codes first.
  CountedClasses discover() {
    const bool narrow = count_in_place();
    if (!narrow) {
      const std::vector<Number> distinct = distinct_labels();
      encode(distinct);
      count(0, static_cast<std::int32_t>(distinct.size()), false);
      keep_occurring([&](std::int32_t index) { return distinct[index]; });
    } else {
      keep_occurring([&](std::int32_t index) { return counted_.rule.first + index; });
    }
    for (const Number label : counted_.labels) {
      if (label == std::floor(label) && std::isfinite(label)) continue;
      throw InputError("y_true or " + table_.argument + " has the label " + text_of(label) +
                       ", which is not a whole number; give scores as one column for each class");
    }
    counted_.with_matrix = wants_matrix(std::ssize(counted_.labels));
    if (counted_.with_matrix && !counted_.rule.full)
      return Counter(table_, options_).with_classes(counted_.labels);
    return std::move(counted_);
  }

 private:
  [[nodiscard]] bool has_wide_ignore() const {
    return options_.ignore && std::abs(*options_.ignore) >= 0x1p53;
  }

  [[nodiscard]] bool wants_matrix(std::int64_t classes) const {
    const double bytes = 8. * static_cast<double>(table_.slices()) * std::pow(classes, 2);
    if (!options_.confusion_matrix)
      return classes <= default_matrix_classes && bytes <= most_matrix_bytes / 8;
    if (*options_.confusion_matrix && bytes > most_matrix_bytes) {
      throw InputError("the confusion matrix of " + std::to_string(classes) +
                       " classes would take " + text_of(std::ceil(bytes / 0x1p30 * 10) / 10) +
                       " GiB" + (table_.slices() > 1 ? " over the slices" : "") +
                       ", and the limit is 2 GiB; no metric needs it");
    }
    return *options_.confusion_matrix;
  }

  void count(double first, std::int32_t classes, bool full) {
    if (static_cast<std::int64_t>(table_.slices()) * classes > most_class_reports) {
      throw InputError("by has " + std::to_string(table_.slices()) + " slices of " +
                       std::to_string(classes) + " classes, and the limit on their product is " +
                       std::to_string(most_class_reports));
    }
    // A small full table is faster too, having one cell a row. Tables that will be merged
    // must not depend on their rows.
    const bool small =
        table_.reader->is_whole() &&
        std::pow(classes, 2) * static_cast<double>(table_.slices()) <=
            static_cast<double>(std::min<std::int64_t>(1 << 16, table_.rows.count()));
    counted_.rule = {first, classes, full || small, counted_.rule.ignore};
    std::vector<kernels::Rows> slices;
    slices.reserve(table_.slices());
    for (std::size_t slice = 0; slice < table_.slices(); ++slice) {
      slices.push_back(
          table_.slice(table_.with(counted_.truth.view, counted_.predicted.view), slice));
    }
    counted_.counts = table_.reader->count_cells(table_, slices, counted_.rule);
    if (counted_.counts.empty()) return;
    const double* cells = counted_.counts[0].cells.get();
    table_.check(counted_.counts[0].faults,
                 std::accumulate(cells, cells + counted_.rule.spare_cell(), 0.));
  }

  [[nodiscard]] kernels::Range<double> strays() const {
    return counted_.counts.empty() ? kernels::Range<double>{} : counted_.counts[0].tally.strays;
  }

  /// The range of some rows' labels, with room to spare, usually holds them all: then one read
  /// does.
  bool count_in_place() {
    if (has_wide_ignore()) return false;
    const std::int64_t rows = table_.rows.count();
    kernels::Range<double> range = {0, 1};
    if (rows > sampled_rows) {
      kernels::Rows sample{table_.rows.truth, table_.rows.prediction, {}, {}, true};
      for (ArrayView* view : {&sample.truth, &sample.prediction}) {
        view->stride *= rows / sampled_rows;
        view->rows = sampled_rows;
      }
      range = merge(
          range,
          executor_.count_cells({&sample, 1}, {.ignore = counted_.rule.ignore})[0].tally.strays);
      range.high = std::floor(range.high * 1.1);
    }
    for (int attempt = 0; attempt < 2; ++attempt) {
      const double width = range.high - range.low + 1;
      if (!(width <= std::clamp(4 * static_cast<double>(rows), 1024., 0x1p22))) return false;
      const bool full = options_.confusion_matrix != false && width <= 1.2 * default_matrix_classes;
      count(range.low, static_cast<std::int32_t>(width), full);
      if (strays().empty()) return range.low == std::floor(range.low);
      range = merge(range, strays());
    }
    return false;
  }

  void check_distinct(std::int64_t labels) const {
    if (labels <= most_classes) return;
    throw InputError("y_true and " + table_.argument + " have at least " + std::to_string(labels) +
                     " distinct labels, and the limit is " + std::to_string(most_classes));
  }

  std::vector<Number> distinct_labels() {
    std::vector<Number> labels;
    for (const ArrayView& view : {table_.rows.truth, table_.rows.prediction}) {
      const kernels::Partition partition = executor_.partition(view, true);
      check_distinct(std::ssize(partition.starts) - 1);
      const std::vector<Number> own = keys_of(executor_, view, partition);
      labels.insert(labels.end(), own.begin(), own.end());
    }
    std::sort(labels.begin(), labels.end());
    labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
    check_distinct(std::ssize(labels));
    return labels;
  }

  template <class Label>
  void keep_occurring(Label label_of) {
    std::vector<std::int32_t> all(counted_.rule.classes);
    std::iota(all.begin(), all.end(), 0);
    const auto cells = class_confusions(counted_.rule, counted_.counts[0].cells.get(), 1, all);
    for (const std::int32_t index : all) {
      if (cells[index].tp + cells[index].fp + cells[index].fn == 0) continue;
      counted_.labels.push_back(label_of(index));
      counted_.indices.push_back(index);
    }
  }

  /// An ignored label that is one of the classes keeps its number, which a score column predicts.
  void encode(const std::vector<Number>& classes) {
    const auto ignored = std::ranges::find(classes, options_.ignore.value_or(undefined));
    const float ignore =
        ignored != classes.end() ? static_cast<float>(ignored - classes.begin()) : ignored_code;
    counted_.rule.ignore = ignore;
    const auto encoded = [&](const ArrayView& view) {
      const kernels::Encoding encoding = kernels::encoding_of(view.dtype);
      std::vector<std::pair<std::uint64_t, float>> book;
      for (std::size_t i = 0; i <= classes.size(); ++i) {
        const auto [key, present] =
            key_of(i < classes.size() ? classes[i] : options_.ignore, encoding);
        if (present) book.emplace_back(key, i < classes.size() ? static_cast<float>(i) : ignore);
      }
      std::sort(book.begin(), book.end());
      std::vector<std::uint64_t> keys;
      std::vector<float> codes;
      for (const auto& [key, code] : book) {
        keys.push_back(key);
        codes.push_back(code);
      }
      return executor_.encode(view, keys, codes);
    };
    counted_.truth = encoded(table_.rows.truth);
    if (!has_scores_) counted_.predicted = encoded(table_.rows.prediction);
  }

  [[noreturn]] void refuse_strays(std::vector<Number> classes) {
    const std::vector<std::int32_t> used = used_rows(table_, counted_);
    if (options_.ignore) classes.push_back(*options_.ignore);
    std::sort(classes.begin(), classes.end());
    for (const bool of_truth : {true, false}) {
      const kernels::Column labels =
          executor_.to_host(of_truth ? table_.rows.truth : table_.rows.prediction);
      std::int64_t strays = 0;
      std::int64_t first = 0;
      for (std::int64_t row = labels.view.rows - 1; row >= 0; --row) {
        if (used[row] == unused_row) continue;
        if (std::binary_search(classes.begin(), classes.end(), number_at(labels.view, row)))
          continue;
        ++strays;
        first = row;
      }
      if (strays == 0) continue;
      throw InputError(
          (of_truth ? "y_true" : table_.argument) + " has " + counted(strays, "label") +
          (options_.classes.empty() ? " outside 0 to " + std::to_string(counted_.rule.classes - 1)
                                    : " not among classes") +
          ", the first " + label_text(number_at(labels.view, first), options_.label_names) +
          " at row " + std::to_string(first) +
          (options_.classes.empty() ? "; give the labels of the score columns with classes=..."
                                    : "; to leave a label out, use ignore=..."));
    }
    throw std::logic_error("a stray label was counted but not found");
  }

  const Table& table_;
  const MulticlassOptions& options_;
  kernels::Executor& executor_;
  bool has_scores_;
  CountedClasses counted_;
};

void check_classes(const Table& table, std::vector<Number> classes,
                   const MulticlassOptions& options) {
  const std::int64_t columns = table.rows.prediction.columns;
  if (columns > 1 && std::ssize(classes) != columns) {
    throw InputError("classes has " + counted(std::ssize(classes), "label") + " but " +
                     table.argument + " has " + counted(columns, "column"));
  }
  if (std::ssize(classes) > most_classes) {
    throw InputError("classes has more than " + std::to_string(most_classes) + " labels");
  }
  if (std::ranges::any_of(classes, [](Number label) { return std::isnan(label); })) {
    throw InputError("classes has NaN");
  }
  std::sort(classes.begin(), classes.end());
  if (const auto twice = std::adjacent_find(classes.begin(), classes.end());
      twice != classes.end()) {
    throw InputError("classes has " + label_text(*twice, options.label_names) + " more than once");
  }
}

}  // namespace

CountedClasses count_classes(const Table& table, const MulticlassOptions& options,
                             std::vector<Number> classes) {
  if (options.ignore && std::isnan(*options.ignore)) throw InputError("ignore is NaN");
  const std::int64_t columns = table.rows.prediction.columns;
  if (classes.empty() && columns == 1) return Counter(table, options).discover();
  if (classes.empty()) {
    classes.resize(columns);
    std::iota(classes.begin(), classes.end(), 0);
  }
  check_classes(table, classes, options);
  return Counter(table, options).with_classes(std::move(classes));
}

std::vector<std::int32_t> used_rows(const Table& table, const CountedClasses& counted) {
  const kernels::Encoding labels = kernels::encoding_of(counted.truth.view.dtype);
  return row_classes(*table.executor, table.with(counted.truth.view, counted.predicted.view),
                     {labels,
                      kernels::encoding_of(counted.predicted.view.dtype),
                      {},
                      key_of(counted.rule.ignore, labels)});
}

}  // namespace cumetrics::core
