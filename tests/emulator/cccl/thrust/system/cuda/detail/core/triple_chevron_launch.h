/// Replaces the launcher through which CUB starts all of its kernels.
#pragma once

#include <thrust/detail/config.h>
#include <thrust/system/cuda/config.h>

#include <cstddef>
#include <cuda/cmath>

#include "emulator/launch.hpp"

THRUST_NAMESPACE_BEGIN
namespace cuda_cub::detail {

class triple_chevron {
 public:
  triple_chevron(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr,
                 bool /*dependent_launch*/ = false)
      : config_{grid, block, shared_bytes, stream, ::cumetrics::emulator::Origin::cub} {}

  template <class Kernel, class... Args>
  cudaError_t doit(Kernel kernel, const Args&... args) const {
    return ::cumetrics::emulator::launch(kernel, config_, args...);
  }

 private:
  ::cumetrics::emulator::LaunchConfig config_;
};

}  // namespace cuda_cub::detail
THRUST_NAMESPACE_END
