#include "kernels/cuda/device.hpp"

#include <cumetrics/error.hpp>
#include <string>

namespace cumetrics::kernels {
namespace gpu {
namespace {

void* allocate(std::size_t bytes) {
  void* block = nullptr;
  if (cudaMalloc(&block, bytes) == cudaSuccess) return block;
  // The failure would otherwise be blamed on the next launch.
  cudaGetLastError();
  return nullptr;
}

void out_of_memory(std::size_t bytes) {
  throw DeviceMemoryError("the GPU could not allocate " + std::to_string(bytes) +
                          " more bytes; free some of its memory, or use the CPU backend");
}

/// Why CUDA cannot be used; empty if it can.
std::string problem() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  cudaGetLastError();
  if (status == cudaErrorInsufficientDriver) {
    return "there is no NVIDIA driver, or it is older than CUDA " +
           std::to_string(CUDART_VERSION / 1000);
  }
  if (status != cudaSuccess) return cudaGetErrorString(status);
  return count > 0 ? "" : "there is no CUDA device";
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw BackendError(std::string("CUDA failed while ") + action + ": " +
                     cudaGetErrorString(status));
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return Event(event);
}

DeviceScope::DeviceScope(int ordinal) {
  int current = 0;
  check(cudaGetDevice(&current), "finding the device");
  // Selecting a device starts it, so one that is not ours is selected only to restore it.
  previous_ = current == ordinal ? host : current;
  check(cudaSetDevice(ordinal), "selecting the device");
}

DeviceScope::~DeviceScope() {
  if (previous_ != host) cudaSetDevice(previous_);
}

Device::Device(int device, cudaStream_t queue, const Tuning& sizes)
    : ordinal(device),
      stream(queue),
      tuning(sizes),
      pool({allocate, [](void* block) { cudaFree(block); }, out_of_memory}) {
  check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, ordinal),
        "reading the device's limits");
}

unsigned Device::blocks_for(std::int64_t tiles) const {
  return larger<std::int64_t>(1,
                              smaller(tiles, multiprocessors_ * tuning.blocks_per_multiprocessor));
}

void Device::copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, kind, stream), "copying");
}

void Device::synchronize() {
  check(cudaStreamSynchronize(stream), "computing");
  in_flight_.clear();
}

}  // namespace gpu

int current_cuda_device() {
  if (const std::string why = gpu::problem(); !why.empty()) {
    throw BackendError("CUDA is not usable: " + why);
  }
  int device = 0;
  gpu::check(cudaGetDevice(&device), "finding the device");
  return device;
}

void describe_cuda(SystemInfo& info) {
  info.built_with_cuda = true;
  info.gpu_problem = gpu::problem();
  if (!info.gpu_problem.empty()) return;
  cudaDeviceProp properties{};
  gpu::check(cudaGetDeviceProperties(&properties, current_cuda_device()), "describing the device");
  info.gpu = properties.name;
}

}  // namespace cumetrics::kernels
