#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/binary.hpp"

namespace cumetrics::reference {

/// One class or label against the rest.
struct OneVsRest {
  std::string name = {};
  Counts counts = {};
  /// Empty without scores.
  BinaryRows rows = {};
};

using Classes = std::vector<OneVsRest>;

/// Every class's counts added up, and their rows end to end.
OneVsRest pooled(const Classes& classes);

/// A threshold metric as a term of an average: 0 where only the predictions leave it undefined.
/// Empty if the metric belongs to another family.
std::optional<Real> threshold_term(const Counts& counts, const Request& request);

/// Evaluates binary metrics named like "f1[cat]", "fbeta_macro@2", "eer_micro" and "mcc_weighted",
/// and "f1_of_macro". Each class is sorted at most once.
class ClassMetrics {
 public:
  ClassMetrics(Classes classes, bool logits);

  /// Throws `std::invalid_argument` for an unknown name.
  Value evaluate(const std::string& metric);

 private:
  Value of_member(std::size_t index, const Request& request);
  Value average(const Request& request, bool weighted);

  /// The classes, and then their pool.
  Classes members_;
  std::vector<OperatingPoints> points_;
  bool logits_;
  Real tie_ = unweighted_tie;
};

}  // namespace cumetrics::reference
