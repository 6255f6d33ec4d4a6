#include "kernels/cuda/executor.hpp"

namespace cumetrics::kernels {

std::unique_ptr<Executor> make_cuda_executor(int device, CUstream_st* stream,
                                             const Tuning& tuning) {
  current_cuda_device();
  return std::make_unique<gpu::CudaExecutor>(device, stream, tuning);
}

}  // namespace cumetrics::kernels
