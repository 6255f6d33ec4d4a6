#include "host/core/catalog.hpp"

#include <algorithm>

#include "host/core/names.hpp"

namespace cumetrics {
namespace core {

const std::vector<Definition>& definitions() {
  static const std::vector<Definition> all = [] {
    std::vector<Definition> joined;
    const auto add = [&](Task task, Family family, std::vector<Definition> members) {
      for (Definition& member : members) {
        member.task = task;
        member.family = family;
        if (family == Family::threshold) member.demand = Demand::threshold;
        if (family == Family::ranking) member.demand = Demand::scores;
        joined.push_back(std::move(member));
      }
    };
    add(Task::binary, Family::ranking, ranking_metrics());
    add(Task::binary, Family::threshold, threshold_metrics());
    add(Task::binary, Family::probability, probability_metrics());
    add(Task::binary, Family::margin, margin_metrics());
    add(Task::binary, Family::group, group_metrics());
    add(Task::multiclass, Family::classes, class_metrics(Task::multiclass));
    add(Task::multiclass, Family::pairs, pair_metrics());
    add(Task::multiclass, Family::rows, row_metrics(Task::multiclass));
    add(Task::multilabel, Family::classes, class_metrics(Task::multilabel));
    add(Task::multilabel, Family::rows, row_metrics(Task::multilabel));
    add(Task::regression, Family::regression, regression_metrics());
    add(Task::regression, Family::rows, row_metrics(Task::regression));
    return joined;
  }();
  return all;
}

const std::vector<std::string>& default_metrics(Task task) {
  static const std::array<std::vector<std::string>, 4> by_task = {{
      {"roc_auc", "average_precision", "eer", "accuracy", "precision", "recall", "specificity",
       "f1", "mcc", "log_loss", "brier"},
      {"accuracy", "balanced_accuracy", "precision_macro", "recall_macro", "f1_macro",
       "f1_weighted", "mcc", "roc_auc_ovr_macro", "average_precision_macro", "log_loss", "brier"},
      {"subset_accuracy", "hamming_loss", "precision_macro", "recall_macro", "f1_macro", "f1_micro",
       "roc_auc_macro", "average_precision_macro"},
      {"mse", "rmse", "mae", "r2", "max_error"},
  }};
  return by_task.at(static_cast<int>(task));
}

std::string_view name_of(Task task) {
  return std::array{"binary", "multiclass", "multilabel", "regression"}.at(static_cast<int>(task));
}

}  // namespace core

const std::vector<MetricInfo>& catalog() {
  static const std::vector<MetricInfo> entries = [] {
    constexpr std::array families = {"threshold", "ranking", "probability", "margin",    "group",
                                     "classes",   "pairs",   "rows",        "regression"};
    std::vector<MetricInfo> all;
    for (const core::Definition& d : core::definitions()) {
      const std::vector<std::string>& defaults = core::default_metrics(d.task);
      all.push_back({name_of(d.task), families.at(static_cast<int>(d.family)), d.name, d.aliases,
                     d.text, d.parameter.meaning, d.parameter.example,
                     std::ranges::find(defaults, d.name) != defaults.end(), d.no_interval});
    }
    return all;
  }();
  return entries;
}

}  // namespace cumetrics
