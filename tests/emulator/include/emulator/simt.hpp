/// The points at which an emulated thread meets the others. The intrinsics are built on these.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;
inline constexpr int warpSize = 32;

namespace cumetrics::emulator {

/// Reports a misuse of CUDA, with a stack trace, and ends the process.
[[noreturn]] void fail(std::string_view reason);

/// Ends the calling thread as if its kernel had returned.
[[noreturn]] void exit_thread();

int lane();

/// Waits for every thread of the block that has not returned, all of which must come from the same
/// line of source. Returns how many of them voted true.
int block_barrier(bool vote, const char* file, int line);

/// Lets every other thread that can run do so first.
void yield();

/// Yields under the schedules that interleave threads finely.
void maybe_yield();

// Each of these waits for the lanes of `mask` that have not returned.

/// Orders the lanes' memory accesses. The other warp operations do not.
void warp_barrier(unsigned mask);
/// Fills `output` from the `input` of lane `source`, or with garbage if that lane takes no part.
void warp_shuffle(unsigned mask, int source, const void* input, void* output, std::size_t size);
/// The lanes that voted true.
unsigned warp_ballot(unsigned mask, bool vote);
/// The lanes that hold the same value as this one.
unsigned warp_match(unsigned mask, std::uint64_t value);

}  // namespace cumetrics::emulator
