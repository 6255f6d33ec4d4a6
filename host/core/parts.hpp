#pragma once

#include <vector>

#include "host/core/definition.hpp"
#include "host/core/table.hpp"

namespace cumetrics::core {

class ScoreRanges;

/// One segment's statistics in the data itself, or in each replicate of a batch.
class Samples {
 public:
  Evidence operator[](std::int64_t replicate) const;

 private:
  friend class Parts;

  /// Set for the data itself.
  const kernels::BinaryStatistics* data_ = nullptr;
  double unit_ = 1;
  std::size_t terms_ = 0;
  std::size_t measures_ = 0;
  /// By replicate: the terms and then the four cells.
  std::vector<double> sums_;
  std::vector<kernels::Counts> all_;
  std::vector<kernels::MeasureResult> results_;
};

/// A batch of binary segments that one pass evaluated, ready to be resampled.
class Parts {
 public:
  /// The segments, and where each one's rows begin among those that `set_units` describes.
  struct Batch {
    std::vector<kernels::BinarySegment> segments;
    std::vector<std::int64_t> starts;

    /// Adds each of the table's slices of `aligned`.
    void add_slices(const Table& table, const kernels::Rows& aligned,
                    const kernels::BinaryRule& rule);
  };

  Parts() = default;
  /// Keeps what resampling needs if the table is resampled. `name` is for the `Reader`.
  Parts(const Table& table, std::string_view name, Batch batch, kernels::BinaryRequest request);

  [[nodiscard]] std::span<const kernels::BinaryStatistics> statistics() const {
    return statistics_;
  }
  const kernels::BinaryStatistics& operator[](std::size_t part) const { return statistics_[part]; }

  /// Call once, and only if the rows' units are not their positions.
  void set_units(const std::uint64_t* units);

  /// For the data itself if `draws` is null. Replicates have their terms and cells only if asked.
  [[nodiscard]] Samples sample(std::size_t part, const kernels::Draws* draws, bool with_sums) const;

 private:
  kernels::Executor* executor_ = nullptr;
  Ranks* ranks_ = nullptr;
  std::shared_ptr<ScoreRanges> ranges_;
  Batch batch_;
  kernels::BinaryRequest request_;
  std::vector<kernels::BinaryStatistics> statistics_;
  const std::uint64_t* units_ = nullptr;
};

}  // namespace cumetrics::core
