#pragma once

#include <nanobind/nanobind.h>

#include <cumetrics/communicator.hpp>

namespace cumetrics::bindings {

/// The bytes of any contiguous Python buffer, in place.
Message message_of(nanobind::handle buffer);
/// A uint8 NumPy array, in place.
nanobind::object to_numpy(Message message);

/// Calls a `cumetrics.Communicator`, which outlives this, and takes the GIL to do so.
class PythonCommunicator final : public Communicator {
 public:
  explicit PythonCommunicator(nanobind::handle object);

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  std::vector<Message> all_gather(Message own) override;
  std::vector<Message> all_to_all(std::vector<Message> to_each) override;

 private:
  nanobind::handle object_;
  int rank_;
  int size_;
};

}  // namespace cumetrics::bindings
