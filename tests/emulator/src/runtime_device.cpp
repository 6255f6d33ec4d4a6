/// The runtime's device queries. There is one device: a small card of compute capability 9.0.
#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdio>
#include <string>

#include "device.hpp"
#include "emulator/simt.hpp"

using namespace cumetrics::emulator;

namespace {

constexpr int multiprocessors = 4;
constexpr int blocks_per_multiprocessor = 2;

cudaError_t check_ordinal(int ordinal) {
  return ordinal == 0 ? cudaSuccess : set_last_error(cudaErrorInvalidDevice);
}

int attribute(cudaDeviceAttr name) {
  switch (name) {
    case cudaDevAttrComputeCapabilityMajor:
      return 9;
    case cudaDevAttrComputeCapabilityMinor:
      return 0;
    case cudaDevAttrMultiProcessorCount:
      return multiprocessors;
    case cudaDevAttrWarpSize:
      return warpSize;
    case cudaDevAttrMaxThreadsPerBlock:
    case cudaDevAttrMaxThreadsPerMultiProcessor:
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
      return max_block_threads;
    case cudaDevAttrMaxBlockDimZ:
      return max_block_depth;
    case cudaDevAttrMaxGridDimX:
      return max_grid_width;
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ:
      return max_grid_height;
    case cudaDevAttrMaxSharedMemoryPerBlock:
      return default_shared_bytes;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return opt_in_shared_bytes;
    case cudaDevAttrL2CacheSize:
      return 4 << 20;
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrMemoryPoolsSupported:
      return 1;
    default:
      fail("device attribute " + std::to_string(name) + " is not emulated");
  }
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return check_ordinal(device); }

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  *value = attribute(attr);
  return check_ordinal(device);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  *prop = {};
  std::snprintf(prop->name, sizeof prop->name, "emulated GPU");
  prop->major = attribute(cudaDevAttrComputeCapabilityMajor);
  prop->minor = attribute(cudaDevAttrComputeCapabilityMinor);
  prop->multiProcessorCount = multiprocessors;
  prop->warpSize = warpSize;
  prop->maxThreadsPerBlock = max_block_threads;
  prop->maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  prop->maxThreadsDim[0] = prop->maxThreadsDim[1] = max_block_threads;
  prop->maxThreadsDim[2] = max_block_depth;
  prop->maxGridSize[0] = max_grid_width;
  prop->maxGridSize[1] = prop->maxGridSize[2] = max_grid_height;
  prop->sharedMemPerBlock = default_shared_bytes;
  prop->sharedMemPerBlockOptin = prop->sharedMemPerMultiprocessor = opt_in_shared_bytes;
  prop->l2CacheSize = attribute(cudaDevAttrL2CacheSize);
  prop->unifiedAddressing = attribute(cudaDevAttrUnifiedAddressing);
  prop->memoryPoolsSupported = attribute(cudaDevAttrMemoryPoolsSupported);
  std::size_t free_bytes = 0;
  cudaMemGetInfo(&free_bytes, &prop->totalGlobalMem);
  return check_ordinal(device);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* /*func*/,
                                                          int /*blockSize*/,
                                                          std::size_t /*dynamicSMemSize*/) {
  *numBlocks = blocks_per_multiprocessor;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   std::size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize, dynamicSMemSize);
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  *runtimeVersion = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  return cudaRuntimeGetVersion(driverVersion);
}
