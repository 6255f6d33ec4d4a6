#pragma once

#include "host/core/ranks/routes.hpp"

namespace cumetrics::core {

/// Curves that the ranks share. Each sorts and walks one range of the scores, knowing what comes
/// before it; then the ranges' measures are combined, as those of tiles are.
class ScoreRanges {
 public:
  /// Adds what needs a sort to `statistics`, which has the merged tallies. The rankings are this
  /// rank's ranges, and the placements are of its own rows.
  ScoreRanges(const Table& table, std::span<const kernels::BinarySegment> segments,
              const kernels::BinaryRequest& request,
              std::span<kernels::BinaryStatistics> statistics);

  /// Takes the units of this rank's own rows.
  void renumber(std::span<const std::uint64_t* const> units,
                std::span<kernels::BinaryStatistics> statistics);

  kernels::ReplicateCurves resample(const kernels::Ranking& ranking,
                                    std::span<const kernels::Measure> measures,
                                    const kernels::Draws& draws);

 private:
  std::vector<kernels::Window> find_windows(std::span<const kernels::BinaryStatistics> statistics);
  void return_placements(std::span<const kernels::BinaryStatistics> ranges,
                         std::span<kernels::BinaryStatistics> statistics);

  Ranks& ranks_;
  kernels::HostExecutor& executor_;
  Routes routes_;
};

}  // namespace cumetrics::core
