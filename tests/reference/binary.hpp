#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/value.hpp"

namespace cumetrics::reference {

struct BinaryRow {
  bool positive = false;
  Real score = 0;
  Real weight = 1;
};

using BinaryRows = std::vector<BinaryRow>;

struct Counts {
  Real tp = 0;
  Real fp = 0;
  Real tn = 0;
  Real fn = 0;
};

/// The outcome of predicting positive where `score >= threshold`.
struct OperatingPoint : Counts {
  Real threshold = infinity;

  [[nodiscard]] Real tpr() const { return ratio(tp, tp + fn); }
  [[nodiscard]] Real fnr() const { return ratio(fn, tp + fn); }
  [[nodiscard]] Real fpr() const { return ratio(fp, fp + tn); }
  [[nodiscard]] Real precision() const { return ratio(tp, tp + fp); }
};

using OperatingPoints = std::vector<OperatingPoint>;

Counts confusion(const BinaryRows& rows, Real threshold);

/// The point that predicts no row positive, then one for each distinct score, falling.
OperatingPoints operating_points(BinaryRows rows);

/// Each is empty if the metric belongs to another family.
std::optional<Value> threshold_metric(const Counts& counts, const Request& request);
std::optional<Value> probability_metric(const BinaryRows& rows, bool logits,
                                        const Request& request);
std::optional<Value> ranking_metric(const OperatingPoints& points, Real tie,
                                    const Request& request);

struct BinarySettings {
  Real threshold = 0.5;
  bool logits = false;
};

/// One value for each name, from at most one sort. Throws `std::invalid_argument` for an unknown
/// name.
std::vector<Value> binary(const BinaryRows& rows, const std::vector<std::string>& metrics,
                          const BinarySettings& settings = {});

}  // namespace cumetrics::reference
