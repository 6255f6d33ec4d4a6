#include "kernels/cuda/executor.hpp"

namespace cumetrics::kernels {
namespace gpu {

void CudaExecutor::use_stream(CUstream_st* stream) {
  if (stream == device.stream) return;
  const Event so_far = make_event();
  check(cudaEventRecord(so_far.get(), device.stream), "changing streams");
  check(cudaStreamWaitEvent(stream, so_far.get(), 0), "changing streams");
  device.stream = stream;
}

std::function<bool(bool)> CudaExecutor::mark() {
  const std::shared_ptr<CUevent_st> event = make_event();
  check(cudaEventRecord(event.get(), device.stream), "recording an event");
  return [event](bool wait) {
    const cudaError_t status = (wait ? cudaEventSynchronize : cudaEventQuery)(event.get());
    // A device that has failed does no more work, and the next synchronisation reports it.
    if (status != cudaSuccess) cudaGetLastError();
    return status != cudaErrorNotReady;
  };
}

}  // namespace gpu

std::unique_ptr<DeviceExecutor> make_cuda_executor(int device, CUstream_st* stream,
                                                   const Tuning& tuning) {
  current_cuda_device();
  return std::make_unique<gpu::CudaExecutor>(device, stream, tuning);
}

}  // namespace cumetrics::kernels
