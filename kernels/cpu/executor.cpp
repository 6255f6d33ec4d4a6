#include "kernels/cpu/executor.hpp"

#include <hwy/targets.h>

#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels {

std::unique_ptr<HostExecutor> make_cpu_executor(int threads, const Tuning& tuning) {
  return std::make_unique<cpu::CpuExecutor>(threads, tuning);
}

void describe_cpu(SystemInfo& info) {
  const std::int64_t target = cpu::chosen_target();
  info.instruction_set = target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
  info.threads = cpu::available_threads();
}

}  // namespace cumetrics::kernels
