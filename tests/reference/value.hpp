#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

/// Each metric by its definition: serial, in extended precision, and sharing no code with the
/// library. Inputs are already valid: nothing is NaN, and every weight is positive.
namespace cumetrics::reference {

/// Holds every float64, int64 and uint64 exactly, and products of several of them without overflow.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);

inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

/// How near two rates must be to count as equal. Rates of whole rows need only allow for the
/// rounding done here; under weights the allowance is part of the definition.
inline constexpr Real unweighted_tie = 1e-17L;
inline constexpr Real weighted_tie = 1e-12L;

struct Value {
  /// NaN where the metric is undefined.
  Real value = not_a_number;
  /// The operating point, for a metric that picks one.
  std::optional<Real> threshold = {};
  /// For an average over classes or outputs: each one's value.
  std::vector<Real> members = {};
  /// For an average: how many of its terms are undefined.
  std::optional<std::int64_t> left_out = {};
};

/// A weighted mean that leaves out, and counts, the terms that are NaN.
class Mean {
 public:
  void add(Real term, Real weight = 1);
  [[nodiscard]] Value result() const;

 private:
  Real sum_ = 0;
  Real weight_ = 0;
  std::int64_t left_out_ = 0;
};

/// A metric's name, split at the `@`.
struct Request {
  explicit Request(const std::string& text);

  std::string name;
  /// NaN if none was given.
  Real parameter = not_a_number;
};

inline Real ratio(Real numerator, Real denominator) {
  return denominator == 0 ? not_a_number : numerator / denominator;
}

inline Real square(Real x) { return x * x; }

}  // namespace cumetrics::reference
