#pragma once

#include <cstddef>
#include <cstdint>

// A program that links heap.cpp sees every allocation that the library makes on the host: by
// `operator new`, `aligned_alloc` and `realloc`. It must allocate on one thread only.
namespace cumetrics::testing::heap {

/// Lets `successes` allocations through, and fails all later ones.
void plan_failure(std::size_t successes);
/// Returns whether any allocation failed.
bool clear_failure();

/// Allocations of more than this fail too, without being attempted.
void set_limit(std::size_t bytes);

std::int64_t live_blocks();

}  // namespace cumetrics::testing::heap
