#include <algorithm>
#include <cmath>

#include "host/core/definition.hpp"

namespace cumetrics::core {
namespace {

template <kernels::AucSum kernels::GroupSums::*Weighting>
Value group_auc(const Evidence& e) {
  const kernels::AucSum& sum = e.groups->*Weighting;
  Value value = ratio(sum.auc, sum.weight, "no group has both classes");
  value.left_out = e.groups->one_class;
  if (value.reason != nullptr) return value;
  if (std::isnan(value.value))
    return undefined_because("the weights differ too widely for float64");
  value.value = std::clamp(value.value, 0., 1.);
  if (value.left_out > 0) value.reason = "groups with one class";
  return value;
}

}  // namespace

std::vector<Definition> group_metrics() {
  using kernels::GroupSums;
  return {
      {.name = "group_auc",
       .text = "The mean of each group's roc_auc, weighted by its rows. Groups with one class are "
               "left out.",
       .formula = group_auc<&GroupSums::by_rows>},
      {.name = "group_auc_by_positives",
       .text = "group_auc with each group weighted by its positive rows.",
       .formula = group_auc<&GroupSums::by_positives>},
      {.name = "group_auc_equal",
       .text = "group_auc with the groups weighted equally.",
       .formula = group_auc<&GroupSums::equally>},
  };
}

}  // namespace cumetrics::core
