#pragma once

#include "kernels/math/ranking.hpp"

// The AUC of each group, from one sort of keys that hold the group above the score. Any run of the
// sorted rows folds into a `GroupWalk`, and neighbouring walks merge, so a group may be any size.
namespace cumetrics::kernels {

/// A uint64 score that sorts by group and then by falling score. Both keys fit 32 bits.
CUMETRICS_HOST_DEVICE std::uint64_t grouped_score(std::uint64_t group_key,
                                                  std::uint64_t score_key) {
  return ~(group_key << 32 | score_key);
}

/// Consecutive sorted rows of one group.
struct GroupRun {
  Counts counts;
  /// The rows' weight without their draws.
  double base = 0;
  /// Twice the pairs that positives lose, ties counting half.
  double discordant = 0;
  /// The weights in the first and the last tie, which may go on in a neighbouring run.
  double first_positives = 0;
  double last_negatives = 0;
  std::uint64_t first_key = 0;
  std::uint64_t last_key = 0;
};

/// A tie's negatives come before its positives, so only `a`'s negatives can tie with `b`'s
/// positives.
CUMETRICS_HOST_DEVICE GroupRun merge(const GroupRun& a, const GroupRun& b) {
  const double tied = a.last_key == b.first_key ? a.last_negatives : 0;
  return {a.counts + b.counts,
          a.base + b.base,
          a.discordant + b.discordant + (2 * a.counts.fp * b.counts.tp - tied * b.first_positives),
          a.first_positives + (a.first_key == b.first_key ? b.first_positives : 0),
          b.last_negatives + (a.last_key == b.last_key ? a.last_negatives : 0),
          a.first_key,
          b.last_key};
}

/// A weighted sum of the groups' AUCs, and the sum of those weights. A group too light for the
/// product of its weights makes the first NaN.
struct AucSum {
  double auc = 0;
  double weight = 0;
};

CUMETRICS_HOST_DEVICE AucSum operator+(AucSum a, AucSum b) {
  return {a.auc + b.auc, a.weight + b.weight};
}

struct GroupSums {
  AucSum by_rows;
  AucSum by_positives;
  /// In a replicate, a group counts as often as it was drawn.
  AucSum equally;
  std::int64_t one_class = 0;

  CUMETRICS_HOST_DEVICE void add(const GroupRun& group) {
    const double pairs = 2 * group.counts.tp * group.counts.fp;
    const double weight = group.counts.tp + group.counts.fp;
    const bool has_both = (group.counts.tp > 0) & (group.counts.fp > 0);
    one_class += !has_both & (weight > 0);
    if (!has_both) return;
    const double auc = pairs > 1e-290 ? (pairs - group.discordant) / pairs
                                      : std::numeric_limits<double>::quiet_NaN();
    const double times = weight / group.base;
    by_rows = by_rows + AucSum{auc * weight, weight};
    by_positives = by_positives + AucSum{auc * group.counts.tp, group.counts.tp};
    equally = equally + AucSum{auc * times, times};
  }
};

CUMETRICS_HOST_DEVICE GroupSums merge(const GroupSums& a, const GroupSums& b) {
  return {a.by_rows + b.by_rows, a.by_positives + b.by_positives, a.equally + b.equally,
          a.one_class + b.one_class};
}

class GroupWalk {
 public:
  CUMETRICS_HOST_DEVICE void append(std::uint64_t key, Counts weight, double draw) {
    const Counts drawn = weight * draw;
    append({drawn, weight.tp + weight.fp, 0, drawn.tp, drawn.fp, key, key});
  }

  CUMETRICS_HOST_DEVICE friend GroupWalk merge(GroupWalk a, const GroupWalk& b) {
    if (b.groups_ > 1) {
      a.append(b.first_);
      a.inner_ = merge(a.inner_, b.inner_);
    }
    if (b.groups_ > 0) a.append(b.last_);
    return a;
  }

  /// For a walk over all the rows.
  CUMETRICS_HOST_DEVICE GroupSums finish() const {
    GroupSums sums = inner_;
    if (groups_ > 1) sums.add(first_);
    if (groups_ > 0) sums.add(last_);
    return sums;
  }

 private:
  CUMETRICS_HOST_DEVICE void append(const GroupRun& run) {
    if (groups_ > 0 && (last_.last_key ^ run.first_key) >> 32 == 0) {
      last_ = merge(last_, run);
      return;
    }
    if (groups_ == 1) first_ = last_;
    if (groups_ > 1) inner_.add(last_);
    groups_ = smaller(groups_ + 1, 2);
    last_ = run;
  }

  /// The groups at the two ends may go on in other walks.
  GroupRun first_;
  GroupRun last_;
  GroupSums inner_;
  /// Counted up to 2.
  int groups_ = 0;
};

}  // namespace cumetrics::kernels
