#include "kernels/cpu/draws.hpp"
#include "kernels/cpu/executor.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// Walks tile by tile, so that a giant group loses no digits.
template <class Draw>
GroupWalk walk_tile(const SortedRows<std::uint64_t> sorted, std::int64_t first, int count,
                    Draw draw) {
  return vectorized([=] {
    GroupWalk walk;
    for (int i = 0; i < count; ++i)
      walk.append(sorted.key(first + i), sorted.counts(first + i), draw(i));
    return walk;
  });
}

}  // namespace

std::vector<GroupSums> CpuExecutor::sum_groups(
    std::span<const SortedRows<std::uint64_t>> segments) {
  std::vector<GroupSums> results(segments.size());
  const auto size = [](const SortedRows<std::uint64_t>& sorted) { return sorted.count; };
  workers.for_each_segment(segments, size, [&](std::int64_t index) {
    const SortedRows<std::uint64_t>& sorted = segments[index];
    std::vector<GroupWalk> walks(workers.chunks(sorted.count));
    workers.for_each_chunk(sorted.count, 1, [&](auto chunk, auto begin, auto end, auto) {
      GroupWalk own;
      for_each_tile(begin, end, [&](std::int64_t first, int count) {
        own = merge(own, walk_tile(sorted, first, count, [](int) { return 1.; }));
      });
      walks[chunk] = own;
    });
    results[index] = merge_rows(std::move(walks), 1, merge_statistics)[0].finish();
  });
  return results;
}

std::vector<GroupSums> CpuExecutor::resample_groups(const Ranking& ranking, const Draws& draws) {
  const SortedRows<std::uint64_t>& sorted = ranking.sorted;
  std::vector<GroupWalk> walks(workers.chunks(sorted.count) * draws.count);
  const auto walk_chunk = [&](auto chunk, auto begin, auto end, auto block) {
    GroupWalk* own = &walks[chunk * draws.count + block * replicate_block];
    for_each_tile(begin, end, [&](std::int64_t first, int count) {
      const auto add = [&](int replicate, const double* draw) {
        own[replicate] =
            merge(own[replicate], walk_tile(sorted, first, count, [=](int i) { return draw[i]; }));
      };
      for_each_replicate(
          draws, block, ranking.units.get(), count, [=](int i) { return first + i; }, nullptr, add);
    });
  };
  workers.for_each_chunk(sorted.count, draws.count / replicate_block, walk_chunk);
  std::vector<GroupSums> results;
  for (const GroupWalk& walk : merge_rows(std::move(walks), draws.count, merge_statistics)) {
    results.push_back(walk.finish());
  }
  return results;
}

}  // namespace cumetrics::kernels::cpu
