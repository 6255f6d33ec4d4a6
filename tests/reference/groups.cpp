#include "reference/groups.hpp"

#include <stdexcept>

namespace cumetrics::reference {
namespace {

Real weight_of(const Group& group, const std::string& name) {
  const Counts all = confusion(group.rows, -infinity);
  if (name == "group_auc") return all.tp + all.fp;
  if (name == "group_auc_by_positives") return all.tp;
  if (name == "group_auc_equal") return (all.tp + all.fp) / group.original_weight;
  throw std::invalid_argument("the reference has no metric " + name + " over groups");
}

}  // namespace

Value group_metric(const std::vector<Group>& groups, const std::string& name) {
  Mean mean;
  for (const Group& group : groups) {
    mean.add(binary(group.rows, {"roc_auc"})[0].value, weight_of(group, name));
  }
  return mean.result();
}

}  // namespace cumetrics::reference
