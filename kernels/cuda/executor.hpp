#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/transfer.hpp"

namespace cumetrics::kernels::gpu {

/// Each operation is defined in the file named after its family.
class CudaExecutor final : public DeviceExecutor {
 public:
  CudaExecutor(int ordinal, cudaStream_t stream, const Tuning& tuning)
      : device(ordinal, stream, tuning), uploader_(device) {}

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::shared_ptr<void> enter() override {
    return std::make_shared<DeviceScope>(device.ordinal);
  }
  void trim(std::size_t bytes) override { device.pool.trim(bytes); }
  Column place(const ArrayView& view) override {
    return view.device == host ? uploader_.upload(view) : Column{view};
  }
  Column to_host(const ArrayView& view) override {
    return view.device == host ? Column{view} : download(device, view);
  }
  void append(std::span<const Transfer> transfers, const Intake& intake) override;

  [[nodiscard]] std::shared_ptr<void> hold_scratch() override {
    device.pool.holding = true;
    return {&device.pool, [](Pool* pool) { pool->holding = false; }};
  }
  Buffer<std::byte> allocate(std::int64_t bytes, bool zeroed) override {
    return zeroed ? device.zeroed<std::byte>(bytes) : device.pool.take<std::byte>(bytes);
  }
  Column place_small(std::span<const double> values) override {
    return column_of(device.upload(values), std::ssize(values), device.ordinal);
  }
  void use_stream(CUstream_st* stream) override;
  std::function<bool(bool)> mark() override;
  std::vector<Queued> queue_binary(std::span<const BinarySegment> segments,
                                   const BinaryRequest& request) override;
  std::vector<Queued> queue_regression(std::span<const Rows> segments, unsigned needs) override;
  std::vector<Queued> queue_cells(std::span<const Rows> segments, const CellRule& rule) override;
  void add(const Queued& totals, const Queued& more) override;

  std::vector<BinaryStatistics> binary(std::span<const BinarySegment> segments,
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

  Buffer<std::uint64_t> draw_multinomial(const Draws& draws,
                                         std::span<const std::uint32_t> bounds) override;
  void renumber(Ranking& ranking, const std::uint64_t* units) override;
  std::vector<double> resample_terms(const Rows& rows, const BinaryRule& rule,
                                     std::span<const Term> terms, const std::uint64_t* units,
                                     const Draws& draws) override;
  ReplicateCurves resample_curve(const Ranking& ranking, std::span<const Measure> measures,
                                 const Draws& draws) override;
  std::vector<RegressionSums> resample_regression(const Rows& rows, unsigned needs,
                                                  const std::uint64_t* units,
                                                  const Draws& draws) override;
  std::vector<double> resample_cells(const Rows& rows, const CellRule& rule,
                                     const std::uint64_t* units, const Draws& draws) override;
  std::vector<GroupSums> resample_groups(const Ranking& ranking, const Draws& draws) override;

 private:
  Device device;
  Uploader uploader_;
};

}  // namespace cumetrics::kernels::gpu
