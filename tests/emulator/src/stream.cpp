#include "stream.hpp"

#include <cuda_runtime_api.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "device.hpp"
#include "emulator/simt.hpp"
#include "memory.hpp"

namespace cumetrics::emulator {
namespace {

/// Numbers all queued work in the order of the calls.
using Ticket = std::uint64_t;

struct Stream {
  /// Whether it takes turns with the legacy default stream.
  bool blocking = true;
  bool destroyed = false;
  /// An empty function only marks a position.
  std::deque<std::pair<Ticket, std::function<void()>>> queue;
};

/// A position in a stream. An event that was never recorded has no stream.
struct Event {
  std::shared_ptr<Stream> stream;
  Ticket ticket = 0;
};

struct Streams {
  Ticket last_ticket = 0;
  std::shared_ptr<Stream> legacy = std::make_shared<Stream>();
  std::map<cudaStream_t, std::shared_ptr<Stream>> created;
  std::map<cudaEvent_t, std::unique_ptr<Event>> events;
};

Streams& streams() { return immortal<Streams>(); }

std::shared_ptr<Stream> find_stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy || handle == cudaStreamPerThread) {
    return streams().legacy;
  }
  const auto found = streams().created.find(handle);
  if (found == streams().created.end() || found->second->destroyed) fail("not a live stream");
  return found->second;
}

Event& find_event(cudaEvent_t handle) {
  const auto found = streams().events.find(handle);
  if (found == streams().events.end()) fail("not a live event");
  return *found->second;
}

void run_through(Stream& stream, Ticket last) {
  while (!stream.queue.empty() && stream.queue.front().first <= last) {
    const auto [ticket, work] = std::move(stream.queue.front());
    stream.queue.pop_front();
    if (&stream == streams().legacy.get()) {
      for (const auto& [handle, other] : streams().created) {
        if (other->blocking) run_through(*other, ticket);
      }
    } else if (stream.blocking) {
      run_through(*streams().legacy, ticket);
    }
    if (work) {
      open_device_memory();
      work();
    }
  }
}

Event mark(cudaStream_t handle) {
  enqueue(handle, nullptr);
  return {find_stream(handle), streams().last_ticket};
}

void finish(const Event& event) {
  if (event.stream) run_through(*event.stream, event.ticket);
  close_device_memory();
}

void forget_finished_streams() {
  std::erase_if(streams().created, [](const auto& entry) {
    return entry.second->destroyed && entry.second->queue.empty();
  });
}

}  // namespace

void enqueue(cudaStream_t stream, std::function<void()> work) {
  find_stream(stream)->queue.emplace_back(++streams().last_ticket, std::move(work));
}

void finish_stream(cudaStream_t stream) { finish(mark(stream)); }

void finish_all_streams() {
  for (const auto& [handle, stream] : streams().created) {
    run_through(*stream, streams().last_ticket);
  }
  finish({streams().legacy, streams().last_ticket});
  forget_finished_streams();
}

}  // namespace cumetrics::emulator

using namespace cumetrics::emulator;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  const auto lock = lock_runtime();
  auto stream = std::make_shared<Stream>();
  stream->blocking = (flags & cudaStreamNonBlocking) == 0;
  *pStream = reinterpret_cast<cudaStream_t>(stream.get());
  streams().created.emplace(*pStream, std::move(stream));
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const auto lock = lock_runtime();
  const auto found = find_stream(stream);
  if (found == streams().legacy) return set_last_error(cudaErrorInvalidResourceHandle);
  found->destroyed = true;
  forget_finished_streams();
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto lock = lock_runtime();
  ++device().counters.synchronisations;
  finish_stream(stream);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const auto lock = lock_runtime();
  ++device().counters.synchronisations;
  finish_all_streams();
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto lock = lock_runtime();
  enqueue(stream, [awaited = find_event(event)] {
    if (awaited.stream) run_through(*awaited.stream, awaited.ticket);
  });
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  const auto lock = lock_runtime();
  auto created = std::make_unique<Event>();
  *event = reinterpret_cast<cudaEvent_t>(created.get());
  streams().events.emplace(*event, std::move(created));
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const auto lock = lock_runtime();
  find_event(event) = mark(stream);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const auto lock = lock_runtime();
  ++device().counters.synchronisations;
  finish(find_event(event));
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const auto lock = lock_runtime();
  const auto& [stream, ticket] = find_event(event);
  const bool pending = stream && !stream->queue.empty() && stream->queue.front().first <= ticket;
  return pending ? cudaErrorNotReady : cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const auto lock = lock_runtime();
  if (streams().events.erase(event) == 0) fail("not a live event");
  return cudaSuccess;
}
