/// CUDA's barriers, shuffles, votes and atomics.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "emulator/simt.hpp"

namespace cumetrics::emulator {

template <class T>
T shuffle(unsigned mask, const T& value, int source) {
  T result = value;
  warp_shuffle(mask, source, &value, &result, sizeof(T));
  return result;
}

/// The first lane of the caller's group of `width` lanes.
inline int first_lane(int width) { return lane() & -width; }

/// Two relaxed accesses make one atomic step, because threads switch only where they ask to. The
/// race detector accepts them among themselves, and reports them against plain accesses.
template <class T, class Update>
T atomic_update(T* address, Update update) {
  maybe_yield();
  T before;
  __atomic_load(address, &before, __ATOMIC_RELAXED);
  T after = update(before);
  __atomic_store(address, &after, __ATOMIC_RELAXED);
  return before;
}

}  // namespace cumetrics::emulator

inline int __syncthreads_count(int vote, const char* file = __builtin_FILE(),
                               int line = __builtin_LINE()) {
  return cumetrics::emulator::block_barrier(vote != 0, file, line);
}
inline int __syncthreads_or(int vote, const char* file = __builtin_FILE(),
                            int line = __builtin_LINE()) {
  return __syncthreads_count(vote, file, line) != 0;
}
inline int __syncthreads_and(int vote, const char* file = __builtin_FILE(),
                             int line = __builtin_LINE()) {
  return __syncthreads_count(vote == 0, file, line) == 0;
}
inline void __syncthreads(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  __syncthreads_count(0, file, line);
}
inline void __syncwarp(unsigned mask = ~0U) { cumetrics::emulator::warp_barrier(mask); }
inline void __threadfence() { cumetrics::emulator::maybe_yield(); }
inline void __threadfence_block() { cumetrics::emulator::maybe_yield(); }
inline void __nanosleep(unsigned) { cumetrics::emulator::yield(); }

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
  using namespace cumetrics::emulator;
  return shuffle(mask, value, first_lane(width) | (source & (width - 1)));
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  using namespace cumetrics::emulator;
  const int source = lane() - static_cast<int>(delta % warpSize);
  return shuffle(mask, value, source >= first_lane(width) ? source : lane());
}
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  using namespace cumetrics::emulator;
  const int source = lane() + static_cast<int>(delta % warpSize);
  return shuffle(mask, value, source < first_lane(width) + width ? source : lane());
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int flipped_bits, int width = warpSize) {
  using namespace cumetrics::emulator;
  const int source = lane() ^ (flipped_bits & (warpSize - 1));
  return shuffle(mask, value, source < first_lane(width) + width ? source : lane());
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  return cumetrics::emulator::warp_ballot(mask, vote != 0);
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote == 0) == 0; }
template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  std::uint64_t bits = 0;
  static_assert(sizeof value <= sizeof bits);
  std::memcpy(&bits, &value, sizeof value);
  return cumetrics::emulator::warp_match(mask, bits);
}

#define CUMETRICS_EMULATE_ATOMIC(name, result)                                             \
  template <class T>                                                                       \
  T name(T* address, std::type_identity_t<T> value) {                                      \
    return cumetrics::emulator::atomic_update(address, [value](T old) { return result; }); \
  }
CUMETRICS_EMULATE_ATOMIC(atomicAdd, old + value)
CUMETRICS_EMULATE_ATOMIC(atomicSub, old - value)
CUMETRICS_EMULATE_ATOMIC(atomicMin, std::min(old, value))
CUMETRICS_EMULATE_ATOMIC(atomicMax, std::max(old, value))
CUMETRICS_EMULATE_ATOMIC(atomicAnd, (old & value))
CUMETRICS_EMULATE_ATOMIC(atomicOr, old | value)
CUMETRICS_EMULATE_ATOMIC(atomicXor, old ^ value)
CUMETRICS_EMULATE_ATOMIC(atomicExch, value)
#undef CUMETRICS_EMULATE_ATOMIC

template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return cumetrics::emulator::atomic_update(address,
                                            [=](T old) { return old == expected ? value : old; });
}
