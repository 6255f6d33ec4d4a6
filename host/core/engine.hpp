#pragma once

#include <cumetrics/context.hpp>

#include <map>
#include <memory>

#include "kernels/backend.hpp"

namespace cumetrics {

/// A context's backends, each started when a call first needs it.
class Engine {
 public:
  explicit Engine(ContextOptions options);

  /// The backend for inputs on `device`, which may be `host`.
  kernels::Executor& executor_for(int device);
  /// The backend of a CUDA device, whatever the context computes on.
  kernels::DeviceExecutor& cuda(int device);
  kernels::HostExecutor& cpu();
  /// Where `executor_for` computes: a device, or `host`.
  [[nodiscard]] int device_for(int device) const;

  void use_stream(CUstream_st* stream);

  /// `view` in `executor`'s memory.
  kernels::Column place(kernels::Executor& executor, const ArrayView& view);

  void report_progress(double fraction) const {
    if (options_.progress) options_.progress(fraction);
  }

  /// Frees idle scratch until each backend keeps at most `bytes`.
  void trim(std::size_t bytes);

  kernels::Tuning tuning;

 private:
  ContextOptions options_;
  std::unique_ptr<kernels::HostExecutor> cpu_;
  std::map<int, std::unique_ptr<kernels::DeviceExecutor>> gpus_;
};

}  // namespace cumetrics
