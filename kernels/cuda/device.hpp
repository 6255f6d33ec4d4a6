#pragma once

#include <cuda_runtime_api.h>

#include <exception>
#include <span>
#include <vector>

#include "kernels/backend.hpp"

namespace cumetrics::kernels::gpu {

/// Throws `BackendError` unless `status` is success.
void check(cudaError_t status, const char* action);

struct DestroyEvent {
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
};
using Event = std::unique_ptr<CUevent_st, DestroyEvent>;

Event make_event();

/// Makes a device current, and puts the caller's back afterwards.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int previous_ = 0;
};

/// The stream and the scratch memory that every CUDA operation works with.
class Device {
 public:
  Device(int device, cudaStream_t queue, const Tuning& sizes);

  /// Blocks for a grid-stride pass over `tiles` of work; at least one.
  [[nodiscard]] unsigned blocks_for(std::int64_t tiles) const;

  template <class T>
  Buffer<T> zeroed(std::int64_t count) {
    Buffer<T> buffer = pool.take<T>(count);
    check(cudaMemsetAsync(buffer.get(), 0, count * sizeof(T), stream), "clearing memory");
    return buffer;
  }

  /// For small arrays, which need not outlive the call. While scratch is held, it cannot wait.
  template <class T>
  Buffer<T> upload(std::span<const T> values) {
    Buffer<T> buffer = pool.take<T>(std::ssize(values));
    const std::span<const std::byte> bytes = std::as_bytes(values);
    if (pool.holding) {
      send(buffer.get(), bytes);
    } else {
      copy(buffer.get(), in_flight_.emplace_back(bytes.begin(), bytes.end()).data(), bytes.size(),
           cudaMemcpyHostToDevice);
    }
    return buffer;
  }

  /// `values` is filled by the next `synchronize`; if anything may throw first, see `AwaitOnThrow`.
  template <class T>
  void download(std::span<T> values, const T* source) {
    copy(values.data(), source, values.size_bytes(), cudaMemcpyDeviceToHost);
  }

  /// Waits for the stream.
  template <class T>
  std::vector<T> fetch(const Buffer<T>& source, std::int64_t count) {
    std::vector<T> values(count);
    download(std::span(values), source.get());
    synchronize();
    return values;
  }

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const;
  void synchronize();

  const int ordinal;
  cudaStream_t stream;
  const Tuning& tuning;
  Pool pool;

 private:
  /// Uploads in the parameters of launches, since CUDA may wait for the stream before it copies
  /// from pageable memory.
  void send(void* to, std::span<const std::byte> bytes);

  int multiprocessors_ = 0;
  /// CUDA may read pageable memory at any time until the stream is synchronised.
  std::vector<std::vector<std::byte>> in_flight_;
};

/// Declared after the targets of downloads, it keeps an exception from freeing them too early.
class AwaitOnThrow {
 public:
  explicit AwaitOnThrow(const Device& device) : stream_(device.stream) {}
  AwaitOnThrow(const AwaitOnThrow&) = delete;
  AwaitOnThrow& operator=(const AwaitOnThrow&) = delete;
  ~AwaitOnThrow() {
    if (std::uncaught_exceptions() > exceptions_) cudaStreamSynchronize(stream_);
  }

 private:
  cudaStream_t stream_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace cumetrics::kernels::gpu
