#pragma once

#include "kernels/cpu/load.hpp"
#include "kernels/math/confusion.hpp"

namespace cumetrics::kernels::cpu {

/// The used rows of one tile of a binary input.
template <class Word>
class BinaryTile {
 public:
  BinaryTile(const Rows& input, const BinaryRule& reading) : rows(input), rule(reading) {}

  /// Reads `size` rows from `begin`, keeps the used ones and returns their tally.
  BinaryTally read(std::int64_t begin, int size, Faults& faults);

  /// Where in the input a kept row was.
  [[nodiscard]] std::int64_t position(int i) const {
    return begin_ + (screened_ ? offsets_[i] : i);
  }

  const Rows& rows;
  const BinaryRule& rule;
  int count = 0;
  TileArray<Word> keys;
  /// 1 for a positive.
  TileArray<std::uint32_t> labels;
  /// Written only if the rows are weighted.
  TileArray<double> weights;

 private:
  template <class LabelWord>
  void classify(int size, BinaryTally& tally, Faults& faults);
  template <class LabelWord>
  void screen_rows(LabelWord* label_keys, bool only_ignoring, BinaryTally& tally, Faults& faults);
  void weigh_cells(BinaryTally& tally) const;

  std::int64_t begin_ = 0;
  bool screened_ = false;
  TileArray<std::uint32_t> offsets_;
};

}  // namespace cumetrics::kernels::cpu
