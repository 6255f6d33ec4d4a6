#pragma once

#include <vector>

#include "reference/binary.hpp"
#include "reference/value.hpp"

namespace cumetrics::reference {

struct Limits {
  Real low = not_a_number;
  Real high = not_a_number;
};

/// The values that are not NaN, ascending. `replicates` below are always of this form.
std::vector<Real> defined_replicates(const std::vector<double>& values);

/// With n - 1 degrees of freedom; NaN for fewer than two values.
Real sample_variance(const std::vector<Real>& values);

/// Quantiles interpolate linearly, as NumPy's do. No limits here are clipped to a metric's range.
Limits percentile_limits(const std::vector<Real>& replicates, Real level);
Limits basic_limits(const std::vector<Real>& replicates, Real estimate, Real level);
/// `jackknife` holds the metric with each row left out in turn.
Limits bca_limits(const std::vector<Real>& replicates, Real estimate,
                  const std::vector<Real>& jackknife, Real level);
Limits normal_limits(Real estimate, Real standard_error, Real level);

/// Two-sided, against a difference of zero.
Real bootstrap_p_value(const std::vector<Real>& differences);
Real normal_p_value(Real difference, Real standard_error);

/// DeLong's variance of one AUC, and of the difference between two on the same labels, from every
/// pair of a positive and a negative row. Weights are not read.
Real delong_variance(const BinaryRows& rows);
Real delong_variance(const BinaryRows& a, const BinaryRows& b);

}  // namespace cumetrics::reference
