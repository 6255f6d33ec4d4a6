#include "kernels/cpu/count_table.hpp"

#include <algorithm>

#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {
namespace {

constexpr std::int64_t full_rows = std::int64_t{1} << 31;

}  // namespace

CountTable::Chunk::Chunk(CountTable& owner, std::int64_t /*index*/) : owner_(owner) {
  {
    const std::lock_guard guard(owner.mutex_);
    if (!owner.tables_.empty() && owner.tables_.front().rows < full_rows) {
      own_.splice(own_.begin(), owner.tables_, owner.tables_.begin());
      return;
    }
  }
  own_.push_back({owner.workers_.pool.take<std::uint32_t>(owner.cells_)});
  std::fill_n(own_.front().cells.get(), owner.cells_, 0);
}

void CountTable::Chunk::add(const BinaryTile<std::uint32_t>& tile,
                            const std::uint64_t* /*payload*/) {
  TileArray<std::uint32_t> places;
  const int count = tile.count;
  tabulate(places.values, count, [key = tile.keys.values, label = tile.labels.values](int i) {
    return 2 * key[i] + label[i];
  });
  std::uint32_t* cells = own_.front().cells.get();
#pragma GCC unroll 8
  for (int i = 0; i < count; ++i) ++cells[places[i]];
  own_.front().rows += count;
}

void CountTable::Chunk::finish() {
  const std::lock_guard guard(owner_.mutex_);
  std::list<Table>& tables = owner_.tables_;
  tables.splice(own_.front().rows < full_rows ? tables.begin() : tables.end(), own_);
}

std::vector<Point> CountTable::points(Range<std::uint64_t> keys) {
  const auto size = static_cast<std::int64_t>(2 * (keys.high - keys.low + 1));
  const Buffer<std::uint64_t> sums = workers_.pool.take<std::uint64_t>(size);
  std::fill_n(sums.get(), size, 0);
  for (const Table& table : tables_) {
    vectorized([size, out = sums.get(), in = table.cells.get() + 2 * keys.low] {
      for (std::int64_t i = 0; i < size; ++i) out[i] += in[i];
    });
  }
  return points_of_table({sums.get(), sums.get() + size}, keys.low);
}

}  // namespace cumetrics::kernels::cpu
