#include "host/core/ranks/ranks.hpp"

#include <algorithm>

namespace cumetrics::core {
namespace {

Message message_of(Bytes bytes) {
  const auto owner = std::make_shared<const Bytes>(std::move(bytes));
  return {*owner, owner};
}

void check_count(const std::vector<Message>& messages, int ranks) {
  if (std::ssize(messages) == ranks) return;
  throw BackendError("the communicator returned " + std::to_string(messages.size()) +
                     " messages for " + std::to_string(ranks) + " ranks");
}

}  // namespace

Ranks::Ranks(Communicator& communicator)
    : rank(communicator.rank()), size(communicator.size()), communicator_(communicator) {
  if (rank < 0 || rank >= size) {
    throw InputError("the communicator's rank is " + std::to_string(rank) + " of " +
                     std::to_string(size));
  }
}

std::vector<Message> Ranks::meet(Bytes own) {
  Message sent = message_of(std::move(own));
  reachable_ = false;
  std::vector<Message> messages = communicator_.all_gather(std::move(sent));
  check_count(messages, size);
  for (int other = 0; other < size; ++other) {
    Parser parser(messages[other].bytes);
    const auto status = parser.next<Status>();
    messages[other].bytes = parser.rest;
    if (status == Status::fine) continue;
    const std::string what = "rank " + std::to_string(other) + ": " + parser.next<std::string>();
    if (status == Status::bad_input) throw InputError(what);
    throw BackendError(what);
  }
  reachable_ = true;
  return messages;
}

std::vector<Number> Ranks::united(const std::vector<Number>& own) {
  std::vector<Number> all;
  for (const std::vector<Number>& some : gather(own))
    all.insert(all.end(), some.begin(), some.end());
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

std::vector<Message> Ranks::exchange(std::vector<Bytes> to_each) {
  std::vector<Message> messages;
  messages.reserve(size);
  for (Bytes& bytes : to_each) messages.push_back(message_of(std::move(bytes)));
  meet(to_bytes(Status::fine));
  reachable_ = false;
  messages = communicator_.all_to_all(std::move(messages));
  check_count(messages, size);
  reachable_ = true;
  return messages;
}

void Ranks::fail(const std::exception& error) {
  if (!reachable_) return;
  reachable_ = false;
  const bool bad_input = dynamic_cast<const InputError*>(&error) != nullptr;
  communicator_.all_gather(message_of(
      to_bytes(bad_input ? Status::bad_input : Status::failed, std::string(error.what()))));
}

}  // namespace cumetrics::core
