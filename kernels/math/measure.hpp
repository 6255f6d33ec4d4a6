#pragma once

#include "kernels/math/ranking.hpp"

namespace cumetrics::kernels {

/// The move of a curve from one point to the next, made by the rows with `score`.
struct Step {
  Counts before;
  Counts after;
  double score = 0;
};

/// What a whole curve shares.
struct CurveFrame {
  Counts all;
  /// Relative differences within this are rounding: values tie, and limits are met.
  double tolerance = 0;
};

CUMETRICS_HOST_DEVICE double tolerance_for(bool weighted) { return weighted ? 1e-12 : 0x1p-50; }

/// A formula of one step, reduced over the curve. Areas are summed. For the rest the largest value
/// wins, at the first step that ties with it; a step that does not qualify gives -infinity.
struct Measure {
  enum class Kind : std::uint8_t {
    discordant_area,
    precision_area,
    /// The pinball loss of the scores against their own quantile, which is the parameter.
    quantile_loss,
    partial_area,
    youden,
    separation,
    f1,
    negated_cost,
    tpr_within_fpr,
    recall_within_precision,
    precision_within_recall,
    // These qualify only where the curve crosses a line.
    equal_error,
    break_even,
    tpr_crossing_fpr,
    precision_crossing_recall,
    upper_median,
    lower_median,
  };

  Kind kind = Kind::discordant_area;
  double parameter = 0;

  bool operator==(const Measure&) const = default;
  CUMETRICS_HOST_DEVICE bool is_area() const { return kind <= Kind::partial_area; }
  CUMETRICS_HOST_DEVICE bool is_crossing() const { return kind >= Kind::equal_error; }
  CUMETRICS_HOST_DEVICE bool reads_scores() const {
    return kind >= Kind::upper_median || kind == Kind::quantile_loss;
  }
  CUMETRICS_HOST_DEVICE double identity() const { return is_area() ? 0 : -infinity; }
  CUMETRICS_HOST_DEVICE double combine(double a, double b) const {
    return is_area() ? a + b : larger(a, b);
  }
};
inline constexpr int measure_kinds = static_cast<int>(Measure::Kind::lower_median) + 1;

/// What a measure's value is to be divided by. Steps avoid the division, which is slow and would
/// round whole numbers.
CUMETRICS_HOST_DEVICE double unit_of(const Measure& measure, Counts all) {
  using Kind = Measure::Kind;
  switch (measure.kind) {
    case Kind::discordant_area:
    case Kind::partial_area:
      return 2 * all.tp * all.fp;
    case Kind::youden:
    case Kind::separation:
      return all.tp * all.fp;
    case Kind::negated_cost:
      return all.tp * all.fp * smaller(measure.parameter, 1 - measure.parameter);
    case Kind::precision_area:
    case Kind::tpr_within_fpr:
    case Kind::recall_within_precision:
    case Kind::break_even:
    case Kind::tpr_crossing_fpr:
      return all.tp;
    case Kind::equal_error:
    case Kind::quantile_loss:
      return all.fp;
    default:
      return 1;
  }
}

/// Zero where the denominator is, as in the steps of a resample that drew none of their rows.
CUMETRICS_HOST_DEVICE double share(double part, double whole) {
  return part / larger(0x1p-1022, whole);
}

/// Twice the pairs that a step's positives lose, ties counting half.
template <class T>
CUMETRICS_HOST_DEVICE auto discordant_area(T positives, T negatives_before, T negatives_after) {
  return positives * static_cast<T>(negatives_before + negatives_after);
}

/// `kind` is apart from `x`, the measure's parameter, so that a loop can make it a constant.
CUMETRICS_HOST_DEVICE double evaluate(Measure::Kind kind, double x, const Step& step,
                                      const CurveFrame& frame) {
  using Kind = Measure::Kind;
  const double positives = frame.all.tp;
  const double negatives = frame.all.fp;
  const double tp0 = step.before.tp;
  const double fp0 = step.before.fp;
  const double tp = step.after.tp;
  const double fp = step.after.fp;
  const double above = 1 + frame.tolerance;
  const double below = 1 - frame.tolerance;
  const auto only_if = [](bool qualifies, double value) { return qualifies ? value : -infinity; };
  const auto reaches = [](double from, double to, double line) {
    return (from < line) & (line <= to);
  };
  const auto fraction = [](double from, double to, double line) {
    return smaller(1., larger(0., share(line - from, to - from)));
  };

  switch (kind) {
    case Kind::discordant_area:
      return discordant_area(tp - tp0, fp0, fp);
    case Kind::precision_area:
      return (tp - tp0) * share(tp, tp + fp);
    case Kind::quantile_loss: {
      // The quantile itself cancels: it has x of the weight below it, and 1 - x above.
      const double higher = smaller(fp, (1 - x) * negatives) - smaller(fp0, (1 - x) * negatives);
      return step.score * (higher - (1 - x) * (fp - fp0));
    }
    case Kind::partial_area: {
      const double width = smaller(fp, x * negatives) - smaller(fp0, x * negatives);
      return width * (2 * tp0 + (tp - tp0) * share(width, fp - fp0));
    }
    case Kind::youden:
      return tp * negatives - fp * positives;
    case Kind::separation:
      return magnitude(tp * negatives - fp * positives);
    case Kind::f1:
      return 2 * tp / (tp + fp + positives);
    case Kind::negated_cost:
      return -(x * ((positives - tp) * negatives) + (1 - x) * (fp * positives));
    case Kind::tpr_within_fpr:
      return only_if(fp <= x * negatives * above, tp);
    case Kind::recall_within_precision:
      return only_if(tp >= x * (tp + fp) * below, tp);
    case Kind::precision_within_recall:
      return only_if((tp >= x * positives * below) & (tp + fp > 0), share(tp, tp + fp));
    case Kind::equal_error: {
      const double from = fp0 * positives + tp0 * negatives;
      const double to = fp * positives + tp * negatives;
      const double line = positives * negatives;
      return only_if(reaches(from, to, line * below), fp0 + (fp - fp0) * fraction(from, to, line));
    }
    case Kind::break_even:
      return only_if(reaches(tp0 + fp0, tp + fp, positives * below),
                     tp0 + (tp - tp0) * fraction(tp0 + fp0, tp + fp, positives));
    case Kind::tpr_crossing_fpr: {
      const double limit = x * negatives * above;
      const double part = fp > limit ? fraction(fp0, fp, x * negatives) : 1;
      return only_if((fp0 <= limit) & ((fp > limit) | (tp >= positives * below)),
                     tp0 + (tp - tp0) * part);
    }
    case Kind::precision_crossing_recall:
      return only_if(reaches(tp0, tp, x * positives * below), share(tp, tp + fp));
    case Kind::upper_median:
      return only_if(reaches(fp0, fp, negatives / 2 * below), step.score);
    default:
      return only_if(reaches(fp0, fp, negatives / 2 * above), step.score);
  }
}

/// False only if no step from `span.before` to `span.after` can change the measure.
CUMETRICS_HOST_DEVICE bool can_matter(const Measure& measure, const Step& span,
                                      const CurveFrame& frame) {
  using Kind = Measure::Kind;
  const auto qualifies = [&](const Step& step) {
    return evaluate(measure.kind, measure.parameter, step, frame) > -infinity;
  };
  if (measure.is_crossing()) return qualifies(span);
  if (measure.kind == Kind::partial_area) return span.before.fp < measure.parameter * frame.all.fp;
  return measure.is_area() || qualifies({span.before, {span.after.tp, span.before.fp}});
}

/// The value of the point that predicts no row positive, which comes before every step.
CUMETRICS_HOST_DEVICE double at_origin(const Measure& measure, const CurveFrame& frame) {
  return evaluate(measure.kind, measure.parameter, {}, frame);
}

/// The least value that ties with `best`.
CUMETRICS_HOST_DEVICE double tie_floor(const Measure& measure, double best,
                                       const CurveFrame& frame) {
  return best - frame.tolerance * unit_of(measure, frame.all);
}

struct MeasureResult {
  double value = 0;
  /// The score key of the winning step; absent for areas and for the origin.
  OptionalKey at = {};
};

}  // namespace cumetrics::kernels
