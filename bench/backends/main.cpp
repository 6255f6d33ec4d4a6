// Times each workload on the reference and each backend, as WORKLOAD/IMPLEMENTATION/ROWS. The
// `answer` column should be the same for every implementation.

#include <benchmark/benchmark.h>
#include <cumetrics/cumetrics.hpp>

#include <cstdint>
#include <map>
#include <string>

#include "sample.hpp"
#include "workloads.hpp"

namespace cumetrics::bench {
namespace {

const Sample& sample_for(const benchmark::State& state) {
  static std::map<std::int64_t, Sample> samples;
  return samples.try_emplace(state.range(0), state.range(0)).first->second;
}

void measure(benchmark::State& state, const Call& call) {
  double answer = 0;
  while (state.KeepRunning()) answer = call();
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.SetLabel("answer " + std::to_string(answer));
}

template <class Function>
void add(const std::string& name, const Workload& workload, bool with_large,
         const Function& function) {
  auto* entry = benchmark::RegisterBenchmark((workload.name + "/" + name).c_str(), function);
  entry->UseRealTime()->Unit(benchmark::kMicrosecond)->Arg(small_rows);
  if (with_large) entry->Arg(workload.large_rows);
}

void add_reference(const Workload& workload) {
  add("reference", workload, workload.large_reference, [workload](benchmark::State& state) {
    measure(state, workload.prepare_reference(sample_for(state)));
  });
}

void add_backend(const std::string& name, const Workload& workload, Backend backend,
                 bool on_device) {
  add(name, workload, true, [=](benchmark::State& state) {
    Context context({.backend = backend});
    const Inputs inputs(sample_for(state), on_device);
    const Call call = [&] { return workload.library(context, inputs); };
    call();  // The context allocates its scratch.
    measure(state, call);
  });
}

void add_all() {
  const SystemInfo system = system_info();
  benchmark::AddCustomContext("instruction set", system.instruction_set);
  benchmark::AddCustomContext("GPU", system.gpu.empty() ? system.gpu_problem : system.gpu);
  for (const Workload& workload : workloads()) {
    add_reference(workload);
    add_backend("cpu", workload, Backend::cpu, false);
    if (system.gpu.empty()) continue;
    add_backend("cuda_resident", workload, Backend::cuda, true);
    add_backend("cuda_upload", workload, Backend::cuda, false);
  }
}

}  // namespace
}  // namespace cumetrics::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  cumetrics::bench::add_all();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
