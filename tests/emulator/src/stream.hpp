/// Queued work runs as late as CUDA allows: only when the host waits for it, or for something that
/// is ordered after it. A missing wait therefore always shows.
#pragma once

#include <driver_types.h>

#include <functional>

namespace cumetrics::emulator {

void enqueue(cudaStream_t stream, std::function<void()> work);

void finish_stream(cudaStream_t stream);
void finish_all_streams();

}  // namespace cumetrics::emulator
