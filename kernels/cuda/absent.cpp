// The CUDA backend of a build without the toolkit.

#include <cumetrics/error.hpp>

#include "kernels/backend.hpp"

namespace cumetrics::kernels {
namespace {

constexpr const char* problem =
    "cumetrics was built without CUDA; rebuild it with nvcc on the PATH";

}  // namespace

int current_cuda_device() { throw BackendError(std::string("CUDA is not usable: ") + problem); }

std::unique_ptr<DeviceExecutor> make_cuda_executor(int, CUstream_st*, const Tuning&) {
  current_cuda_device();
  return nullptr;
}

void describe_cuda(SystemInfo& info) { info.gpu_problem = problem; }

}  // namespace cumetrics::kernels
