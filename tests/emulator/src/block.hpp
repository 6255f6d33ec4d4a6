#pragma once

namespace cumetrics::emulator {

/// Calls `invoke(arguments)` on every thread of the block that `blockIdx` and `blockDim` describe.
void run_block(void (*invoke)(const void*), const void* arguments);

}  // namespace cumetrics::emulator
