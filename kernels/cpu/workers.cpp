#include "kernels/cpu/workers.hpp"

#include <functional>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace cumetrics::kernels::cpu {

struct Workers::Arena {
  tbb::task_arena tasks;
};

int available_threads() { return tbb::info::default_concurrency(); }

// oneTBB prints a warning when it is asked for more threads than there are cores.
Workers::Workers(int threads, const Tuning& sizes)
    : tuning(sizes),
      threads_(threads > 0 ? smaller(threads, available_threads()) : available_threads()),
      arena_(new Arena{tbb::task_arena(threads_)}) {}

Workers::~Workers() = default;

void Workers::for_each(std::int64_t tasks, const std::function<void(std::int64_t)>& body) {
  if (tasks <= 1 || threads_ == 1) {
    for (std::int64_t task = 0; task < tasks; ++task) body(task);
    return;
  }
  arena_->tasks.execute([&] { tbb::parallel_for(std::int64_t{0}, tasks, body); });
}

}  // namespace cumetrics::kernels::cpu
