/// The toolkit's CUB gives right answers under the emulator.
#include <algorithm>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <random>
#include <vector>

#include "cuda/launch.cuh"
#include "device_array.hpp"

namespace cumetrics::emulator {
namespace {

constexpr int block_threads = 256;
/// One row, one tile, and several tiles with a partial last one.
constexpr std::int64_t sizes[] = {1, 1000, 20011};

template <class T>
std::vector<T> random_values(std::int64_t size, std::uint64_t mask) {
  std::mt19937_64 generator(size);
  std::vector<T> values(size);
  for (T& value : values) value = static_cast<T>(generator() & mask);
  return values;
}

template <class Algorithm>
void with_scratch(Algorithm algorithm) {
  std::size_t bytes = 0;
  ASSERT_EQ(algorithm(nullptr, bytes), cudaSuccess);
  const DeviceArray<char> scratch(bytes);
  ASSERT_EQ(algorithm(scratch.data(), bytes), cudaSuccess);
}

TEST(Cub, SortsKeys) {
  for_each_schedule([] {
    for (const std::int64_t size : sizes) {
      auto expected = random_values<std::uint32_t>(size, 0xff0f0f0f);
      const DeviceArray<std::uint32_t> first(expected), second(size);
      cub::DoubleBuffer keys(first.data(), second.data());
      with_scratch([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, size);
      });
      std::sort(expected.begin(), expected.end());
      EXPECT_TRUE((keys.selector == 0 ? first : second).download() == expected) << size;
    }
  });
}

TEST(Cub, SortsPairsStablyOnABitRange) {
  for_each_schedule([] {
    for (const std::int64_t size : sizes) {
      const auto input = random_values<std::uint64_t>(size, ~0ULL);
      std::vector<std::uint64_t> rows(size);
      std::iota(rows.begin(), rows.end(), 0);
      const DeviceArray<std::uint64_t> first_keys(input), second_keys(size);
      const DeviceArray<std::uint64_t> first(rows), second(size);
      cub::DoubleBuffer keys(first_keys.data(), second_keys.data());
      cub::DoubleBuffer values(first.data(), second.data());
      with_scratch([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, size, 29, 40);
      });
      const auto field = [&](std::uint64_t row) { return input[row] >> 29 & 0x7ff; };
      std::ranges::stable_sort(rows, {}, field);
      EXPECT_TRUE((values.selector == 0 ? first : second).download() == rows) << size;
    }
  });
}

TEST(Cub, ScansAndReduces) {
  for_each_schedule([] {
    for (const std::int64_t size : sizes) {
      auto expected = random_values<std::uint64_t>(size, 0xffffffffff);
      const DeviceArray<std::uint64_t> input(expected), sums(size), total(1);
      with_scratch([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, input.data(), sums.data(), size);
      });
      with_scratch([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, input.data(), total.data(), size);
      });
      std::inclusive_scan(expected.begin(), expected.end(), expected.begin());
      EXPECT_TRUE(sums.download() == expected) << size;
      EXPECT_EQ(total.download()[0], expected.back());
    }
  });
}

/// The map x -> scale * x + offsets. Composition does not commute, so a wrong order shows.
struct WideAffine {
  std::uint64_t scale = 1;
  std::uint64_t offsets[30] = {};
  bool operator==(const WideAffine&) const = default;
};

struct Compose {
  __device__ WideAffine operator()(const WideAffine& first, WideAffine second) const {
    for (int i = 0; i < 30; ++i) second.offsets[i] += second.scale * first.offsets[i];
    second.scale *= first.scale;
    return second;
  }
};

template <class T, class Operator, cub::BlockScanAlgorithm algorithm>
__global__ void fold_block(const T* input, T* prefixes, T* totals) {
  using Scan = cub::BlockScan<T, block_threads, algorithm>;
  using Reduce = cub::BlockReduce<T, block_threads>;
  __shared__ typename Scan::TempStorage scan_storage;
  __shared__ typename Reduce::TempStorage reduce_storage;
  const T value = input[threadIdx.x];
  T aggregate;
  Scan(scan_storage).ExclusiveScan(value, prefixes[threadIdx.x], T{}, Operator{}, aggregate);
  const T total = Reduce(reduce_storage).Reduce(value, Operator{});
  if (threadIdx.x == 0) totals[0] = total;
  if (threadIdx.x == 77) totals[1] = aggregate;
}

template <class Operator, cub::BlockScanAlgorithm algorithm, class T>
void check_block_fold(const std::vector<T>& values) {
  std::vector<T> expected(block_threads);
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), T{}, Operator{});
  const std::vector<T> total(2, Operator{}(expected.back(), values.back()));
  for_each_schedule([&] {
    const DeviceArray<T> input(values), prefixes(block_threads), totals(2);
    cuda_backend::launch(fold_block<T, Operator, algorithm>, 1, block_threads, 0, nullptr,
                         input.data(), prefixes.data(), totals.data());
    EXPECT_TRUE(prefixes.download() == expected);
    EXPECT_TRUE(totals.download() == total);
  });
}

TEST(Cub, FoldsNumbersInABlock) {
  using Plus = cuda::std::plus<>;
  check_block_fold<Plus, cub::BLOCK_SCAN_RAKING>(random_values<unsigned>(block_threads, ~0U));
  check_block_fold<Plus, cub::BLOCK_SCAN_RAKING>(random_values<double>(block_threads, 0xffff));
  check_block_fold<Plus, cub::BLOCK_SCAN_WARP_SCANS>(
      random_values<unsigned long long>(block_threads, ~0ULL));
}

TEST(Cub, FoldsWideStructsInABlock) {
  std::mt19937_64 generator(1);
  std::vector<WideAffine> maps(block_threads);
  for (WideAffine& map : maps) {
    map.scale = generator() | 1;
    for (std::uint64_t& offset : map.offsets) offset = generator();
  }
  check_block_fold<Compose, cub::BLOCK_SCAN_RAKING>(maps);
  check_block_fold<Compose, cub::BLOCK_SCAN_WARP_SCANS>(maps);
}

}  // namespace
}  // namespace cumetrics::emulator
