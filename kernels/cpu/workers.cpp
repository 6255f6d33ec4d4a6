#include "kernels/cpu/workers.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <atomic>
#include <functional>
#include <tuple>

#include "kernels/cpu/quota.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// Set in the child of a process that had started oneTBB's threads. They are gone there, perhaps
/// with its locks held, so the child leaves oneTBB alone.
std::atomic<bool> threads_are_gone = false;

void note_threads_started() {
  [[maybe_unused]] static const int once =
      pthread_atfork(nullptr, nullptr, [] { threads_are_gone = true; });
}

}  // namespace

struct Workers::Arena {
  tbb::task_arena tasks;
};

int available_threads() {
  if (threads_are_gone) return 1;
  // oneTBB reads the affinity mask, but Debian's does not read the quota.
  static const std::optional<int> quota = cpu_quota();
  const int cores = tbb::info::default_concurrency();
  return smaller(cores, quota.value_or(cores));
}

// oneTBB prints a warning when it is asked for more threads than there are cores.
Workers::Workers(int threads, const Tuning& sizes)
    : tuning(sizes),
      threads_(threads > 0 ? smaller(threads, available_threads()) : available_threads()),
      arena_(threads_ > 1 ? new Arena{tbb::task_arena(threads_)} : nullptr) {}

Workers::~Workers() {
  if (threads_are_gone) std::ignore = arena_.release();
}

void Workers::for_each(std::int64_t tasks, const std::function<void(std::int64_t)>& body) {
  if (tasks <= 1 || threads_ == 1 || threads_are_gone) {
    for (std::int64_t task = 0; task < tasks; ++task) body(task);
    return;
  }
  note_threads_started();
  arena_->tasks.execute([&] { tbb::parallel_for(std::int64_t{0}, tasks, body); });
}

}  // namespace cumetrics::kernels::cpu
