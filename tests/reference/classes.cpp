#include "reference/classes.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace cumetrics::reference {

OneVsRest pooled(const Classes& classes) {
  OneVsRest pool;
  for (const OneVsRest& member : classes) {
    pool.counts.tp += member.counts.tp;
    pool.counts.fp += member.counts.fp;
    pool.counts.tn += member.counts.tn;
    pool.counts.fn += member.counts.fn;
    pool.rows.insert(pool.rows.end(), member.rows.begin(), member.rows.end());
  }
  return pool;
}

std::optional<Real> threshold_term(const Counts& counts, const Request& request) {
  const std::optional<Value> value = threshold_metric(counts, request);
  if (!value) return std::nullopt;
  const Counts perfect = {.tp = counts.tp + counts.fn, .tn = counts.tn + counts.fp};
  const bool labels_allow_it = !std::isnan(threshold_metric(perfect, request)->value);
  return std::isnan(value->value) && labels_allow_it ? 0 : value->value;
}

ClassMetrics::ClassMetrics(Classes classes, bool logits)
    : members_(std::move(classes)), points_(members_.size() + 1), logits_(logits) {
  members_.push_back(pooled(members_));
  for (const BinaryRow& row : members_.back().rows) {
    if (row.weight != 1) tie_ = weighted_tie;
  }
}

Value ClassMetrics::evaluate(const std::string& metric) {
  if (const auto bracket = metric.find('['); bracket != std::string::npos) {
    const std::string name = metric.substr(bracket + 1, metric.size() - bracket - 2);
    const auto member = std::ranges::find(members_, name, &OneVsRest::name);
    if (member == members_.end()) throw std::invalid_argument("no class for " + metric);
    return of_member(member - members_.begin(), Request(metric.substr(0, bracket)));
  }
  if (metric == "f1_of_macro") {
    return {2 / (1 / evaluate("precision_macro").value + 1 / evaluate("recall_macro").value)};
  }
  Request request(metric);
  const std::string form = request.name.substr(request.name.rfind('_') + 1);
  request.name = request.name.substr(0, request.name.rfind('_'));
  if (form == "micro") return of_member(members_.size() - 1, request);
  if (form == "macro" || form == "weighted") return average(request, form == "weighted");
  throw std::invalid_argument("the reference has no metric " + metric + " over classes");
}

Value ClassMetrics::of_member(std::size_t index, const Request& request) {
  const OneVsRest& member = members_[index];
  std::optional<Value> value = threshold_metric(member.counts, request);
  if (!value) value = probability_metric(member.rows, logits_, request);
  if (!value) {
    if (points_[index].empty()) points_[index] = operating_points(member.rows);
    value = ranking_metric(points_[index], tie_,
                           request.name == "roc_auc_ovr" ? Request("roc_auc") : request);
  }
  if (!value) throw std::invalid_argument("the reference has no binary metric " + request.name);
  return *value;
}

Value ClassMetrics::average(const Request& request, bool weighted) {
  Mean mean;
  std::vector<Real> terms;
  for (std::size_t index = 0; index + 1 < members_.size(); ++index) {
    const Counts& counts = members_[index].counts;
    const std::optional<Real> term = threshold_term(counts, request);
    terms.push_back(term ? *term : of_member(index, request).value);
    mean.add(terms.back(), weighted ? counts.tp + counts.fn : 1);
  }
  Value result = mean.result();
  result.members = terms;
  return result;
}

}  // namespace cumetrics::reference
