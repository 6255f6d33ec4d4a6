#pragma once

#include "host/core/archive.hpp"
#include "host/core/streaming/ledger.hpp"
#include "host/core/streaming/outline.hpp"

namespace cumetrics::core {

/// Calls `visit(name, member)` for each option that is not an array, in a checkpoint's order.
template <class Options, class Visit>
void for_each_option(Options& options, Visit visit) {
  visit("metrics", options.metrics);
  visit("missing", options.missing);
  visit("ci", options.ci);
  visit("sketch", options.sketch);
  if constexpr (requires { options.curves; }) {
    visit("curves", options.curves);
    visit("logits", options.logits);
    visit("label_names", options.label_names);
  }
  if constexpr (requires { options.threshold; }) visit("threshold", options.threshold);
  if constexpr (requires { options.ignore; }) visit("ignore", options.ignore);
  if constexpr (requires { options.positive; }) visit("positive", options.positive);
  if constexpr (requires { options.classes; }) {
    visit("classes", options.classes);
    visit("confusion_matrix", options.confusion_matrix);
  }
}

template <class Archive, class Options>
requires requires(Options options) { options.metrics; }
void fields(Archive& archive, Options& options) {
  for_each_option(options, [&](const char*, auto& member) { archive(member); });
}

/// An accumulator's options, and what follows from them.
class Recipe {
 public:
  /// Throws `InputError` for options that no rows could satisfy.
  explicit Recipe(TaskOptions given);

  /// Throws `InputError`, naming an option, unless `other` is the same.
  void check_same(const TaskOptions& other) const;

  /// Whether a ledger can stand for these rows at all, and whether it stays small however many
  /// they are.
  [[nodiscard]] bool can_fold(const Outline& outline) const;
  [[nodiscard]] bool folds_small(const Outline& outline) const;
  [[nodiscard]] bool sorts(const Outline& outline) const;
  [[nodiscard]] bool finds_classes(const Outline& outline) const;

  /// Whether the truth is kept as `LabelCode`s.
  [[nodiscard]] bool codes_labels() const {
    return task == Task::binary || task == Task::multilabel;
  }
  /// Shapes that the options suit, for want of a batch.
  [[nodiscard]] Outline blank_outline() const;

  /// The reports of the rows that `ledger` stands for.
  Comparison replay(Engine& engine, const Ledger& ledger, const Outline& outline,
                    std::span<const Number> class_order = {}) const;

  const TaskOptions options;
  const Task task;
  const Missing missing;
  /// For rows whose labels are coded, and for checking rows without computing any metric.
  const TaskOptions for_codes;
  const TaskOptions for_checks;
  const std::vector<std::string> label_names;

 private:
  /// Of the requested metrics.
  bool mergeable_ = true;
  bool ranks_ = false;
  bool needs_scores_ = false;
  bool needs_groups_ = false;
};

inline const IntervalOptions& ci_of(const TaskOptions& options) {
  return std::visit([](const auto& own) -> const IntervalOptions& { return own.ci; }, options);
}

}  // namespace cumetrics::core
