/// Stands in for `kernel<<<...>>>(...)` and `extern __shared__`.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace cumetrics::emulator {

/// CUB's device-wide kernels wait for earlier blocks, so their blocks always run in ascending
/// order. They also synchronise in ways that the race detector cannot follow, and are exempt.
enum class Origin : std::uint8_t { project, cub };

struct LaunchConfig {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  Origin origin = Origin::project;
};

inline constexpr std::size_t max_closure_bytes = 4096 + sizeof(void*);
inline constexpr std::size_t closure_alignment = 64;

/// A kernel bound to its arguments. As on a GPU, the arguments are copied as bytes.
struct Closure {
  const void* kernel;
  void (*invoke)(const void* bytes);
  const void* bytes;
  std::size_t size;
};

/// Queues the kernel. A bad configuration also becomes the last error.
cudaError_t enqueue_kernel(const LaunchConfig& config, const Closure& closure);

/// Ends the process unless `pointer` is null, or in or just past a device or pinned allocation.
void check_kernel_argument(const void* pointer);

void* dynamic_shared();

template <class T>
void check_if_pointer(const T& argument) {
  if constexpr (std::is_convertible_v<T, const void*>) check_kernel_argument(argument);
}

template <class... P>
cudaError_t launch(void (*kernel)(P...), const LaunchConfig& config,
                   std::type_identity_t<P>... args) {
  if (config.origin == Origin::project) (check_if_pointer(args), ...);
  const auto call = [kernel, args...] { kernel(args...); };
  using Call = decltype(call);
  static_assert(sizeof(Call) <= max_closure_bytes, "kernel arguments are limited to 4 KiB");
  static_assert(alignof(Call) <= closure_alignment);
  const auto invoke = [](const void* bytes) { (*static_cast<Call*>(bytes))(); };
  return enqueue_kernel(config,
                        {reinterpret_cast<const void*>(kernel), invoke, &call, sizeof call});
}

}  // namespace cumetrics::emulator
