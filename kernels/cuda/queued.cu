// Work that the host does not wait for: small uploads, and statistics that add up on the device.

#include <algorithm>

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/executor.hpp"

namespace cumetrics::kernels::gpu {
namespace {

/// A launch's parameters are limited to 4 KiB in all.
struct Parcel {
  static constexpr std::size_t capacity = 4000;

  std::byte bytes[capacity];
  int size;
};

__global__ void __launch_bounds__(block_threads)
    unpack(const __grid_constant__ Parcel parcel, std::byte* to) {
  for (int i = static_cast<int>(threadIdx.x); i < parcel.size; i += block_threads)
    to[i] = parcel.bytes[i];
}

template <class T>
__global__ void __launch_bounds__(block_threads, 1)
    add_values(T* totals, const T* more, std::int64_t count) {
  for (std::int64_t i = grid_index(); i < count; i += grid_size()) {
    if constexpr (std::is_arithmetic_v<T>) {
      totals[i] += more[i];
    } else {
      totals[i] = merge(totals[i], more[i]);
    }
  }
}

}  // namespace

void Device::send(void* to, std::span<const std::byte> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += Parcel::capacity) {
    Parcel parcel{{}, static_cast<int>(std::min(Parcel::capacity, bytes.size() - at))};
    std::copy_n(&bytes[at], parcel.size, parcel.bytes);
    launch(*this, unpack, 1, parcel, static_cast<std::byte*>(to) + at);
  }
}

void CudaExecutor::add(const Queued& totals, const Queued& more) {
  std::visit(
      [&](const auto& values) {
        using Values = std::remove_cvref_t<decltype(values)>;
        launch(device, add_values<typename Values::element_type>,
               device.blocks_for(divide_up(totals.count, block_threads)), values.get(),
               std::get<Values>(more.values).get(), totals.count);
      },
      totals.values);
}

}  // namespace cumetrics::kernels::gpu
