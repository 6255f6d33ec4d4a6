/// Correct kernels run, and give the answers that CUDA defines.
#include <nvtx3/nvToolsExt.h>

#include <numeric>
#include <thread>
#include <vector>

#include "cuda/launch.cuh"
#include "device_array.hpp"

namespace cumetrics::emulator {
namespace {

using cuda_backend::dynamic_shared;
using cuda_backend::launch;

struct Output {
  unsigned* values;
};

__device__ __forceinline__ unsigned thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/// Writes each thread's position, passed through shared memory to the opposite thread.
__global__ void __launch_bounds__(1024) mirror(const __grid_constant__ Output output) {
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  const unsigned first = (blockIdx.y * gridDim.x + blockIdx.x) * threads;
  const unsigned opposite = threads - 1 - thread_in_block();
  dynamic_shared<unsigned>()[thread_in_block()] = first + thread_in_block();
  __syncthreads();
  output.values[first + opposite] = dynamic_shared<unsigned>()[opposite];
}

void check_mirror(dim3 block) {
  const unsigned threads = block.x * block.y * block.z;
  std::vector<unsigned> expected(6 * threads);
  std::iota(expected.begin(), expected.end(), 0);
  const DeviceArray<unsigned> values(expected.size());
  ASSERT_EQ(launch(mirror, {3, 2}, block, 4 * threads, nullptr, Output{values.data()}),
            cudaSuccess);
  EXPECT_TRUE(values.download() == expected);
}

TEST(Kernel, NumbersThreadsAndBlocks) {
  nvtxRangePushA("a range");
  for_each_schedule([] {
    for (const dim3 block : {dim3(1), dim3(5, 3, 3), dim3(1024)}) check_mirror(block);
  });
  nvtxRangePop();
}

TEST(Kernel, RunsFromSeveralHostThreads) {
  std::vector<std::jthread> callers;
  callers.reserve(3);
  for (int i = 0; i < 3; ++i) {
    callers.emplace_back([] {
      for (int call = 0; call < 10; ++call) check_mirror(64);
    });
  }
}

__global__ void count_wrong_collectives(unsigned* wrong) {
  const auto expect = [&](bool right) { atomicAdd(wrong, right ? 0 : 1); };
  const unsigned self = threadIdx.x % 32;
  expect(__shfl_sync(~0U, self, 3, 8) == self / 8 * 8 + 3);
  expect(__shfl_up_sync(~0U, 0.5 * self, 2, 16) == 0.5 * (self % 16 < 2 ? self : self - 2));
  expect(__shfl_down_sync(~0U, self, 5) == (self < 27 ? self + 5 : self));
  expect(__shfl_xor_sync(~0U, self, 9) == (self ^ 9));
  if (self < 16) expect(__ballot_sync(0xffff, self % 2) == 0xaaaa);
  expect(__match_any_sync(~0U, self / 4) == 0xfU << self / 4 * 4);
  expect(__syncthreads_or(threadIdx.x == 40) && !__syncthreads_or(0));
  expect(__umulhi(~0U, 4) == 3 && __umul64hi(~0ULL, 4) == 3);

  __shared__ unsigned exchanged[64];
  exchanged[threadIdx.x] = self;
  __syncwarp();
  expect(exchanged[threadIdx.x ^ 1] == (self ^ 1));

  if (self >= 20) return;
  expect(__ballot_sync(~0U, 1) == 0xfffff);
  expect(__syncthreads_count(1) == 40);
}

TEST(Kernel, CollectivesFollowTheirDefinitions) {
  for_each_schedule([] {
    const DeviceArray<unsigned> wrong(std::vector{0U});
    launch(count_wrong_collectives, 2, 64, 0, nullptr, wrong.data());
    EXPECT_EQ(wrong.download()[0], 0);
  });
}

__global__ void record_arrivals(unsigned* count, unsigned* arrivals) {
  arrivals[atomicAdd(count, 1)] = blockIdx.x * blockDim.x + threadIdx.x;
}

std::vector<unsigned> arrivals_under(std::uint64_t chosen) {
  const std::uint64_t original = schedule();
  set_schedule(chosen);
  const DeviceArray<unsigned> count(std::vector{0U}), arrivals(4 * 64);
  launch(record_arrivals, 4, 64, 0, nullptr, count.data(), arrivals.data());
  const auto order = arrivals.download();
  set_schedule(original);
  return order;
}

TEST(Kernel, FollowsTheSchedule) {
  EXPECT_TRUE(std::ranges::is_sorted(arrivals_under(0)));
  EXPECT_TRUE(std::ranges::is_sorted(arrivals_under(1), std::greater{}));
  for (const int seed : {2, 3}) {
    EXPECT_TRUE(arrivals_under(seed) == arrivals_under(seed));
    EXPECT_TRUE(arrivals_under(seed) != arrivals_under(seed + 2));
  }
}

__global__ void do_nothing() {}

TEST(Kernel, RefusesABadConfiguration) {
  reset_counters();
  EXPECT_EQ(launch(do_nothing, 0, 1, 0, nullptr), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(do_nothing, {1, 65536}, 1, 0, nullptr), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(do_nothing, 1, {64, 32}, 0, nullptr), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(do_nothing, 1, 1, 50000, nullptr), cudaErrorInvalidValue);
  cudaFuncSetAttribute(reinterpret_cast<const void*>(do_nothing),
                       cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
  EXPECT_EQ(launch(do_nothing, 1, 1, 50000, nullptr), cudaSuccess);
  EXPECT_EQ(counters().launches, 1);
}

}  // namespace
}  // namespace cumetrics::emulator
