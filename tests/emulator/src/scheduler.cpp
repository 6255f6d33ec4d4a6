#include "scheduler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <utility>

#include "device.hpp"
#include "emulator/simt.hpp"
#include "fiber.hpp"

namespace cumetrics::emulator {
namespace {

/// A set of ranks that finds its least member in constant time.
class RankSet {
 public:
  bool empty() const { return occupied_words_ == 0; }

  void insert(unsigned rank) {
    words_[rank / 32] |= 1U << rank % 32;
    occupied_words_ |= 1U << rank / 32;
  }

  int take_least() {
    const int word = std::countr_zero(occupied_words_);
    const int bit = std::countr_zero(words_[word]);
    words_[word] &= words_[word] - 1;
    if (words_[word] == 0) occupied_words_ &= occupied_words_ - 1;
    return word * 32 + bit;
  }

 private:
  std::array<std::uint32_t, max_block_threads / 32> words_{};
  std::uint32_t occupied_words_ = 0;
};

struct Thread {
  Fiber fiber;
  uint3 index{};
  unsigned rank = 0;
};

Thread* threads = nullptr;
Fiber* host = nullptr;
std::array<int, max_block_threads> thread_of_rank;
RankSet ready;
RankSet yielded;
int current = 0;
int unfinished = 0;
bool fine_interleaving = false;
void (*thread_body)() = nullptr;

/// Odd seeds keep each warp together, so that one runs as far ahead of the rest as it can.
void rank_threads(std::span<int> order) {
  Device& state = device();
  std::iota(order.begin(), order.end(), 0);
  fine_interleaving = state.schedule > 1 && state.schedule % 2 == 0;
  if (state.schedule == 1) {
    std::reverse(order.begin(), order.end());
  } else if (fine_interleaving) {
    std::shuffle(order.begin(), order.end(), state.shuffler);
  } else if (state.schedule > 1) {
    const int count = static_cast<int>(order.size());
    std::array<int, max_block_threads / warpSize> warps{};
    std::iota(warps.begin(), warps.end(), 0);
    std::shuffle(warps.begin(), warps.end(), state.shuffler);
    auto next = order.begin();
    for (const int warp : warps) {
      const auto end = next + std::clamp(count - warp * warpSize, 0, warpSize);
      std::iota(next, end, warp * warpSize);
      std::shuffle(next, end, state.shuffler);
      next = end;
    }
  }
}

void switch_from(Fiber& running) {
  if (ready.empty()) std::swap(ready, yielded);
  if (ready.empty()) {
    running.switch_to(*host);
    return;
  }
  current = thread_of_rank[ready.take_least()];
  Thread& next = threads[current];
  threadIdx = next.index;
  if (&next.fiber != &running) running.switch_to(next.fiber);
}

[[noreturn]] void serve_blocks() {
  while (true) {
    thread_body();
    --unfinished;
    suspend();
  }
}

}  // namespace

void run_threads(int count, void (*body)()) {
  threads = immortal<std::array<Thread, max_block_threads>>().data();
  host = &immortal<Fiber>();
  rank_threads(std::span(thread_of_rank).first(count));
  for (int rank = 0; rank < count; ++rank) {
    const unsigned position = thread_of_rank[rank];
    Thread& thread = threads[position];
    if (!thread.fiber.started()) thread.fiber.start(serve_blocks);
    const unsigned row = position / blockDim.x;
    thread.index = {position % blockDim.x, row % blockDim.y, row / blockDim.y};
    thread.rank = rank;
    ready.insert(rank);
  }
  thread_body = body;
  unfinished = count;
  switch_from(*host);
  if (unfinished != 0) {
    fail("deadlock: " + std::to_string(unfinished) +
         " threads wait at a barrier or warp operation that the others never reach");
  }
}

int current_thread() { return current; }
int lane() { return current % warpSize; }
void wake(int thread) { ready.insert(threads[thread].rank); }
void suspend() { switch_from(threads[current].fiber); }

void yield() {
  yielded.insert(threads[current].rank);
  suspend();
}

void maybe_yield() {
  if (fine_interleaving) yield();
}

}  // namespace cumetrics::emulator
