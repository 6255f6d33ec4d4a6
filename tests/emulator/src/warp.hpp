/// Tracks which lanes the warp operations of emulator/simt.hpp must wait for.
#pragma once

namespace cumetrics::emulator {

void reset_warps(int block_threads);

/// Stops the running thread's warp from waiting for it.
void leave_warp();

}  // namespace cumetrics::emulator
