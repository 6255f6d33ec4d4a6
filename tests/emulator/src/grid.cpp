/// Validates a launch, and runs its blocks one after another.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <map>
#include <numeric>
#include <vector>

#include "block.hpp"
#include "device.hpp"
#include "emulator/launch.hpp"
#include "emulator/simt.hpp"
#include "memory.hpp"
#include "sanitizer.hpp"
#include "stream.hpp"

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace cumetrics::emulator {
namespace {

constexpr std::size_t red_zone_bytes = 1024;

alignas(16) std::array<std::byte, opt_in_shared_bytes + 2 * red_zone_bytes> shared_memory;
alignas(closure_alignment) std::array<std::byte, max_closure_bytes> parameter_memory;

/// The kernels whose limit on dynamic shared memory has been set.
struct SharedLimits : std::map<const void*, int> {};

int shared_limit(const void* kernel) {
  const auto& limits = immortal<SharedLimits>();
  const auto found = limits.find(kernel);
  return found == limits.end() ? default_shared_bytes : found->second;
}

bool fits(dim3 shape, unsigned width, unsigned height, unsigned depth) {
  return std::min({shape.x, shape.y, shape.z}) > 0 && shape.x <= width && shape.y <= height &&
         shape.z <= depth;
}

std::size_t volume(dim3 shape) { return std::size_t{shape.x} * shape.y * shape.z; }

std::vector<std::size_t> block_order(const LaunchConfig& config) {
  std::vector<std::size_t> order(volume(config.grid));
  std::iota(order.begin(), order.end(), std::size_t{0});
  if (config.origin == Origin::cub) return order;
  if (device().schedule == 1) std::reverse(order.begin(), order.end());
  if (device().schedule > 1) std::shuffle(order.begin(), order.end(), device().shuffler);
  return order;
}

void run_grid(const LaunchConfig& config, void (*invoke)(const void*),
              const std::vector<std::byte>& arguments) {
  std::copy(arguments.begin(), arguments.end(), parameter_memory.begin());
  sanitizer::forbid(shared_memory.data(), shared_memory.size());
  sanitizer::allow(dynamic_shared(), config.shared_bytes);
  gridDim = config.grid;
  blockDim = config.block;
  const bool checked = config.origin == Origin::project;
  for (const std::size_t block : block_order(config)) {
    const std::size_t row = block / gridDim.x;
    blockIdx = {static_cast<unsigned>(block % gridDim.x), static_cast<unsigned>(row % gridDim.y),
                static_cast<unsigned>(row / gridDim.y)};
    std::memset(dynamic_shared(), garbage_byte, config.shared_bytes);
    if (checked) sanitizer::begin_checked_block();
    run_block(invoke, parameter_memory.data());
    if (checked) sanitizer::end_checked_block();
  }
}

}  // namespace

void* dynamic_shared() { return shared_memory.data() + red_zone_bytes; }

void check_kernel_argument(const void* pointer) {
  const auto lock = lock_runtime();
  if (pointer != nullptr && space_of(pointer, 0) == Space::pageable) {
    fail("a kernel argument points to pageable host memory");
  }
}

cudaError_t enqueue_kernel(const LaunchConfig& config, const Closure& closure) {
  const auto lock = lock_runtime();
  if (!fits(config.grid, max_grid_width, max_grid_height, max_grid_height) ||
      !fits(config.block, max_block_threads, max_block_threads, max_block_depth) ||
      volume(config.block) > max_block_threads) {
    return set_last_error(cudaErrorInvalidConfiguration);
  }
  if (config.shared_bytes > static_cast<std::size_t>(shared_limit(closure.kernel))) {
    return set_last_error(cudaErrorInvalidValue);
  }
  if (fails_now(Fallible::launch)) return set_last_error(cudaErrorLaunchOutOfResources);
  ++device().counters.launches;
  const auto* const bytes = static_cast<const std::byte*>(closure.bytes);
  enqueue(config.stream,
          [config, invoke = closure.invoke, arguments = std::vector(bytes, bytes + closure.size)] {
            run_grid(config, invoke, arguments);
          });
  return cudaSuccess;
}

}  // namespace cumetrics::emulator

using namespace cumetrics::emulator;

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  const auto lock = lock_runtime();
  if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (value < 0 || value > opt_in_shared_bytes) return set_last_error(cudaErrorInvalidValue);
  immortal<SharedLimits>()[func] = value;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  const auto lock = lock_runtime();
  *attr = {};
  attr->ptxVersion = 90;
  attr->binaryVersion = 90;
  attr->maxThreadsPerBlock = max_block_threads;
  attr->maxDynamicSharedSizeBytes = shared_limit(func);
  return cudaSuccess;
}
