#include "host/core/engine.hpp"

#include <cumetrics/error.hpp>

#include <string>
#include <utility>

namespace cumetrics {

Engine::Engine(ContextOptions options) : options_(std::move(options)) {
  if (options_.threads < 0) {
    throw InputError("threads is " + std::to_string(options_.threads) + "; it cannot be negative");
  }
  if (options_.backend == Backend::cuda) cuda(kernels::current_cuda_device());
}

int Engine::device_for(int device) const {
  if (options_.backend == Backend::cpu) return host;
  const bool uploads = options_.backend == Backend::cuda && device == host;
  return uploads ? kernels::current_cuda_device() : device;
}

kernels::Executor& Engine::executor_for(int device) {
  device = device_for(device);
  if (device == host) return cpu();
  return cuda(device);
}

kernels::HostExecutor& Engine::cpu() {
  if (!cpu_) cpu_ = kernels::make_cpu_executor(options_.threads, tuning);
  return *cpu_;
}

kernels::DeviceExecutor& Engine::cuda(int device) {
  if (!gpus_.contains(device)) {
    gpus_.emplace(device, kernels::make_cuda_executor(device, options_.stream, tuning));
  }
  return *gpus_.at(device);
}

void Engine::use_stream(CUstream_st* stream) {
  if (stream == options_.stream) return;
  for (const auto& [device, executor] : gpus_) {
    const auto on_device = executor->enter();
    executor->use_stream(stream);
  }
  options_.stream = stream;
}

kernels::Column Engine::place(kernels::Executor& executor, const ArrayView& view) {
  if (view.device != host && executor.backend() == Backend::cpu) {
    const auto on_device = cuda(view.device).enter();
    return cuda(view.device).to_host(view);
  }
  return executor.place(view);
}

void Engine::trim(std::size_t bytes) {
  if (cpu_) cpu_->trim(bytes);
  for (const auto& [device, executor] : gpus_) executor->trim(bytes);
}

Context::Context(ContextOptions options) : engine_(std::make_unique<Engine>(std::move(options))) {}
Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

void Context::release_memory() { engine_->trim(0); }

std::string_view name_of(Backend backend) {
  if (backend == Backend::automatic) return "auto";
  return backend == Backend::cpu ? "cpu" : "cuda";
}

SystemInfo system_info() {
  SystemInfo info;
  info.version = CUMETRICS_VERSION;
  kernels::describe_cpu(info);
  kernels::describe_cuda(info);
  return info;
}

}  // namespace cumetrics
