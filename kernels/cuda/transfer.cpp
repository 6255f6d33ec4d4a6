#include "kernels/cuda/transfer.hpp"

#include <cstdlib>
#include <cstring>

namespace cumetrics::kernels::gpu {
namespace {

/// A matrix as runs of elements along its shorter stride.
struct Runs {
  const std::byte* data;
  std::int64_t size;
  std::int64_t length;
  std::int64_t step;
  std::int64_t run_step;

  /// Packs `count` elements, from element `first` of all the runs end to end.
  void pack(std::int64_t first, std::int64_t count, std::byte* out) const {
    while (count > 0) {
      const std::int64_t offset = first % length;
      const std::int64_t piece = smaller(count, length - offset);
      const std::byte* in = data + first / length * run_step + offset * step;
      if (step == size) {
        std::memcpy(out, in, piece * size);
      } else {
        for (std::int64_t i = 0; i < piece; ++i) std::memcpy(out + i * size, in + i * step, size);
      }
      first += piece;
      count -= piece;
      out += piece * size;
    }
  }
};

}  // namespace

Uploader::Stage& Uploader::next_free_stage() {
  Stage& stage = stages_[turn_++ % stages_.size()];
  if (stage.sent) {
    check(cudaEventSynchronize(stage.sent.get()), "uploading");
    return stage;
  }
  void* bytes = nullptr;
  check(cudaMallocHost(&bytes, device_.tuning.staging_bytes), "pinning host memory");
  stage.bytes.reset(bytes);
  stage.sent = make_event();
  return stage;
}

Column Uploader::upload(const ArrayView& view) {
  const std::int64_t size = size_of(view.dtype);
  const std::int64_t elements = view.rows * view.columns;
  const Buffer<std::byte> copy = device_.pool.take<std::byte>(elements * size);
  const bool by_row = view.columns > 1 && std::abs(view.column_stride) < std::abs(view.stride);
  Runs runs{static_cast<const std::byte*>(view.data), size, by_row ? view.columns : view.rows,
            by_row ? view.column_stride : view.stride, by_row ? view.stride : view.column_stride};
  if (runs.run_step == runs.length * runs.step) runs.length = elements;

  const std::int64_t capacity = device_.tuning.staging_bytes / size;
  for (std::int64_t first = 0; first < elements; first += capacity) {
    const std::int64_t count = smaller(capacity, elements - first);
    Stage& stage = next_free_stage();
    runs.pack(first, count, static_cast<std::byte*>(stage.bytes.get()));
    device_.copy(copy.get() + first * size, stage.bytes.get(), count * size,
                 cudaMemcpyHostToDevice);
    check(cudaEventRecord(stage.sent.get(), device_.stream), "uploading");
  }

  ArrayView dense(copy.get(), view.dtype, view.rows, device_.ordinal);
  dense.columns = view.columns;
  dense.stride = by_row ? view.columns * size : size;
  dense.column_stride = by_row ? size : view.rows * size;
  return {dense, copy};
}

Column download(Device& device, const ArrayView& view) {
  ArrayView copy = view;
  copy.device = host;
  if (view.rows == 0) return {copy};
  const std::int64_t down = (view.rows - 1) * view.stride;
  const std::int64_t across = (view.columns - 1) * view.column_stride;
  const std::int64_t lowest = smaller<std::int64_t>(0, down) + smaller<std::int64_t>(0, across);
  const std::int64_t bytes = std::abs(down) + std::abs(across) + size_of(view.dtype);
  const Buffer<double> memory = allocate_result(divide_up(bytes, sizeof(double)));
  device.copy(memory.get(), static_cast<const std::byte*>(view.data) + lowest, bytes,
              cudaMemcpyDeviceToHost);
  device.synchronize();
  copy.data = reinterpret_cast<const std::byte*>(memory.get()) - lowest;
  return {copy, memory};
}

}  // namespace cumetrics::kernels::gpu
