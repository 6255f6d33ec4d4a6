#include "block.hpp"

#include <array>
#include <cstdio>
#include <cstring>

#include "device.hpp"
#include "emulator/simt.hpp"
#include "sanitizer.hpp"
#include "scheduler.hpp"
#include "warp.hpp"

namespace cumetrics::emulator {
namespace {

struct Barrier {
  std::array<int, max_block_threads> waiters{};
  int waiting = 0;
  int votes = 0;
  int last_result = 0;
  const char* file = nullptr;
  int line = 0;
  /// A thread can reach the next barrier before another has left this one. With a single tag, the
  /// slow thread would acquire the fast one's later accesses and hide their races.
  std::array<char, 2> tags{};
  int phase = 0;
};

struct ThreadExit {};

Barrier barrier;
int live_threads = 0;
char block_start_tag;
char block_end_tag;
void (*kernel)(const void*) = nullptr;
const void* kernel_arguments = nullptr;

void open_barrier_if_complete() {
  if (barrier.waiting == 0 || barrier.waiting < live_threads) return;
  for (int i = 0; i < barrier.waiting; ++i) wake(barrier.waiters[i]);
  barrier.last_result = barrier.votes;
  barrier.waiting = 0;
  barrier.votes = 0;
  barrier.phase ^= 1;
}

void run_thread() {
  sanitizer::acquire(&block_start_tag);
  try {
    kernel(kernel_arguments);
  } catch (const ThreadExit&) {  // NOLINT(bugprone-empty-catch)
    // Unwinding, unlike a jump, leaves the sanitizers' records of the stack right.
  }
  // A thread that has returned counts as having reached every later barrier.
  sanitizer::release(&barrier.tags[barrier.phase]);
  sanitizer::release(&block_end_tag);
  --live_threads;
  leave_warp();
  open_barrier_if_complete();
}

bool is_barrier_site(const char* file, int line) {
  return line == barrier.line && (file == barrier.file || std::strcmp(file, barrier.file) == 0);
}

}  // namespace

void run_block(void (*invoke)(const void*), const void* arguments) {
  kernel = invoke;
  kernel_arguments = arguments;
  live_threads = static_cast<int>(blockDim.x * blockDim.y * blockDim.z);
  reset_warps(live_threads);
  sanitizer::release(&block_start_tag);
  run_threads(live_threads, run_thread);
  sanitizer::acquire(&block_end_tag);
}

void exit_thread() { throw ThreadExit(); }

int block_barrier(bool vote, const char* file, int line) {
  if (barrier.waiting != 0 && !is_barrier_site(file, line)) {
    // A std::string could run an instrumented copy of its code, on memory that kernels may not use.
    std::array<char, 1024> reason{};
    std::snprintf(reason.data(), reason.size(),
                  "threads wait at different barriers: %s:%d and %s:%d", barrier.file, barrier.line,
                  file, line);
    fail(reason.data());
  }
  barrier.file = file;
  barrier.line = line;
  barrier.votes += vote ? 1 : 0;
  barrier.waiters[barrier.waiting++] = current_thread();
  char* const tag = &barrier.tags[barrier.phase];
  sanitizer::release(tag);
  open_barrier_if_complete();
  suspend();
  sanitizer::acquire(tag);
  return barrier.last_result;
}

}  // namespace cumetrics::emulator
