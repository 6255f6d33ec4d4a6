#include "kernels/cuda/block.cuh"
#include "kernels/cuda/load.cuh"
#include "kernels/cuda/operations.hpp"

namespace cumetrics::kernels::gpu {
namespace {

/// As many as leave the running sums in registers.
template <bool General>
constexpr int thread_rows = General ? 4 : 8;

/// Neighbouring blocks take neighbouring outputs, which share cache lines in a row-major matrix.
template <bool General>
__global__ void __launch_bounds__(block_threads)
    sum_outputs(Rows all, unsigned needs, Faults* faults, RegressionTally* by_block) {
  constexpr int size = thread_rows<General>;
  const std::int64_t outputs = all.truth.columns;
  const std::int64_t output = blockIdx.x % outputs;
  const Rows rows = all.output(output);
  RegressionTally tally;
  for (std::int64_t first = (blockIdx.x / outputs * block_threads + threadIdx.x) * size;
       first < rows.count(); first += gridDim.x / outputs * block_threads * size) {
    const RegressionRows<size, General> own(rows, first, faults + output);
    const Serial<size> over;
    const auto weight = [&](int i) { return own.weights[i]; };
    tally = merge(tally, {own.counts, sum_regression(over, own, weight, over.sum(weight), needs)});
  }
  tally = reduce_block(tally);
  if (threadIdx.x == 0) by_block[blockIdx.x] = tally;
}

}  // namespace

std::vector<RegressionStatistics> regression(Device& device, const Rows& rows, unsigned needs) {
  const std::int64_t outputs = rows.truth.columns;
  const std::int64_t tiles = divide_up(rows.count(), block_threads * thread_rows<false>);
  const std::int64_t blocks = divide_up(device.blocks_for(tiles * outputs), outputs);
  const auto faults = device.zeroed<Faults>(outputs);
  const auto by_block = device.pool.take<RegressionTally>(blocks * outputs);
  const bool general =
      rows.weighted() || has_residue(rows.truth.dtype) || has_residue(rows.prediction.dtype);
  launch(device, general ? sum_outputs<true> : sum_outputs<false>, blocks * outputs, rows, needs,
         faults.get(), by_block.get());

  const auto merged = merge_rows(device, by_block, blocks, outputs);
  std::vector<Faults> found(outputs);
  device.download(std::span(found), faults.get());
  std::vector<RegressionStatistics> results;
  for (const RegressionTally& tally : device.fetch(merged, outputs)) {
    results.push_back({found[results.size()], tally});
  }
  return results;
}

}  // namespace cumetrics::kernels::gpu
