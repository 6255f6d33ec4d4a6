#include "host/core/labels.hpp"

#include <cumetrics/error.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/core/keys.hpp"
#include "host/core/scores.hpp"
#include "host/core/table.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

constexpr std::size_t most_listed = 10;

struct Occurrence {
  std::int64_t rows = 0;
  std::int64_t first_row = 0;
};

/// The first labels among the used rows, and all the rest together.
struct LabelCensus {
  std::map<Number, Occurrence> listed;
  Occurrence rest;
};

LabelCensus count_labels(kernels::Executor& executor, const kernels::Rows& rows,
                         const kernels::BinaryRule& rule) {
  const kernels::Column truth = executor.to_host(rows.truth);
  const std::vector<std::int32_t> classes = row_classes(executor, rows, rule);
  LabelCensus census;
  for (std::int64_t row = 0; row < rows.count(); ++row) {
    if (classes[row] == unused_row) continue;
    const Number label = number_at(truth.view, row);
    const bool fits = census.listed.size() < most_listed || census.listed.contains(label);
    Occurrence& occurrence = fits ? census.listed[label] : census.rest;
    if (occurrence.rows++ == 0) occurrence.first_row = row;
  }
  return census;
}

[[noreturn]] void refuse(LabelCensus census, const BinaryOptions& options) {
  std::vector<std::string> names;
  names.reserve(most_listed + 1);
  for (const auto& [label, occurrence] : census.listed)
    names.push_back(label_text(label, options.label_names));
  if (census.rest.rows > 0) names.emplace_back("more");
  const std::string found =
      (names.size() == 1 ? "y_true has only the label " : "y_true has the labels ") + listed(names);
  if (names.size() <= 2) {
    throw InputError(options.positive
                         ? found + ", and positive=" +
                               label_text(*options.positive, options.label_names) + " is neither"
                         : found + "; say which is positive with positive=...");
  }

  // The two that were meant are taken to be the positive and 0, or else the most frequent.
  for (const Number meant : {options.positive.value_or(1), Number{0}}) census.listed.erase(meant);
  while (census.listed.size() + 2 + (census.rest.rows > 0) > names.size()) {
    census.listed.erase(std::ranges::max_element(census.listed, {}, [](const auto& entry) {
      return std::pair{entry.second.rows, -entry.second.first_row};
    }));
  }
  Occurrence extra = census.rest;
  for (const auto& [label, own] : census.listed) {
    extra.first_row = extra.rows > 0 ? std::min(extra.first_row, own.first_row) : own.first_row;
    extra.rows += own.rows;
  }
  throw InputError(found + ", but binary labels have two values: " + counted(extra.rows, "row") +
                   " with another, the first at row " + std::to_string(extra.first_row) +
                   "; to leave a label out, use ignore=...");
}

}  // namespace

kernels::BinaryRule binary_rule(const kernels::Rows& rows, const BinaryOptions& options) {
  for (const auto& [name, number] :
       {std::pair{"positive", options.positive}, {"ignore", options.ignore}}) {
    if (number && std::isnan(*number)) throw InputError(std::string(name) + " is NaN");
  }
  if (options.positive && options.positive == options.ignore) {
    throw InputError("positive and ignore are both " +
                     label_text(*options.positive, options.label_names));
  }
  const kernels::Encoding labels = kernels::encoding_of(rows.truth.dtype);
  const kernels::Encoding scores = kernels::encoding_of(rows.prediction.dtype);
  return {labels,
          scores,
          key_of(options.positive.value_or(1), labels),
          key_of(options.ignore, labels),
          key_at_or_above(assumed_threshold(options.threshold, options.logits), scores),
          options.logits};
}

void check_labels(kernels::Executor& executor, const kernels::Rows& rows,
                  const kernels::BinaryRule& rule, const kernels::BinaryTally& tally,
                  const BinaryOptions& options) {
  const kernels::Range<std::uint64_t>& keys = tally.negative_label_keys;
  const bool settled = options.positive
                           ? keys.low >= keys.high
                           : options.label_names.empty() && has_conventional_labels(tally, rule);
  if (!settled && tally.rows.used > 0) refuse(count_labels(executor, rows, rule), options);
}

bool has_conventional_labels(const kernels::BinaryTally& tally, const kernels::BinaryRule& rule) {
  const kernels::Range<std::uint64_t>& keys = tally.negative_label_keys;
  const Number negative = keys.empty() ? 0 : number_of_key(keys.low, rule.labels);
  return keys.low >= keys.high && (negative == 0 || negative == -1);
}

void refuse_indicators(kernels::Executor& executor, const kernels::Rows& rows,
                       const kernels::BinaryRule& rule) {
  const auto refusal = [](const std::string& found) {
    return InputError("y_true has " + found + "; multilabel labels are 0/1, -1/1 or booleans");
  };
  for (std::int64_t column = 0; column < rows.truth.columns; ++column) {
    for (const auto& [label, own] : count_labels(executor, rows.output(column), rule).listed) {
      if (label == 0 || std::abs(label) == 1) continue;
      throw refusal("the label " + text_of(label) + " in " + counted(own.rows, "row") +
                    " of column " + std::to_string(column) + ", the first at row " +
                    std::to_string(own.first_row));
    }
  }
  throw refusal("both of the labels -1 and 0");
}

}  // namespace cumetrics::core
