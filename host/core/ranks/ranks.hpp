#pragma once

#include <cumetrics/communicator.hpp>
#include <exception>

#include "host/core/archive.hpp"

namespace cumetrics::core {

/// The processes that evaluate their rows together. All run the same evaluation and meet wherever
/// it needs statistics. Every meeting starts with each rank's status, so that a rank that has
/// failed can stop the others whatever they were about to exchange.
class Ranks {
 public:
  explicit Ranks(Communicator& communicator);

  /// Every rank's value, in order.
  template <class T>
  std::vector<T> gather(const T& own) {
    std::vector<T> values;
    for (const Message& message : meet(to_bytes(Status::fine, own))) {
      values.push_back(Parser(message.bytes).next<T>());
    }
    return values;
  }

  /// Every rank's values merged element by element, in the ranks' order.
  template <class T>
  std::vector<T> merged(const std::vector<T>& own) {
    std::vector<std::vector<T>> all = gather(own);
    for (std::size_t other = 1; other < all.size(); ++other) {
      if (all[other].size() != own.size()) throw std::logic_error("the ranks are out of step");
      for (std::size_t i = 0; i < own.size(); ++i) {
        if constexpr (std::is_arithmetic_v<T>) {
          all[0][i] += all[other][i];
        } else {
          all[0][i] = merge(all[0][i], all[other][i]);
        }
      }
    }
    return std::move(all[0]);
  }

  /// The distinct values of every rank, ascending.
  std::vector<Number> united(const std::vector<Number>& own);

  /// Sends one message to each rank, and returns one from each.
  std::vector<Message> exchange(std::vector<Bytes> to_each);

  /// Makes the others throw too, unless they already have or cannot be reached.
  void fail(const std::exception& error);

  const int rank;
  const int size;

 private:
  enum class Status : std::uint8_t { fine, bad_input, failed };

  /// Returns what follows each status, or throws the first failure.
  std::vector<Message> meet(Bytes own);

  Communicator& communicator_;
  bool reachable_ = true;
};

/// `values` as they are where there are no ranks.
template <class T>
std::vector<T> merged(Ranks* ranks, std::vector<T> values) {
  return ranks != nullptr ? ranks->merged(values) : std::move(values);
}

}  // namespace cumetrics::core
