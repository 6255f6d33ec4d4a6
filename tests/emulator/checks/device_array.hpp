#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/control.hpp"

namespace cumetrics::emulator {

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t size) : size_(size) { cudaMalloc(&memory_, bytes()); }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    cudaMemcpy(memory_, values.data(), bytes(), cudaMemcpyHostToDevice);
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(memory_); }

  T* data() const { return static_cast<T*>(memory_); }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    cudaMemcpy(values.data(), memory_, bytes(), cudaMemcpyDeviceToHost);
    return values;
  }

 private:
  std::size_t bytes() const { return size_ * sizeof(T); }

  std::size_t size_;
  void* memory_ = nullptr;
};

/// Runs `check` under one schedule of each kind.
template <class Check>
void for_each_schedule(Check check) {
  const std::uint64_t original = schedule();
  for (const int kind : {0, 1, 2, 3}) {
    SCOPED_TRACE(testing::Message() << "schedule " << kind);
    set_schedule(kind);
    check();
  }
  set_schedule(original);
}

}  // namespace cumetrics::emulator
