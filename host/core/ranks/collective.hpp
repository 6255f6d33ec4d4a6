#pragma once

#include "host/core/ranks/ranks.hpp"
#include "host/core/reader.hpp"

namespace cumetrics::core {

/// Reads this rank's rows, and merges their sums with the other ranks'. The rows have no faults.
class Collective final : public Reader {
 public:
  Collective(Ranks& ranks, std::span<const Number> order) : Reader(order), ranks_(ranks) {}

  [[nodiscard]] bool is_whole() const override { return false; }

  /// Gives the tallies, the terms and any whole curve; `ScoreRanges` does the rest.
  std::vector<kernels::BinaryStatistics> binary(const Table& table, std::string_view name,
                                                std::span<const kernels::BinarySegment> segments,
                                                const kernels::BinaryRequest& request) override;
  std::vector<kernels::RegressionStatistics> regression(const Table& table,
                                                        std::span<const kernels::Rows> segments,
                                                        unsigned needs) override;
  RowSample sample(const Table& table) override;
  std::vector<Number> find_classes(const Table& table, const MulticlassOptions& options) override;
  void complete(const Table& table, CountedClasses& counted) override;

 private:
  Ranks& ranks_;
};

}  // namespace cumetrics::core
