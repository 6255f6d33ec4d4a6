// Statistics that stay on the device, and add up there.

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/executor.hpp"

namespace cumetrics::kernels::gpu {
namespace {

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
