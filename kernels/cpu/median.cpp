#include "kernels/cpu/median.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/cpu/sort.hpp"
#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {
namespace {

constexpr std::int64_t fewest_rows = 2048;

}  // namespace

bool MedianBracket::suits(const BinarySegment& segment, const BinaryRequest& request) {
  const auto is_median = [](const Measure& own) { return own.kind >= Measure::Kind::upper_median; };
  return segment.rows.count() >= fewest_rows && !segment.rows.weighted() &&
         !segment.rule.positive.present && needs_only_measures(request) &&
         !request.measures.empty() && std::ranges::all_of(request.measures, is_median);
}

MedianBracket::MedianBracket(Workers& workers, const ArrayView& scores)
    : before_(workers.chunks(scores.rows)), inside_(before_.size()) {
  // This size balances sorting the sample against sorting what it brackets.
  std::vector<std::uint64_t> sample =
      sorted_sample<std::uint64_t>(scores, std::lround(std::pow(scores.rows, 2. / 3)));
  std::erase_if(sample, [numbers = encoding_of(scores.dtype).numbers](std::uint64_t key) {
    return !numbers.contains(key);
  });
  // Four standard deviations of the median's place in the sample.
  const std::int64_t reach = std::lround(2 * std::sqrt(sample.size()));
  const std::int64_t middle = std::ssize(sample) / 2;
  if (reach >= middle) return;
  const Range<std::uint64_t> keys{sample[middle - reach], sample[middle + reach]};
  if (std::ranges::count_if(sample, [&](auto key) { return keys.contains(key); }) <= 4 * reach) {
    keys_ = keys;
  }
}

void MedianBracket::Chunk::add(const BinaryTile<std::uint64_t>& tile,
                               const std::uint64_t* /*payload*/) {
  TileArray<std::uint32_t> marks;
  before_ += vectorized(
      [range = owner_.keys_, key = tile.keys.values, count = tile.count, out = marks.values] {
        int before = 0;
        for (int i = 0; i < count; ++i) {
          out[i] = key[i] - range.low <= range.high - range.low;
          before += key[i] < range.low;
        }
        return before;
      });
  TileArray<std::uint64_t> outside;
  TileArray<std::uint64_t> inside;
  const int found = split_by_mark(tile.keys, marks, tile.count, outside, inside);
  inside_.insert(inside_.end(), inside.values, inside.values + found);
}

void MedianBracket::Chunk::finish() {
  owner_.before_[index_] = before_;
  owner_.inside_[index_] = std::move(inside_);
}

std::vector<Point> MedianBracket::points(std::int64_t used) {
  std::vector<std::uint64_t> keys;
  for (const auto& own : inside_) keys.insert(keys.end(), own.begin(), own.end());
  const std::int64_t before = std::reduce(before_.begin(), before_.end());
  // The middle rows, with one to spare on either side.
  const std::int64_t first = used / 2 - 2 - before;
  const std::int64_t last = used / 2 + 2 - before;
  if (first < 0 || last >= std::ssize(keys)) return {};
  sort_words(keys.data(), std::ssize(keys));
  std::vector<Point> points;
  for (std::int64_t i = first; i <= last; ++i) {
    points.push_back({keys[i], {0, static_cast<double>(i < last ? before + i + 1 : used)}});
  }
  return points;
}

}  // namespace cumetrics::kernels::cpu
