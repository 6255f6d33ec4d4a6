#pragma once

#include "host/core/streaming/recipe.hpp"
#include "host/core/streaming/sheet.hpp"

namespace cumetrics::core {

/// How to code the labels of a batch that has been checked.
Sheet::Reception reception_for(const Recipe& recipe, const Outline& outline, DType labels);

/// Checks batches on a GPU as they are copied, and keeps what it finds there.
class Screen {
 public:
  /// The device is current.
  Screen(kernels::DeviceExecutor& executor, const Recipe& recipe, const Outline& outline);

  void attach(kernels::Intake& intake, std::int64_t batch) const;

  /// Waits for the device. Throws `InputError` for the earliest batch with a bad value, and
  /// otherwise returns any negative label.
  [[nodiscard]] std::optional<Number> verdict(const Outline& outline, int device) const;

 private:
  kernels::DeviceExecutor& executor_;
  const Recipe& recipe_;
  kernels::Buffer<std::byte> findings_;
  kernels::Column classes_;
};

}  // namespace cumetrics::core
