/// The two pieces of CUDA syntax that a C++ compiler cannot parse. Kernels that go through them
/// also compile for the emulator (docs/emulator.md).
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#ifdef CUMETRICS_EMULATED
#include "emulator/launch.hpp"
#endif

namespace cumetrics::cuda_backend {

/// Queues `kernel(args...)` on `stream`. The result covers the launch only: a fault inside the
/// kernel is reported by a later synchronisation.
template <class... P, class... A>
cudaError_t launch(void (*kernel)(P...), dim3 grid, dim3 block, std::size_t shared_bytes,
                   cudaStream_t stream, A... args) {
#ifdef CUMETRICS_EMULATED
  emulator::launch(kernel, {grid, block, shared_bytes, stream}, args...);
#else
  // clang-format off
  kernel<<<grid, block, shared_bytes, stream>>>(args...);
  // clang-format on
#endif
  return cudaGetLastError();
}

/// The block's `shared_bytes` of dynamic shared memory: uninitialised, and aligned to 16 bytes.
template <class T>
__device__ T* dynamic_shared() {
  static_assert(alignof(T) <= 16);
#ifdef CUMETRICS_EMULATED
  return static_cast<T*>(emulator::dynamic_shared());
#else
  extern __shared__ __align__(16) unsigned char dynamic_shared_bytes[];
  return reinterpret_cast<T*>(dynamic_shared_bytes);
#endif
}

}  // namespace cumetrics::cuda_backend
