/// The runtime's allocations and copies. A copy blocks only where CUDA promises that it does.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <vector>

#include "device.hpp"
#include "emulator/simt.hpp"
#include "memory.hpp"
#include "stream.hpp"

using namespace cumetrics::emulator;

namespace {

cudaError_t allocate(void** out, std::size_t bytes, void* (*allocator)(std::size_t)) {
  const auto lock = lock_runtime();
  *out = bytes == 0 || fails_now(Fallible::allocation) ? nullptr : allocator(bytes);
  return bytes == 0 || *out != nullptr ? cudaSuccess : set_last_error(cudaErrorMemoryAllocation);
}

cudaMemcpyKind direction(Space to, Space from) {
  if (from == Space::device) {
    return to == Space::device ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  }
  return to == Space::device ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
}

void count_copy(cudaMemcpyKind kind, std::size_t bytes) {
  Counters& counters = device().counters;
  if (kind == cudaMemcpyHostToDevice) counters.bytes_to_device += bytes;
  if (kind == cudaMemcpyDeviceToHost) counters.bytes_to_host += bytes;
  if (kind == cudaMemcpyDeviceToDevice) counters.bytes_within_device += bytes;
}

}  // namespace

cudaError_t cudaMalloc(void** devPtr, std::size_t size) {
  return allocate(devPtr, size, allocate_device);
}

cudaError_t cudaMallocAsync(void** devPtr, std::size_t size, cudaStream_t /*hStream*/) {
  return allocate(devPtr, size, allocate_device);
}

cudaError_t cudaMallocHost(void** ptr, std::size_t size) {
  return allocate(ptr, size, allocate_pinned);
}

cudaError_t cudaHostAlloc(void** pHost, std::size_t size, unsigned /*flags*/) {
  return allocate(pHost, size, allocate_pinned);
}

cudaError_t cudaFree(void* devPtr) {
  if (devPtr == nullptr) return cudaSuccess;
  const auto lock = lock_runtime();
  ++device().counters.frees;
  finish_all_streams();
  recycle_device(devPtr, retire_device(devPtr));
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  if (devPtr == nullptr) return cudaSuccess;
  const auto lock = lock_runtime();
  enqueue(hStream, [devPtr, bytes = retire_device(devPtr)] { recycle_device(devPtr, bytes); });
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* ptr) {
  if (ptr == nullptr) return cudaSuccess;
  const auto lock = lock_runtime();
  ++device().counters.frees;
  finish_all_streams();
  free_pinned(ptr);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, std::size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (count == 0) return cudaSuccess;
  const auto lock = lock_runtime();
  const Space from = space_of(src, count);
  const cudaMemcpyKind actual = direction(space_of(dst, count), from);
  if (kind != cudaMemcpyDefault && kind != actual) {
    fail("the direction of a copy does not match its pointers");
  }
  if (AddressRange::of(dst, count).contains(src) || AddressRange::of(src, count).contains(dst)) {
    fail("the source and destination of a copy overlap");
  }
  count_copy(actual, count);
  if (actual == cudaMemcpyHostToHost) {
    finish_stream(stream);
    std::memcpy(dst, src, count);
  } else if (from == Space::pageable) {
    const auto* const bytes = static_cast<const std::byte*>(src);
    enqueue(stream, [dst, staged = std::vector(bytes, bytes + count)] {
      std::memcpy(dst, staged.data(), staged.size());
    });
  } else {
    enqueue(stream, [=] { std::memcpy(dst, src, count); });
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* dst, const void* src, std::size_t count, cudaMemcpyKind kind) {
  if (count == 0) return cudaSuccess;
  const auto lock = lock_runtime();
  const Space from = space_of(src, count);
  const bool to_device = space_of(dst, count) == Space::device;
  if (to_device && from == Space::device) return cudaMemcpyAsync(dst, src, count, kind, nullptr);
  ++device().counters.synchronisations;
  // An upload of pageable memory returns once it is staged, which may be before it has arrived.
  const bool staged = to_device && from == Space::pageable;
  if (staged) finish_stream(nullptr);
  const cudaError_t status = cudaMemcpyAsync(dst, src, count, kind, nullptr);
  if (!staged) finish_stream(nullptr);
  return status;
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, std::size_t count, cudaStream_t stream) {
  if (count == 0) return cudaSuccess;
  const auto lock = lock_runtime();
  if (space_of(devPtr, count) == Space::pageable) fail("cudaMemset of pageable host memory");
  enqueue(stream, [=] { std::memset(devPtr, value, count); });
  return cudaSuccess;
}

cudaError_t cudaMemset(void* devPtr, int value, std::size_t count) {
  return cudaMemsetAsync(devPtr, value, count, nullptr);
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const auto lock = lock_runtime();
  *total = device().capacity;
  *free = *total - std::min(*total, device().counters.live_device_bytes);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  const auto lock = lock_runtime();
  *attributes = {};
  const Space space = space_of(ptr, 0);
  if (space == Space::pageable) {
    attributes->type = cudaMemoryTypeUnregistered;
    attributes->device = cudaInvalidDeviceId;
  } else {
    attributes->type = space == Space::device ? cudaMemoryTypeDevice : cudaMemoryTypeHost;
    attributes->devicePointer = const_cast<void*>(ptr);
  }
  if (space != Space::device) attributes->hostPointer = const_cast<void*>(ptr);
  return cudaSuccess;
}
