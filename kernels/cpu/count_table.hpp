#pragma once

#include <list>
#include <mutex>

#include "kernels/cpu/confusion.hpp"
#include "kernels/cpu/workers.hpp"
#include "kernels/points.hpp"

namespace cumetrics::kernels::cpu {

/// Counts the rows of each key and label, which for scores of 16 bits or fewer replaces the sort.
/// Whole numbers add up in any order, so chunks use whichever table is free.
class CountTable {
  struct Table {
    Buffer<std::uint32_t> cells;
    std::int64_t rows = 0;
  };

 public:
  /// Takes the tiles of one chunk. Different chunks may be counted at the same time.
  class Chunk {
   public:
    Chunk(CountTable& owner, std::int64_t index);
    void add(const BinaryTile<std::uint32_t>& tile, const std::uint64_t* payload);
    void finish();

   private:
    CountTable& owner_;
    std::list<Table> own_;
  };

  CountTable(Workers& workers, DType dtype) : workers_(workers), cells_(table_cells(dtype)) {}

  /// After every chunk has finished. `keys` is the range of the used rows' keys.
  std::vector<Point> points(Range<std::uint64_t> keys);

 private:
  Workers& workers_;
  std::int64_t cells_;
  std::mutex mutex_;
  /// Those that have no room for another chunk are at the back.
  std::list<Table> tables_;
};

}  // namespace cumetrics::kernels::cpu
