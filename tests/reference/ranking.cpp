#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>

#include "reference/binary.hpp"

namespace cumetrics::reference {
namespace {

using Point = OperatingPoint;

/// The largest merit, at the highest threshold that ties with it. Points of NaN merit do not count.
Value best(const OperatingPoints& points, Real tie,
           const std::function<Real(const Point&)>& merit) {
  Real most = -infinity;
  for (const Point& point : points) {
    const Real value = merit(point);
    if (value > most) most = value;
  }
  for (const Point& point : points) {
    if (merit(point) >= most - tie) return {most, point.threshold};
  }
  return {};
}

/// The height at `x` of the straight ROC segment between two points of different FPR.
Real tpr_between(const Point& left, const Point& right, Real x) {
  return std::lerp(left.tpr(), right.tpr(), (x - left.fpr()) / (right.fpr() - left.fpr()));
}

Real area_up_to(const OperatingPoints& points, Real limit) {
  Real area = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Point& left = points[i - 1];
    const Real end = std::min(points[i].fpr(), limit);
    if (end <= left.fpr()) continue;
    area += (end - left.fpr()) * (left.tpr() + tpr_between(left, points[i], end)) / 2;
  }
  return area;
}

Real mcclish(const OperatingPoints& points, Real limit) {
  const Real by_chance = square(limit) / 2;
  return (1 + (area_up_to(points, limit) - by_chance) / (limit - by_chance)) / 2;
}

Real interpolated_tpr(const OperatingPoints& points, Real tie, Real limit) {
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (points[i].fpr() > limit * (1 + tie)) {
      return tpr_between(points[i - 1], points[i], std::max(limit, points[i - 1].fpr()));
    }
  }
  return 1;
}

Real average_precision(const OperatingPoints& points) {
  Real sum = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    sum += (points[i].tpr() - points[i - 1].tpr()) * points[i].precision();
  }
  return sum;
}

/// The TPR where `excess`, which rises from -1 along the straight-line curve, reaches zero; and
/// the first threshold at which it has.
Value crossing(const OperatingPoints& points, Real tie,
               const std::function<Real(const Point&)>& excess) {
  const auto first_from = [&](Real least) {
    return std::ranges::find_if(points, [&](const Point& point) { return excess(point) >= least; });
  };
  const auto after = first_from(0);
  const auto before = after - 1;
  const Real along = excess(*before) / (excess(*before) - excess(*after));
  return {std::lerp(before->tpr(), after->tpr(), along), first_from(-tie)->threshold};
}

Value equal_error_rate(const OperatingPoints& points, Real tie) {
  const Value at = crossing(points, tie, [](const Point& p) { return p.fpr() - p.fnr(); });
  return {1 - at.value, at.threshold};
}

/// As many rows are predicted positive as are positive where FP = FN; precision is recall there.
Value break_even(const OperatingPoints& points, Real tie) {
  return crossing(points, tie, [](const Point& p) { return (p.fp - p.fn) / (p.tp + p.fn); });
}

Value min_dcf(const OperatingPoints& points, Real tie, Real prior) {
  const Value cheapest = best(points, tie, [&](const Point& p) {
    return -(prior * p.fnr() + (1 - prior) * p.fpr()) / std::min(prior, 1 - prior);
  });
  return {-cheapest.value, cheapest.threshold};
}

std::optional<Value> roc_metric(const OperatingPoints& points, Real tie, const Request& request) {
  const std::string& name = request.name;
  const Real x = request.parameter;
  if (name == "roc_auc") return Value{area_up_to(points, 1)};
  if (name == "rank_loss") return Value{1 - area_up_to(points, 1)};
  if (name == "partial_auc") return Value{area_up_to(points, x)};
  if (name == "partial_auc_standardized") return Value{mcclish(points, x)};
  if (name == "tpr_at_fpr_interpolated") return Value{interpolated_tpr(points, tie, x)};
  if (name == "eer") return equal_error_rate(points, tie);
  if (name == "min_dcf") return min_dcf(points, tie, x);
  if (name == "youden") return best(points, tie, [](const Point& p) { return p.tpr() - p.fpr(); });
  if (name == "ks") {
    return best(points, tie, [](const Point& p) { return std::abs(p.tpr() - p.fpr()); });
  }
  if (name == "tpr_at_fpr") {
    return best(points, tie,
                [&](const Point& p) { return p.fpr() <= x * (1 + tie) ? p.tpr() : not_a_number; });
  }
  return std::nullopt;
}

std::optional<Value> pr_metric(const OperatingPoints& points, Real tie, const Request& request) {
  const std::string& name = request.name;
  const Real least = request.parameter * (1 - tie);
  if (name == "average_precision") return Value{average_precision(points)};
  if (name == "break_even") return break_even(points, tie);
  if (name == "best_f1") {
    return best(points, tie, [](const Point& p) { return 2 / (1 / p.precision() + 1 / p.tpr()); });
  }
  if (name == "recall_at_precision") {
    return best(points, tie, [&](const Point& p) { return p.precision() >= least ? p.tpr() : 0; });
  }
  if (name == "precision_at_recall") {
    return best(points, tie,
                [&](const Point& p) { return p.tpr() >= least ? p.precision() : not_a_number; });
  }
  return std::nullopt;
}

}  // namespace

OperatingPoints operating_points(BinaryRows rows) {
  std::ranges::sort(rows, std::greater{}, &BinaryRow::score);
  // Each side of a threshold has its own sum: a total minus the other side could cancel.
  std::vector<Counts> at_score;
  OperatingPoints points(1);
  for (const BinaryRow& row : rows) {
    if (at_score.empty() || row.score != points.back().threshold) {
      points.push_back({points.back(), row.score});
      at_score.emplace_back();
    }
    (row.positive ? points.back().tp : points.back().fp) += row.weight;
    (row.positive ? at_score.back().tp : at_score.back().fp) += row.weight;
  }
  for (std::size_t i = at_score.size(); i-- > 0;) {
    points[i].fn = points[i + 1].fn + at_score[i].tp;
    points[i].tn = points[i + 1].tn + at_score[i].fp;
  }
  return points;
}

std::optional<Value> ranking_metric(const OperatingPoints& points, Real tie,
                                    const Request& request) {
  const Point& all = points.back();
  if (all.tp > 0) {
    if (const auto value = pr_metric(points, tie, request)) return value;
    if (all.fp > 0) return roc_metric(points, tie, request);
  }
  // The metric is undefined if it exists, which rows of both classes can tell.
  const bool exists = ranking_metric(operating_points({{true}, {false}}), tie, request).has_value();
  return exists ? std::optional(Value{}) : std::nullopt;
}

}  // namespace cumetrics::reference
