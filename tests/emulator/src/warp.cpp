#include "warp.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "device.hpp"
#include "emulator/simt.hpp"
#include "sanitizer.hpp"
#include "scheduler.hpp"

namespace cumetrics::emulator {
namespace {

enum class Operation : std::uint8_t { barrier, shuffle, ballot, match };

/// What a waiting lane asked for. The last lane to arrive answers for the whole group.
struct Request {
  Operation operation = Operation::barrier;
  unsigned mask = 0;
  std::uint64_t value = 0;
  int source = 0;
  const void* input = nullptr;
  void* output = nullptr;
  std::size_t size = 0;
  unsigned answer = 0;
};

struct Warp {
  unsigned live = 0;
  unsigned waiting = 0;
  std::array<Request, warpSize> requests;
};

std::array<Warp, max_block_threads / warpSize> warps;

bool has_lane(unsigned lanes, int lane) { return (lanes >> lane & 1U) != 0; }

template <class Visit>
void for_each_lane(unsigned lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

unsigned lanes_holding(const Warp& warp, unsigned group, std::uint64_t value) {
  unsigned lanes = 0;
  for_each_lane(group, [&](int lane) {
    lanes |= static_cast<unsigned>(warp.requests[lane].value == value) << lane;
  });
  return lanes;
}

void deliver(const Warp& warp, unsigned group, const Request& request) {
  if (!has_lane(group, request.source)) {
    std::memset(request.output, garbage_byte, request.size);
    return;
  }
  const Request& source = warp.requests[request.source];
  if (source.size != request.size) fail("the lanes of a shuffle pass values of different sizes");
  // A constant size is copied inline, without the sanitizer's interception.
  if (request.size == 4) {
    std::memcpy(request.output, source.input, 4);
  } else if (request.size == 8) {
    std::memcpy(request.output, source.input, 8);
  } else {
    std::memcpy(request.output, source.input, request.size);
  }
}

void answer(Warp& warp, unsigned group, Operation operation) {
  auto& requests = warp.requests;
  switch (operation) {
    case Operation::barrier:
      for_each_lane(group, [&](int lane) { sanitizer::acquire(&requests[lane].value); });
      for_each_lane(group, [&](int lane) { sanitizer::release(&requests[lane].answer); });
      break;
    case Operation::shuffle:
      for_each_lane(group, [&](int lane) { deliver(warp, group, requests[lane]); });
      break;
    case Operation::ballot: {
      const unsigned votes = lanes_holding(warp, group, 1);
      for_each_lane(group, [&](int lane) { requests[lane].answer = votes; });
      break;
    }
    case Operation::match:
      while (group != 0) {
        const unsigned peers = lanes_holding(warp, group, requests[std::countr_zero(group)].value);
        for_each_lane(peers, [&](int lane) { requests[lane].answer = peers; });
        group &= ~peers;
      }
      break;
  }
}

/// Completes the operation that `waiter` is in, if all of its lanes have joined it.
void try_complete(Warp& warp, int waiter) {
  const Request& request = warp.requests[waiter];
  const unsigned group = request.mask & warp.live;
  if ((warp.waiting & group) != group) return;
  bool same = true;
  for_each_lane(group, [&](int lane) {
    const Request& other = warp.requests[lane];
    same = same && other.mask == request.mask && other.operation == request.operation;
  });
  if (!same) return;
  answer(warp, group, request.operation);
  warp.waiting &= ~group;
  const int first_thread = current_thread() / warpSize * warpSize;
  for_each_lane(group, [&](int lane) { wake(first_thread + lane); });
}

unsigned join(const Request& request) {
  const int self = lane();
  if (!has_lane(request.mask, self)) fail("a lane is not in the mask of its own warp operation");
  Warp& warp = warps[current_thread() / warpSize];
  Request& posted = warp.requests[self];
  posted = request;
  warp.waiting |= 1U << self;
  const bool orders_memory = request.operation == Operation::barrier;
  if (orders_memory) sanitizer::release(&posted.value);
  try_complete(warp, self);
  suspend();
  if (orders_memory) sanitizer::acquire(&posted.answer);
  return posted.answer;
}

}  // namespace

void reset_warps(int block_threads) {
  for (int first = 0; first < block_threads; first += warpSize) {
    warps[first / warpSize].live = ~0U >> (warpSize - std::min(warpSize, block_threads - first));
  }
}

void leave_warp() {
  Warp& warp = warps[current_thread() / warpSize];
  warp.live &= ~(1U << lane());
  for_each_lane(warp.waiting, [&](int waiter) {
    if (has_lane(warp.waiting, waiter)) try_complete(warp, waiter);
  });
}

void warp_barrier(unsigned mask) { join({.operation = Operation::barrier, .mask = mask}); }

void warp_shuffle(unsigned mask, int source, const void* input, void* output, std::size_t size) {
  join({.operation = Operation::shuffle,
        .mask = mask,
        .source = source,
        .input = input,
        .output = output,
        .size = size});
}

unsigned warp_ballot(unsigned mask, bool vote) {
  return join({.operation = Operation::ballot, .mask = mask, .value = vote ? 1U : 0U});
}

unsigned warp_match(unsigned mask, std::uint64_t value) {
  return join({.operation = Operation::match, .mask = mask, .value = value});
}

}  // namespace cumetrics::emulator
