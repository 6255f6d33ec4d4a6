#include "reference/multilabel.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace cumetrics::reference {
namespace {

Value mean(const MultilabelRows& rows, const std::function<Real(const BinaryRows&)>& term) {
  Mean sum;
  for (const MultilabelRow& row : rows) sum.add(term(row.labels), row.weight);
  return sum.result();
}

Real wrong_share(const BinaryRows& labels, Real threshold) {
  return threshold_metric(confusion(labels, threshold), Request("error_rate"))->value;
}

/// A row without true labels counts as perfect.
Real ranking_precision(const BinaryRows& labels) {
  Mean precision;
  for (const BinaryRow& label : labels) {
    const Counts ahead = confusion(labels, label.score);
    if (label.positive) precision.add(ahead.tp / (ahead.tp + ahead.fp));
  }
  return std::isnan(precision.result().value) ? 1 : precision.result().value;
}

/// A tied pair counts as wrongly ordered, and a row without pairs as perfect.
Real ranking_loss(const BinaryRows& labels) {
  Mean wrong;
  for (const BinaryRow& present : labels) {
    for (const BinaryRow& absent : labels) {
      if (present.positive && !absent.positive) wrong.add(absent.score >= present.score ? 1 : 0);
    }
  }
  return std::isnan(wrong.result().value) ? 0 : wrong.result().value;
}

Real coverage(const BinaryRows& labels) {
  Real depth = 0;
  for (const BinaryRow& label : labels) {
    const Counts ahead = confusion(labels, label.score);
    if (label.positive) depth = std::max(depth, ahead.tp + ahead.fp);
  }
  return depth;
}

std::optional<Value> row_metric(const MultilabelRows& rows, Real threshold, Request request) {
  const std::string name = request.name;
  if (name == "hamming_loss") {
    return mean(rows, [&](const BinaryRows& labels) { return wrong_share(labels, threshold); });
  }
  if (name == "subset_accuracy" || name == "accuracy") {
    return mean(rows, [&](const BinaryRows& labels) {
      return wrong_share(labels, threshold) == 0 ? 1 : 0;
    });
  }
  if (name == "label_ranking_average_precision") return mean(rows, ranking_precision);
  if (name == "label_ranking_loss") return mean(rows, ranking_loss);
  if (name == "coverage_error") return mean(rows, coverage);
  if (!name.ends_with("_samples")) return std::nullopt;
  request.name = name.substr(0, name.rfind('_'));
  return mean(rows, [&](const BinaryRows& labels) {
    const std::optional<Real> term = threshold_term(confusion(labels, threshold), request);
    return term ? *term : binary(labels, {request.name})[0].value;
  });
}

}  // namespace

Classes one_vs_rest(const MultilabelRows& rows, const MultilabelSettings& settings) {
  Classes classes(settings.names.size());
  for (std::size_t index = 0; index < classes.size(); ++index) {
    OneVsRest& member = classes[index];
    member.name = settings.names[index];
    for (const MultilabelRow& row : rows) {
      member.rows.push_back({row.labels[index].positive, row.labels[index].score, row.weight});
    }
    member.counts = confusion(member.rows, settings.threshold);
  }
  return classes;
}

std::vector<Value> multilabel(const MultilabelRows& rows, const std::vector<std::string>& metrics,
                              const MultilabelSettings& settings) {
  ClassMetrics classes(one_vs_rest(rows, settings), settings.logits);
  std::vector<Value> values;
  for (const std::string& name : metrics) {
    const std::optional<Value> value = row_metric(rows, settings.threshold, Request(name));
    values.push_back(value ? *value : classes.evaluate(name));
  }
  return values;
}

}  // namespace cumetrics::reference
