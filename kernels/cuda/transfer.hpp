#pragma once

#include <array>
#include <memory>

#include "kernels/cuda/device.hpp"

namespace cumetrics::kernels::gpu {

/// Uploads host arrays through two pinned buffers, filling one while the other is in flight.
class Uploader {
 public:
  explicit Uploader(Device& device) : device_(device) {}

  /// A dense copy on the device. The host array has been read by the time this returns.
  Column upload(const ArrayView& view);

 private:
  struct Stage {
    std::unique_ptr<void, cudaError_t (*)(void*)> bytes{nullptr, cudaFreeHost};
    Event sent;
  };

  Stage& next_free_stage();

  Device& device_;
  std::array<Stage, 2> stages_;
  std::size_t turn_ = 0;
};

/// A host copy of a device array, with the same strides.
Column download(Device& device, const ArrayView& view);

}  // namespace cumetrics::kernels::gpu
