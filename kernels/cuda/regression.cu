#include "kernels/cuda/block.cuh"
#include "kernels/cuda/executor.hpp"
#include "kernels/cuda/load.cuh"

namespace cumetrics::kernels::gpu {
namespace {

/// As many as leave the running sums in registers.
template <bool General>
constexpr int thread_rows = General ? 4 : 8;

template <bool General>
__global__ void __launch_bounds__(block_threads)
    sum_errors(const Rows* __restrict__ segments, ShareMap blocks, unsigned needs, Faults* faults,
               RegressionTally* by_block) {
  constexpr int size = thread_rows<General>;
  const Share share = blocks.holding(blockIdx.x);
  const Rows& rows = segments[share.segment];
  RegressionTally tally;
  for (std::int64_t first = (grid_index() - std::int64_t{share.first} * block_threads) * size;
       first < rows.count(); first += std::int64_t{share.count} * block_threads * size) {
    const RegressionRows<size, General> own(rows, first, faults + share.segment);
    const Serial<size> over;
    const auto weight = [&](int i) { return own.weights[i]; };
    tally = merge(tally, {own.counts, sum_regression(over, own, weight, over.sum(weight), needs)});
  }
  tally = reduce_block(tally);
  if (threadIdx.x == 0) by_block[blockIdx.x] = tally;
}

Buffer<RegressionTally> sum_segments(Device& device, std::span<const Rows> segments, unsigned needs,
                                     Faults* faults) {
  const Shares blocks = share_blocks(device, segments.size(), block_threads * thread_rows<false>,
                                     [&](std::size_t s) { return segments[s].count(); });
  const Buffer<Rows> table = device.upload(segments);
  const auto by_block = device.pool.take<RegressionTally>(blocks.total);
  const Rows& any = segments[0];
  const bool general =
      any.weighted() || has_residue(any.truth.dtype) || has_residue(any.prediction.dtype);
  launch(device, general ? sum_errors<true> : sum_errors<false>, blocks.total, table.get(),
         blocks.map, needs, faults, by_block.get());
  return merge_blocks(device, by_block, blocks);
}

}  // namespace

std::vector<Queued> CudaExecutor::queue_regression(std::span<const Rows> segments, unsigned needs) {
  const auto faults = device.zeroed<Faults>(std::ssize(segments));
  return {{sum_segments(device, segments, needs, faults.get()), std::ssize(segments)}};
}

std::vector<RegressionStatistics> CudaExecutor::regression(std::span<const Rows> segments,
                                                           unsigned needs) {
  if (segments.empty()) return {};
  const auto faults = device.zeroed<Faults>(std::ssize(segments));
  const auto merged = sum_segments(device, segments, needs, faults.get());
  std::vector<Faults> found(segments.size());
  const AwaitOnThrow await(device);
  device.download(std::span(found), faults.get());
  std::vector<RegressionStatistics> results;
  for (const RegressionTally& tally : device.fetch(merged, std::ssize(segments))) {
    results.push_back({found[results.size()], tally});
  }
  return results;
}

}  // namespace cumetrics::kernels::gpu
