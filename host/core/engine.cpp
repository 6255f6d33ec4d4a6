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

kernels::Executor& Engine::executor_for(int device) {
  if (options_.backend == Backend::cuda && device == host) device = kernels::current_cuda_device();
  if (options_.backend != Backend::cpu && device != host) return cuda(device);
  auto& cpu = executors_[host];
  if (!cpu) cpu = kernels::make_cpu_executor(options_.threads, tuning);
  return *cpu;
}

kernels::Executor& Engine::cuda(int device) {
  auto& executor = executors_[device];
  if (!executor) executor = kernels::make_cuda_executor(device, options_.stream, tuning);
  return *executor;
}

kernels::Column Engine::place(kernels::Executor& executor, const ArrayView& view) {
  if (view.device != host && executor.backend() == Backend::cpu) {
    const auto on_device = cuda(view.device).enter();
    return cuda(view.device).to_host(view);
  }
  return executor.place(view);
}

void Engine::trim(std::size_t bytes) {
  for (const auto& [device, executor] : executors_) {
    if (executor) executor->trim(bytes);
  }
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
