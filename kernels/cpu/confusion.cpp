#include "kernels/cpu/confusion.hpp"

#include <algorithm>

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
  if (rows.weighted()) weigh_cells(tally);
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
  const bool sound =
      rule.labels.numbers.covers(seen) && rule.scores.numbers.covers(tally.score_keys) &&
      !(rows.weighted() && tally.weights.empty()) && !any_incomplete(rows, begin_, count);
  screened_ = !sound || (rule.ignore.present && seen.contains(rule.ignore.key));
  if (screened_) screen_rows<LabelWord>(label_keys, sound, tally, faults);

  const auto [negatives, sums] =
      vectorized([in = label_keys.values, key = keys.values, out = labels.values, used = count,
                  positive = rule.positive, threshold = rule.threshold] {
        std::uint32_t* __restrict marks = out;
        Range<LabelWord> others;
        std::uint32_t actual = 0;
        // Those that are also positive count in the upper half.
        std::uint32_t predicted = 0;
        for (int i = 0; i < used; ++i) {
          const auto mask = static_cast<LabelWord>(LabelWord{0} - positive.is(in[i]));
          const auto mark = static_cast<std::uint32_t>(mask & 1);
          marks[i] = mark;
          others = merge(others, {in[i] | mask, in[i] & ~mask});
          actual += mark;
          predicted += (1 | mark << 16) & (0U - threshold.is_reached_by(key[i]));
        }
        return std::pair{others, std::array{actual, predicted & 0xffff, predicted >> 16}};
      });
  if (!negatives.empty()) tally.negative_label_keys = {negatives.low, negatives.high};
  tally.positive_rows = sums[0];
  tally.confusion = confusion_of(count, sums[0], sums[1], sums[2]);
}

template <class Word>
template <class LabelWord>
void BinaryTile<Word>::screen_rows(LabelWord* label_keys, bool only_ignoring, BinaryTally& tally,
                                   Faults& faults) {
  static constexpr std::uint8_t complete[tile_rows] = {};
  const std::uint8_t* flags = incomplete_flags(rows, begin_);
  const std::uint8_t* incomplete = flags != nullptr ? flags : complete;
  if (!rows.weighted() && !only_ignoring) std::fill_n(weights.values, count, 1.);
  TileArray<std::uint32_t> unused;
  if (only_ignoring) {
    tabulate(unused.values, count,
             [=, ignore = rule.ignore](int i) { return ignore.is(label_keys[i]); });
  } else {
    // The same as a verdict other than `used`, in a form that vectorises.
    tabulate(unused.values, count,
             [=, own = rule, key = keys.values, weight = weights.values](int i) {
               const auto outside = [](auto value, const Range<std::uint64_t>& range) {
                 using T = decltype(value);
                 return (value < static_cast<T>(range.low)) | (value > static_cast<T>(range.high));
               };
               return own.ignore.is(label_keys[i]) | outside(label_keys[i], own.labels.numbers) |
                      outside(key[i], own.scores.numbers) | !(weight[i] > 0) |
                      (weight[i] == infinity) | (incomplete[i] != 0);
             });
  }

  TileArray<std::uint32_t> left_out;
  tabulate(offsets_.values, count, [](int i) { return i; });
  const int leaving = split_by_mark(offsets_, unused, count, offsets_, left_out);
  tally = {};
  tally.rows.ignored = only_ignoring ? leaving : 0;
  for (int k = 0; !only_ignoring && k < leaving; ++k) {
    const std::uint32_t i = left_out[k];
    const auto [fate, found] = screen_binary(rule, label_keys[i], keys.values[i], weights.values[i],
                                             incomplete[i] != 0, rows.drop_nan);
    tally.rows.add(fate);
    if (fate == Fate::refused) faults.add(found, begin_ + i);
  }

  const auto compact = [&]<class T>(T* values) {
    TileArray<T> discarded;
    split_by_mark(values, unused, count, values, discarded);
  };
  compact(label_keys);
  compact(keys.values);
  if (rows.weighted()) compact(reinterpret_cast<std::uint64_t*>(weights.values));
  count -= leaving;
  if (count == 0) return;
  const Range<Word> range = range_of(keys.values, count);
  tally.score_keys = {range.low, range.high};
  if (rows.weighted()) tally.weights = range_of_weights(weights, count);
}

template <class Word>
void BinaryTile<Word>::weigh_cells(BinaryTally& tally) const {
  const Word* key = keys;
  const std::uint32_t* label = labels;
  const double* weight = weights;
  const OptionalKey threshold = rule.threshold;
  const int size = count;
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
