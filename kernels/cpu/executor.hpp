#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/workers.hpp"

namespace cumetrics::kernels::cpu {

/// Each operation is defined in the file named after its family.
class CpuExecutor final : public HostExecutor {
 public:
  CpuExecutor(int threads, const Tuning& tuning) : workers(threads, tuning) {}

  [[nodiscard]] Backend backend() const override { return Backend::cpu; }
  [[nodiscard]] std::shared_ptr<void> enter() override { return nullptr; }
  void trim(std::size_t bytes) override { workers.pool.trim(bytes); }
  Column place(const ArrayView& view) override { return {view}; }
  Column to_host(const ArrayView& view) override { return {view}; }
  void append(std::span<const Transfer> transfers, const Intake& intake) override;

  std::vector<BinaryStatistics> binary(std::span<const BinarySegment> segments,
                                       const BinaryRequest& request) override {
    return binary_ranges(segments, {}, request);
  }
  std::vector<BinaryStatistics> binary_ranges(std::span<const BinarySegment> segments,
                                              std::span<const Window> windows,
                                              const BinaryRequest& request) override;
  std::vector<RegressionStatistics> regression(std::span<const Rows> segments,
                                               unsigned needs) override;
  std::vector<CellStatistics> count_cells(std::span<const Rows> segments,
                                          const CellRule& rule) override;
  std::vector<GroupSums> sum_groups(std::span<const SortedRows<std::uint64_t>> segments) override;

  Column find_incomplete(std::span<const ArrayView> views) override;
  Column classes(const Rows& rows, const BinaryRule& rule) override;
  Column absolute_errors(const Rows& rows) override;
  Column row_values(const ArrayView& truth, const ArrayView& scores, const RowFormula& formula,
                    const RowRule& rule) override;
  Column encode(const ArrayView& labels, std::span<const std::uint64_t> keys,
                std::span<const float> codes) override;
  Column one_hot(const ArrayView& labels, std::int64_t columns, double ignore) override;
  Column group_scores(const ArrayView& groups, std::uint64_t first_group,
                      const ArrayView& scores) override;
  Column gather(const ArrayView& view, const std::uint64_t* order, std::int64_t count) override;
  Column arrange(const ArrayView& view, const Partition& partition) override;
  Partition partition(const ArrayView& keys, bool drop_nan) override;

  Buffer<std::uint64_t> draw_multinomial(const Draws& draws,
                                         std::span<const std::uint32_t> bounds) override;
  void renumber(Ranking& ranking, const std::uint64_t* units) override;
  std::vector<double> resample_terms(const Rows& rows, const BinaryRule& rule,
                                     std::span<const Term> terms, const std::uint64_t* units,
                                     const Draws& draws) override;
  ReplicateCurves resample_curve(const Ranking& ranking, std::span<const Measure> measures,
                                 const Draws& draws) override {
    return resample_range(ranking, measures, draws, nullptr);
  }
  ReplicateCurves resample_range(const Ranking& ranking, std::span<const Measure> measures,
                                 const Draws& draws, const Locate& locate) override;
  std::vector<RegressionSums> resample_regression(const Rows& rows, unsigned needs,
                                                  const std::uint64_t* units,
                                                  const Draws& draws) override;
  std::vector<double> resample_cells(const Rows& rows, const CellRule& rule,
                                     const std::uint64_t* units, const Draws& draws) override;
  std::vector<GroupSums> resample_groups(const Ranking& ranking, const Draws& draws) override;

 private:
  Workers workers;
};

}  // namespace cumetrics::kernels::cpu
