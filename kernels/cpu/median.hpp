#pragma once

#include "kernels/cpu/confusion.hpp"
#include "kernels/cpu/workers.hpp"
#include "kernels/points.hpp"

namespace cumetrics::kernels::cpu {

/// Whether nothing reads the order of the rows but the request's measures.
inline bool needs_only_measures(const BinaryRequest& request) {
  return request.curve == 0 && !request.sketch && !request.scatters() && !request.keeps_ranking();
}

/// A median needs only the rows near the middle. A sample brackets them; the others are only
/// counted, and stand in the curve as one step on either side.
class MedianBracket {
 public:
  /// Takes the tiles of one chunk. Different chunks may be filled at the same time.
  class Chunk {
   public:
    Chunk(MedianBracket& owner, std::int64_t index) : owner_(owner), index_(index) {}
    void add(const BinaryTile<std::uint64_t>& tile, const std::uint64_t* payload);
    void finish();

   private:
    MedianBracket& owner_;
    std::int64_t index_;
    std::int64_t before_ = 0;
    std::vector<std::uint64_t> inside_;
  };

  /// Whether the request is for nothing but the median of many unweighted rows of one class.
  static bool suits(const BinarySegment& segment, const BinaryRequest& request);

  MedianBracket(Workers& workers, const ArrayView& scores);

  /// False if ties would put too many rows inside.
  [[nodiscard]] bool is_narrow() const { return !keys_.empty(); }

  /// After every chunk has finished: a curve that is exact around its middle. It is empty if the
  /// sample misled, as it does about once in 15,000 inputs.
  std::vector<Point> points(std::int64_t used);

 private:
  Range<std::uint64_t> keys_;
  /// By chunk.
  std::vector<std::int64_t> before_;
  std::vector<std::vector<std::uint64_t>> inside_;
};

}  // namespace cumetrics::kernels::cpu
