/// Each kind of kernel bug that docs/emulator.md lists is caught, and for the right reason.
#include <cstdint>
#include <vector>

#include "cuda/launch.cuh"
#include "device_array.hpp"

namespace cumetrics::emulator {
namespace {

using cuda_backend::launch;

enum class Bug {
  none,
  no_barrier_after_clear,
  no_barrier_before_flush,
  no_barrier_before_partials,
  plain_shared_add,
  shared_not_cleared,
  shared_overflow,
  global_overflow,
};

constexpr unsigned bins = 64;
constexpr unsigned threads = 256;

/// Counts each value into `counts[value]`, and adds them all into `sum`.
template <Bug bug>
__global__ void histogram(const uint4* quads, unsigned* counts, unsigned* sum) {
  __shared__ unsigned local[bins];
  __shared__ unsigned partials[threads / 32];
  const unsigned self = threadIdx.x;
  if (bug != Bug::shared_not_cleared && self < bins + (bug == Bug::shared_overflow))
    local[self] = 0;
  if (bug != Bug::no_barrier_after_clear) __syncthreads();
  const uint4 quad = quads[blockIdx.x * threads + self];
  unsigned partial = 0;
#pragma unroll
  for (const unsigned value : {quad.x, quad.y, quad.z, quad.w}) {
    bug == Bug::plain_shared_add ? local[value]++ : atomicAdd(&local[value], 1);
    partial += value;
  }
  if (bug != Bug::no_barrier_before_flush) __syncthreads();
  if (self < bins) atomicAdd(&counts[self + (bug == Bug::global_overflow)], local[self]);
  for (int delta = 16; delta > 0; delta /= 2) partial += __shfl_down_sync(~0U, partial, delta);
  if (self % 32 == 0) partials[self / 32] = partial;
  if (bug != Bug::no_barrier_before_partials) __syncthreads();
  if (self < threads / 32) atomicAdd(sum, partials[self]);
}

template <Bug bug>
bool histogram_is_right(unsigned blocks = 4) {
  std::vector<unsigned> values(blocks * threads * 4), expected(bins);
  unsigned expected_sum = 0;
  for (unsigned i = 0; i < values.size(); ++i) {
    values[i] = i * 2654435761U >> 26;
    ++expected[values[i]];
    expected_sum += values[i];
  }
  const DeviceArray<unsigned> input(values), counts(std::vector(bins, 0U)), sum(std::vector{0U});
  launch(histogram<bug>, blocks, threads, 0, nullptr, reinterpret_cast<uint4*>(input.data()),
         counts.data(), sum.data());
  return counts.download() == expected && sum.download()[0] == expected_sum;
}

template <class... P, class... A>
void run_warp(void (*kernel)(P...), A... args) {
  launch(kernel, 1, 32, 32 * sizeof(int), nullptr, args...);
  cudaDeviceSynchronize();
}

struct Pointers {
  const int* from;
  int* to;
};

__global__ void copy_through_struct(Pointers pointers) {
  if (threadIdx.x == 0) *pointers.to = *pointers.from;
}

template <class Vector>
__global__ void copy_vector(const void* from, void* to) {
  if (threadIdx.x == 0) *static_cast<Vector*>(to) = *static_cast<const Vector*>(from);
}

__global__ void count_blocks_after_first_clears(int* count) {
  if (blockIdx.x == 0) *count = 0;
  atomicAdd(count, 1);
}

__global__ void divergent_barrier() {
  if (threadIdx.x < 16) __syncthreads();
  __syncthreads();
}

__global__ void shuffle_against_barrier() {
  if (threadIdx.x < 16) __shfl_sync(~0U, 1, 0);
  __syncthreads();
}

__global__ void shuffle_outside_mask() { __shfl_sync(0xffff, 1, 0); }

__global__ void read_next_lane(int* out) {
  int* const shared = cuda_backend::dynamic_shared<int>();
  shared[threadIdx.x] = 1;
  out[threadIdx.x] = shared[threadIdx.x + 1];
}

class PlantedBug : public testing::Test {
  // A sanitizer's threads and fibers do not survive a plain fork.
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

 protected:
  const DeviceArray<int> buffer{32};
};

TEST_F(PlantedBug, None) {
  for_each_schedule([] { EXPECT_TRUE(histogram_is_right<Bug::none>()); });
}

TEST_F(PlantedBug, DivergentBarrier) {
  EXPECT_DEATH(run_warp(divergent_barrier), "wait at different barriers");
}

TEST_F(PlantedBug, WarpOperationMissingLanes) {
  EXPECT_DEATH(run_warp(shuffle_against_barrier), "deadlock: 32 threads");
  EXPECT_DEATH(run_warp(shuffle_outside_mask), "not in the mask");
}

TEST_F(PlantedBug, SharedMemoryNotCleared) {
  EXPECT_FALSE(histogram_is_right<Bug::shared_not_cleared>());
}

TEST_F(PlantedBug, DependenceOnBlockOrder) {
  for_each_schedule([&] {
    launch(count_blocks_after_first_clears, 64, 1, 0, nullptr, buffer.data());
    EXPECT_EQ(buffer.download()[0] == 64, schedule() == 0);
  });
}

TEST_F(PlantedBug, HostPointerAsArgument) {
  const int on_host = 0;
  EXPECT_DEATH(run_warp(copy_vector<int>, &on_host, buffer.data()), "argument points to pageable");
}

#ifdef __SANITIZE_THREAD__

constexpr const char* race = "ThreadSanitizer: data race.*histogram";

TEST_F(PlantedBug, MissingBarriers) {
  EXPECT_DEATH(histogram_is_right<Bug::no_barrier_after_clear>(), race);
  EXPECT_DEATH(histogram_is_right<Bug::no_barrier_before_flush>(), race);
  EXPECT_DEATH(histogram_is_right<Bug::no_barrier_before_partials>(), race);
}

TEST_F(PlantedBug, MissingWarpBarrier) {
  EXPECT_DEATH(run_warp(read_next_lane, buffer.data()), "data race.*read_next_lane");
}

TEST_F(PlantedBug, PlainSharedAdd) {
  EXPECT_DEATH(histogram_is_right<Bug::plain_shared_add>(), race);
}

TEST_F(PlantedBug, SharedMemoryNotClearedInTheOnlyBlock) {
  EXPECT_FALSE(histogram_is_right<Bug::shared_not_cleared>(1));
}

TEST_F(PlantedBug, HostPointerInStruct) {
  const std::vector<int> on_host(1);
  EXPECT_DEATH(run_warp(copy_through_struct, Pointers{on_host.data(), buffer.data()}),
               "kernel touched pageable host memory");
}

#else

TEST_F(PlantedBug, GlobalOverflow) {
  EXPECT_DEATH(histogram_is_right<Bug::global_overflow>(), "use-after-poison.*histogram");
}

TEST_F(PlantedBug, SharedOverflow) {
  EXPECT_DEATH(histogram_is_right<Bug::shared_overflow>(),
               "index 64 out of bounds|global-buffer-overflow");
  EXPECT_DEATH(run_warp(read_next_lane, buffer.data()), "use-after-poison.*read_next_lane");
}

TEST_F(PlantedBug, UseAfterFree) {
  const int* const freed = DeviceArray<int>(1).data();
  EXPECT_DEATH(run_warp(copy_through_struct, Pointers{freed, buffer.data()}),
               "use-after-poison.*copy_through_struct");
}

TEST_F(PlantedBug, MisalignedVectorLoad) {
  int* const words = buffer.data();
  EXPECT_DEATH(run_warp(copy_vector<uint2>, words + 1, words + 8), "misaligned address.*uint2");
  EXPECT_DEATH(run_warp(copy_vector<uint4>, words + 2, words + 8), "misaligned address.*uint4");
}

#endif

}  // namespace
}  // namespace cumetrics::emulator
