#include "host/core/streaming/recipe.hpp"

#include <algorithm>
#include <utility>

#include "host/core/bootstrap.hpp"
#include "host/core/call.hpp"
#include "host/core/streaming/journal.hpp"

namespace cumetrics::core {
namespace {

TaskOptions coded(TaskOptions options) {
  if (auto* binary = std::get_if<BinaryOptions>(&options)) {
    binary->positive = kernels::positive_code;
    binary->ignore = kernels::ignored_code;
    binary->label_names.clear();
  }
  return options;
}

TaskOptions without_metrics(TaskOptions options) {
  std::visit(
      [](auto& own) {
        own.metrics = std::vector<std::string>();
        own.ci = {};
        own.sketch = false;
        if constexpr (requires { own.curves; }) own.curves.clear();
        if constexpr (requires { own.confusion_matrix; }) own.confusion_matrix = false;
      },
      options);
  return options;
}

std::vector<std::string> names_in(const TaskOptions& options) {
  const auto* binary = std::get_if<BinaryOptions>(&options);
  if (binary != nullptr) return binary->label_names;
  const auto* multiclass = std::get_if<MulticlassOptions>(&options);
  return multiclass != nullptr ? multiclass->label_names : std::vector<std::string>();
}

std::vector<std::pair<const char*, Bytes>> listed_options(const TaskOptions& options) {
  std::vector<std::pair<const char*, Bytes>> all = {{"task", to_bytes(options.index())}};
  std::visit(
      [&](const auto& own) {
        for_each_option(own, [&](const char* name, const auto& member) {
          all.emplace_back(name, to_bytes(member));
        });
      },
      options);
  return all;
}

}  // namespace

Recipe::Recipe(TaskOptions given)
    : options(std::move(given)),
      task(static_cast<Task>(options.index())),
      missing(std::visit([](const auto& own) { return own.missing; }, options)),
      for_codes(coded(options)),
      for_checks(without_metrics(options)),
      label_names(names_in(options)) {
  check_interval_options(ci_of(options), task);
  std::visit(
      [this](const auto& own) {
        for (const Request& request : parse_metrics(task, own.metrics)) {
          const Definition& definition = *request.definition;
          // These read the target's mean, which differs from batch to batch.
          const bool centered =
              definition.baseline ||
              (definition.of_rows && definition.of_rows->kind == RowFormula::Kind::centered_target);
          mergeable_ &= !centered && !request.in(Family::pairs) && !request.in(Family::group);
          ranks_ |= !definition.measures.empty();
          needs_scores_ |= own.metrics && (definition.demand == Demand::scores ||
                                           definition.demand == Demand::probabilities);
          needs_groups_ |= request.in(Family::group);
        }
        if constexpr (requires { own.curves; }) {
          ranks_ |= !own.curves.empty() || own.sketch.value_or(false);
          needs_scores_ |= !own.curves.empty();
        }
      },
      options);
}

void Recipe::check_same(const TaskOptions& other) const {
  const auto own = listed_options(options);
  const auto others = listed_options(other);
  const auto differs = std::ranges::mismatch(own, others, [](const auto& a, const auto& b) {
                         return a.second == b.second;
                       }).in1;
  if (differs == own.end()) return;
  throw InputError("the accumulators differ in " + std::string(differs->first) +
                   "; they must be made with the same options");
}

bool Recipe::sorts(const Outline& outline) const {
  const auto has_scores = [](const Shape& shape) { return shape.columns > 1; };
  return ranks_ &&
         (task != Task::multiclass || std::ranges::any_of(outline.predictions(), has_scores));
}

bool Recipe::can_fold(const Outline& outline) const {
  const auto is_wide = [](const Shape& shape) { return kernels::has_residue(shape.dtype); };
  const auto has = [&](Field field) { return outline.shapes[field].columns > 0; };
  return mergeable_ && std::holds_alternative<std::monostate>(ci_of(options)) && !has(by_field) &&
         !has(group_field) && !has(cluster_field) &&
         !(sorts(outline) && std::ranges::any_of(outline.predictions(), is_wide));
}

bool Recipe::folds_small(const Outline& outline) const {
  const auto is_narrow = [](const Shape& shape) { return size_of(shape.dtype) <= 2; };
  return can_fold(outline) &&
         (!sorts(outline) ||
          (task != Task::regression && std::ranges::all_of(outline.predictions(), is_narrow)));
}

bool Recipe::finds_classes(const Outline& outline) const {
  const auto* multiclass = std::get_if<MulticlassOptions>(&options);
  return multiclass != nullptr && multiclass->classes.empty() &&
         std::ranges::count(outline.predictions(), 1, &Shape::columns) > 0;
}

Outline Recipe::blank_outline() const {
  std::int64_t columns = 1;
  if (const auto* multiclass = std::get_if<MulticlassOptions>(&options)) {
    columns = !multiclass->classes.empty() ? std::ssize(multiclass->classes)
              : needs_scores_              ? 2
                                           : 1;
  } else if (const auto* multilabel = std::get_if<MultilabelOptions>(&options)) {
    columns = std::max<std::int64_t>(1, std::ssize(multilabel->label_names));
  }
  Outline outline;
  outline.models = {""};
  outline.shapes.resize(first_model + 1);
  outline.shapes[truth_field].columns = task == Task::multilabel ? columns : 1;
  outline.shapes[group_field].columns = needs_groups_ ? 1 : 0;
  outline.shapes[first_model].columns = columns;
  return outline;
}

Comparison Recipe::replay(Engine& engine, const Ledger& ledger, const Outline& outline,
                          std::span<const Number> class_order) const {
  std::vector<ArrayView> views = outline.empty_views();
  std::vector<DType> dtypes;
  for (ArrayView& view : std::span(views).subspan(first_model)) {
    dtypes.push_back(std::exchange(view.dtype, DType::float64));
  }
  Replayer replayer(ledger, std::move(dtypes), class_order);
  return evaluate({engine, &replayer, &engine.cpu()}, NamedViews(views, outline.models).arrays,
                  options);
}

}  // namespace cumetrics::core
