/// The runtime defers work as far as CUDA allows, and reports its misuse.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "device_array.hpp"
#include "emulator/control.hpp"

namespace cumetrics::emulator {
namespace {

class Runtime : public testing::Test {
 protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    void* memory = nullptr;
    cudaMallocHost(&memory, sizeof(int));
    pinned = static_cast<int*>(memory);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaDeviceSynchronize();
  }

  void TearDown() override {
    cudaEventDestroy(event);
    cudaStreamDestroy(stream);
    cudaFreeHost(pinned);
  }

  static void copy(int* to, const int* from, cudaStream_t queue) {
    ASSERT_EQ(cudaMemcpyAsync(to, from, sizeof(int), cudaMemcpyDefault, queue), cudaSuccess);
  }

  const DeviceArray<int> cells{std::vector{7, 8}};
  int* pinned = nullptr;
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
};

TEST_F(Runtime, ResultArrivesOnlyWhenItsStreamIsSynchronised) {
  int result = 0;
  copy(&result, cells.data(), stream);
  cudaStreamSynchronize(nullptr);
  EXPECT_EQ(result, 0);
  cudaStreamSynchronize(stream);
  EXPECT_EQ(result, 7);
}

TEST_F(Runtime, PageableSourceIsReadAtOnceAndPinnedSourceLate) {
  int pageable = *pinned = 1;
  copy(cells.data(), &pageable, stream);
  copy(cells.data() + 1, pinned, stream);
  pageable = *pinned = 2;
  cudaStreamSynchronize(stream);
  EXPECT_EQ(cells.download(), (std::vector{1, pageable}));
}

TEST_F(Runtime, EventRunsWorkOnlyUpToItself) {
  *pinned = 1;
  copy(cells.data(), pinned, stream);
  cudaEventRecord(event, stream);
  copy(cells.data() + 1, pinned, stream);
  cudaEventSynchronize(event);
  *pinned = 2;
  cudaStreamSynchronize(stream);
  EXPECT_EQ(cells.download(), (std::vector{1, 2}));
}

TEST_F(Runtime, NonBlockingStreamWaitsForAnUploadOnlyThroughAnEvent) {
  const int uploaded = 1;
  cudaMemcpy(cells.data(), &uploaded, sizeof uploaded, cudaMemcpyHostToDevice);
  copy(pinned, cells.data(), stream);
  cudaStreamSynchronize(stream);
  EXPECT_EQ(*pinned, 7);
  cudaEventRecord(event, nullptr);
  cudaStreamWaitEvent(stream, event, 0);
  copy(pinned, cells.data(), stream);
  cudaStreamSynchronize(stream);
  EXPECT_EQ(*pinned, uploaded);
}

TEST_F(Runtime, BlockingStreamTakesTurnsWithTheDefaultStream) {
  cudaStream_t blocking = nullptr;
  cudaStreamCreate(&blocking);
  cudaMemset(cells.data(), 0, sizeof(int));
  copy(cells.data() + 1, cells.data(), blocking);
  cudaStreamDestroy(blocking);
  EXPECT_EQ(cells.download(), (std::vector{0, 0}));
}

TEST_F(Runtime, NewMemoryIsAlignedGarbage) {
  for (int reuse = 0; reuse < 200; ++reuse) {
    const DeviceArray<int> fresh(1);
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(fresh.data()) % 256, 0U);
    ASSERT_NE(fresh.download()[0], 0);
    cudaMemset(fresh.data(), 0, sizeof(int));
  }
}

TEST_F(Runtime, FailedAllocationStaysAsTheLastError) {
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, SIZE_MAX), cudaErrorMemoryAllocation);
  set_device_capacity(1000);
  EXPECT_EQ(cudaMalloc(&memory, 1000), cudaErrorMemoryAllocation);
  set_device_capacity(default_device_capacity);
  EXPECT_STREQ(cudaGetErrorString(cudaPeekAtLastError()), "out of memory");
  EXPECT_STREQ(cudaGetErrorName(cudaGetLastError()), "cudaErrorMemoryAllocation");
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(Runtime, DescribesOneDevice) {
  cudaDeviceProp properties{};
  ASSERT_EQ(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
  EXPECT_STREQ(properties.name, "emulated GPU");
  EXPECT_EQ(cudaSetDevice(1), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

TEST_F(Runtime, Counts) {
  reset_counters();
  const Counters before = counters();
  EXPECT_EQ(DeviceArray<char>(std::vector<char>(100)).download().size(), 100U);
  copy(pinned, cells.data(), stream);
  cudaStreamSynchronize(stream);
  const Counters after = counters();
  EXPECT_EQ(after.bytes_to_device, 100U);
  EXPECT_EQ(after.bytes_to_host, 104U);
  EXPECT_EQ(after.synchronisations, 3U);
  EXPECT_EQ(after.live_device_bytes, before.live_device_bytes);
  EXPECT_EQ(after.peak_device_bytes, before.live_device_bytes + 100);
}

TEST_F(Runtime, FailsAllocationsFromThePlannedOne) {
  void* block = nullptr;
  plan_failure(Fallible::allocation, 1);
  EXPECT_EQ(cudaMalloc(&block, 8), cudaSuccess);
  reset_counters();
  cudaFree(block);
  EXPECT_EQ(counters().frees, 1U);
  EXPECT_EQ(cudaMalloc(&block, 8), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaMallocHost(&block, 8), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
  EXPECT_TRUE(clear_failure());
  EXPECT_FALSE(clear_failure());
}

TEST_F(Runtime, ReportsHostAccessToDeviceMemory) {
  EXPECT_DEATH(*pinned = *static_cast<volatile int*>(cells.data()), "host code touched device");
}

TEST_F(Runtime, ReportsMisuse) {
  EXPECT_DEATH(copy(pinned, cells.data() + 2, stream), "not inside one live device allocation");
  EXPECT_DEATH(cudaMemcpy(pinned, cells.data(), 4, cudaMemcpyHostToDevice), "direction of a copy");
  EXPECT_DEATH(cudaFree(cells.data() + 1), "not a live device allocation");
  EXPECT_DEATH((cudaStreamDestroy(stream), cudaStreamSynchronize(stream)), "not a live stream");
}

}  // namespace
}  // namespace cumetrics::emulator
