#pragma once

#include "kernels/math/measure.hpp"

// A replicate's curve is the sorted rows under other weights. It is cut into segments, and takes
// two walks: the first gives the totals and the discordant area, which is all that AUC needs; the
// second knows where each segment starts and gives any other measure.
namespace cumetrics::kernels {

/// One replicate's first walk over a segment, counted from the segment's start.
struct SegmentWalk {
  Stretch stretch;
  /// The tie that ends here may have begun in an earlier segment.
  Counts first_point;
  /// Over the steps after the first point.
  double discordant_area = 0;
};

/// Where a segment's second walk starts and ends.
struct SegmentOrigin {
  Counts start;
  Counts previous_point;
  Counts end;
};

/// One replicate's first walks, joined in order.
struct JoinedWalk {
  Stretch stretch;
  double discordant_area = 0;

  CUMETRICS_HOST_DEVICE SegmentOrigin append(const SegmentWalk& walk) {
    const Stretch before = stretch;
    stretch = merge(before, walk.stretch);
    if (walk.stretch.points > 0) {
      const Step first{before.last_point, before.total + walk.first_point};
      const double later_positives = walk.stretch.last_point.tp - walk.first_point.tp;
      discordant_area += evaluate(Measure::Kind::discordant_area, 0, first, {}) +
                         (walk.discordant_area + 2 * before.total.fp * later_positives);
    }
    return {before.total, before.last_point, stretch.total};
  }
};

CUMETRICS_HOST_DEVICE bool needs_second_walk(const Measure& measure) {
  return measure.kind != Measure::Kind::discordant_area;
}

CUMETRICS_HOST_DEVICE bool must_walk(const Measure& measure, const SegmentOrigin& origin,
                                     const CurveFrame& frame) {
  return needs_second_walk(measure) &&
         can_matter(measure, {origin.previous_point, origin.end}, frame);
}

}  // namespace cumetrics::kernels
