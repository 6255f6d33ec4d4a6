#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace cumetrics {

/// Bytes in host memory, and what keeps them alive.
struct Message {
  std::span<const std::byte> bytes;
  std::shared_ptr<const void> owner;
};

/// Connects the processes that compute one report together, over MPI or the like. Every rank makes
/// the same calls in the same order, from the thread that called `compute`.
class Communicator {
 public:
  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  /// From 0. The rows of lower ranks come first.
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Returns every rank's message, in order. Their lengths differ, and may be zero.
  virtual std::vector<Message> all_gather(Message own) = 0;
  /// Sends one message to each rank, this one too, and returns one from each.
  virtual std::vector<Message> all_to_all(std::vector<Message> to_each) = 0;
};

}  // namespace cumetrics
