#pragma once

#include "host/core/ranks/ranks.hpp"
#include "host/core/table.hpp"

namespace cumetrics::core {

/// Moves each segment's used rows so that each rank has one range of their order by score, the
/// highest scores on rank 0. Everything is in host memory.
class Routes {
 public:
  /// With `whole_ties`, equal scores stay together however many they are. `remember` allows `send`
  /// and `send_back`.
  Routes(Ranks& ranks, kernels::Executor& executor,
         std::span<const kernels::BinarySegment> segments, bool whole_ties, bool remember);

  /// The rows that arrived, whose labels are 0 and 1, until `release`.
  std::vector<kernels::BinarySegment> arrived;
  void release();

  /// Sends a value for each row of each segment the way that its row went, and returns those that
  /// arrive, segment after segment.
  std::vector<std::uint64_t> send(std::span<const std::uint64_t* const> by_segment);
  /// The reverse; a row that was not sent gets NaN.
  std::vector<std::vector<double>> send_back(std::span<const double* const> by_segment);

  /// Where each segment's rows start among those that arrived, and where the last one's end.
  std::vector<std::int64_t> starts = {0};

 private:
  void unpack(std::span<const Message> messages, const kernels::BinarySegment& like);

  Ranks& ranks_;
  std::vector<std::int64_t> input_rows_;
  /// By rank and segment: the positions of the rows that went there, and how many came from there.
  std::vector<std::vector<std::vector<std::int64_t>>> sent_;
  std::vector<std::vector<std::int64_t>> received_;
  Bytes scores_;
  std::vector<std::uint8_t> labels_;
  std::vector<double> weights_;
};

}  // namespace cumetrics::core
