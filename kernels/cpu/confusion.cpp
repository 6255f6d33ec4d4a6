#include "kernels/cpu/confusion.hpp"

#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {

template <class Word>
BinaryTally BinaryTile<Word>::read(std::int64_t begin, int size, Faults& faults) {
  begin_ = begin;
  BinaryTally tally;
  if (size_of(rows.truth.dtype) == 8) {
    classify<std::uint64_t>(size, tally, faults);
  } else {
    classify<std::uint32_t>(size, tally, faults);
  }
  tally.rows.used = count;
  count_cells(tally);
  return tally;
}

template <class Word>
template <class LabelWord>
void BinaryTile<Word>::classify(int size, BinaryTally& tally, Faults& faults) {
  TileArray<LabelWord> label_keys;
  count = size;
  const Range<std::uint64_t> seen = load_keys<LabelWord>(rows.truth, begin_, count, label_keys);
  tally.score_keys = load_keys<Word>(rows.prediction, begin_, count, keys);
  if (rows.weighted()) tally.weights = load_weights(rows.weights, begin_, count, weights);

  // The extremes show whether any row needs a closer look.
  screened_ = !rule.labels.numbers.covers(seen) || !rule.scores.numbers.covers(tally.score_keys) ||
              (rule.ignore.present && seen.contains(rule.ignore.key)) ||
              (rows.weighted() && tally.weights.empty()) || rows.incomplete.data != nullptr;
  if (screened_) screen_rows<LabelWord>(label_keys, tally, faults);

  const Range<LabelWord> negatives = vectorized(
      [in = label_keys.values, out = labels.values, used = count, positive = rule.positive] {
        std::uint32_t* __restrict marks = out;
        Range<LabelWord> others;
        for (int i = 0; i < used; ++i) {
          const auto mask = static_cast<LabelWord>(LabelWord{0} - positive.is(in[i]));
          marks[i] = mask & 1;
          others = merge(others, {in[i] | mask, in[i] & ~mask});
        }
        return others;
      });
  if (!negatives.empty()) tally.negative_label_keys = {negatives.low, negatives.high};
}

template <class Word>
template <class LabelWord>
void BinaryTile<Word>::screen_rows(LabelWord* label_keys, BinaryTally& tally, Faults& faults) {
  const std::uint8_t* incomplete = incomplete_flags(rows, begin_);
  tally = {};
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    const double weight = rows.weighted() ? weights[i] : 1;
    const Verdict verdict = screen_binary(rule, label_keys[i], keys[i], weight,
                                          incomplete != nullptr && incomplete[i], rows.drop_nan);
    tally.rows.add(verdict.fate);
    if (verdict.fate == Fate::refused) faults.add(verdict.faults, begin_ + i);
    if (verdict.fate != Fate::used) continue;
    tally.score_keys = merge(tally.score_keys, {keys[i], keys[i]});
    if (rows.weighted()) tally.weights = merge(tally.weights, {weight, weight});
    label_keys[kept] = label_keys[i];
    keys[kept] = keys[i];
    weights[kept] = weight;
    offsets_[kept++] = i;
  }
  count = kept;
}

template <class Word>
void BinaryTile<Word>::count_cells(BinaryTally& tally) const {
  const Word* key = keys;
  const std::uint32_t* label = labels;
  const double* weight = weights;
  const OptionalKey threshold = rule.threshold;
  const int size = count;
  const auto [positives, predicted, both] = vectorized([=] {
    std::array<std::uint32_t, 3> sums = {};
    for (int i = 0; i < size; ++i) {
      const std::uint32_t reached = threshold.is_reached_by(key[i]);
      sums = {sums[0] + label[i], sums[1] + reached, sums[2] + (label[i] & reached)};
    }
    return sums;
  });
  tally.positive_rows = positives;
  tally.confusion = confusion_of(size, positives, predicted, both);
  if (!rows.weighted()) return;

  const auto by_prediction = [=](std::uint32_t wanted) {
    return vectorized([=] {
      return Lanes{size}.sums([=](int i) {
        const double own = weight[i] * static_cast<std::int32_t>(label[i] == wanted);
        const double reached = own * static_cast<std::int32_t>(threshold.is_reached_by(key[i]));
        return std::array{reached, own - reached};
      });
    });
  };
  const auto [tp, fn] = by_prediction(1);
  const auto [fp, tn] = by_prediction(0);
  tally.confusion = {.tp = tp, .fp = fp, .tn = tn, .fn = fn};
}

template class BinaryTile<std::uint32_t>;
template class BinaryTile<std::uint64_t>;

}  // namespace cumetrics::kernels::cpu
