/// Runs the threads of one block, one at a time. A thread runs until it waits or returns; then the
/// ready thread that the schedule ranks first takes over.
#pragma once

namespace cumetrics::emulator {

/// Calls `body` once on each of `threads` threads, with `threadIdx` set from `blockDim`. Ends the
/// process if some are left waiting for each other.
void run_threads(int threads, void (*body)());

/// The running thread's position in its block.
int current_thread();

/// Lets a suspended thread run again. The running thread may wake itself ahead of suspending.
void wake(int thread);

/// Stops the running thread until it is woken.
void suspend();

}  // namespace cumetrics::emulator
