#pragma once

#include <functional>
#include <vector>

#include "kernels/cpu/confusion.hpp"
#include "kernels/cpu/workers.hpp"
#include "kernels/math/ranking.hpp"

namespace cumetrics::kernels::cpu {

template <class Word>
void sort_words(Word* words, std::int64_t count);

/// The keys of about `size` evenly spaced rows, NaN included.
template <class Word>
std::vector<Word> sorted_sample(const ArrayView& scores, std::int64_t size);

/// Sorts the items' leading bits packed above their index, which takes a quarter of the time of
/// sorting 128-bit pairs. Runs that those bits cannot tell apart are sorted again.
/// `spare` holds twice `count` words.
void sort_with_payload(std::uint64_t* items, std::uint64_t* payload, std::int64_t count,
                       std::uint64_t* spare);

/// A stable parallel sample sort. While a chunk of the input is in cache it is split by label and
/// then by sampled splitters; each bucket is then gathered from every chunk and sorted on its own.
/// A 64-bit payload may travel with 64-bit words.
template <class Word>
class Sorter {
 public:
  struct Result {
    Buffer<Word> items;
    Buffer<std::uint64_t> payload;
    std::int64_t count = 0;
    std::int64_t split = 0;
  };

  /// Takes the tiles of one chunk, in order. Different chunks may be filled at the same time.
  class Chunk {
   public:
    Chunk(Sorter& sorter, std::int64_t index);
    void add(const BinaryTile<Word>& tile, const std::uint64_t* payload);
    void finish();

   private:
    void distribute(std::int64_t begin, std::int64_t end, int first_bucket, int end_bucket,
                    std::uint32_t* bounds);

    Sorter& sorter_;
    std::int64_t index_;
    Word* keys_;
    std::uint64_t* payload_;
    Buffer<Word> spare_keys_;
    Buffer<std::uint64_t> spare_payload_;
    std::int64_t negatives_ = 0;
    std::int64_t positives_ = 0;
  };

  Sorter(Workers& workers, const ArrayView& scores, bool with_payload);

  /// Whether the order matters between two points of the curve, counted in rows.
  using Matters = std::function<bool(Counts before, Counts after)>;

  /// After every chunk has finished. `keys` is the range of those that were added.
  Result sort(Range<std::uint64_t> keys, const Matters& matters);

 private:
  void choose_splitters(const ArrayView& scores);
  /// Calls `body(begin, count, label)` for each run of the bucket's keys.
  template <class Body>
  void for_each_piece(int bucket, Body body) const;
  void gather(int bucket, Word* items, std::uint64_t* payload) const;
  bool sort_by_counting(int bucket, Range<Word> keys, std::span<Word> items) const;

  [[nodiscard]] int buckets() const { return static_cast<int>(splitters_.size()) + 1; }
  /// Where each bucket of one label starts within a chunk, and where the last ends.
  [[nodiscard]] std::int64_t bounds_of(std::int64_t chunk, int label) const {
    return (2 * chunk + label) * (buckets() + 1);
  }

  Workers& workers_;
  std::int64_t chunks_;
  std::int64_t chunk_stride_;
  /// The lowest key of each bucket but the first; one of them is the top bit.
  std::vector<Word> splitters_;
  std::vector<std::uint32_t> bounds_;
  Buffer<Word> keys_;
  Buffer<std::uint64_t> payload_;
};

}  // namespace cumetrics::kernels::cpu
