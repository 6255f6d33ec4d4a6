// The passes over a binary input: one checks and counts, one sums the terms, and one writes the
// sort items. The first and the last give each warp the same rows, so the first's counts tell each
// warp of the last where to write, with no atomics and in the same order every time.

#include <cub/block/block_scan.cuh>

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/load.cuh"
#include "kernels/cuda/operations.hpp"

namespace cumetrics::kernels::gpu {
namespace {

constexpr int thread_rows = 8;
constexpr int block_rows = block_threads * thread_rows;
constexpr int block_warps = block_threads / warp_threads;
constexpr unsigned whole_warp = 0xffffffff;
/// Terms that a thread sums at once, in 32 KB of shared memory for the block.
constexpr int block_terms = 16;

/// What the host needs before it can sort.
struct Reading {
  Faults faults;
  BinaryTally tally;
  std::int64_t split;
};

template <class Word, bool Weighted, class Body>
__device__ __forceinline__ void for_each_own_row(const Rows& rows, const BinaryRule& rule,
                                                 Body body) {
  for (std::int64_t base = std::int64_t{blockIdx.x} * block_rows; base < rows.count();
       base += std::int64_t{gridDim.x} * block_rows) {
    for_each_binary_row<Word, thread_rows, Weighted>(rows, rule, base + threadIdx.x * thread_rows,
                                                     body);
  }
}

/// `halves` gets each warp's rows without the key's top bit, and then each warp's rows with it.
template <class Word, bool Weighted>
__global__ void __launch_bounds__(block_threads)
    read_rows(Rows rows, BinaryRule rule, Faults* faults, BinaryTally* tallies,
              std::int64_t* halves) {
  // A thread sees far fewer than 2^32 rows.
  std::uint32_t used = 0, dropped = 0, ignored = 0, positive = 0, predicted = 0, both = 0, high = 0;
  Range<Word> keys;
  BinaryTally tally;
  for_each_own_row<Word, Weighted>(rows, rule, [&](std::int64_t position, const auto& row) {
    if (!row.used()) {
      dropped += row.verdict.fate == Fate::dropped;
      ignored += row.verdict.fate == Fate::ignored;
      record(faults, row.verdict.faults, position);
      return;
    }
    const bool reached = rule.threshold.is_reached_by(row.key);
    ++used;
    positive += row.positive;
    predicted += reached;
    both += row.positive & reached;
    high += row.key >= top_bit<Word>;
    keys = merge(keys, {row.key, row.key});
    if (!row.positive) {
      tally.negative_label_keys = merge(tally.negative_label_keys, {row.label, row.label});
    }
    if constexpr (Weighted) {
      const auto cell = [&](bool label, bool prediction) {
        return row.positive == label && reached == prediction ? row.weight : 0;
      };
      tally.confusion = merge(tally.confusion, {cell(true, true), cell(false, true),
                                                cell(false, false), cell(true, false)});
      tally.weights = merge(tally.weights, {row.weight, row.weight});
    }
  });
  tally.rows = {used, dropped, ignored};
  tally.positive_rows = positive;
  if (used > 0) tally.score_keys = {keys.low, keys.high};
  if constexpr (!Weighted) tally.confusion = confusion_of(used, positive, predicted, both);
  tally = reduce_block(tally);
  if (threadIdx.x == 0) tallies[blockIdx.x] = tally;

  for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
    used += __shfl_down_sync(whole_warp, used, distance);
    high += __shfl_down_sync(whole_warp, high, distance);
  }
  if (threadIdx.x % warp_threads == 0) {
    const std::int64_t warp = grid_index() / warp_threads;
    halves[warp] = used - high;
    halves[gridDim.x * block_warps + warp] = high;
  }
}

/// Merges the tallies, and turns the counts in `halves` into offsets.
__global__ void __launch_bounds__(block_threads)
    finish_reading(const BinaryTally* tallies, int blocks, std::int64_t* halves, Reading* reading) {
  BinaryTally tally;
  for (int block = threadIdx.x; block < blocks; block += block_threads) {
    tally = merge(tally, tallies[block]);
  }
  tally = reduce_block(tally);
  if (threadIdx.x == 0) reading->tally = tally;

  using Scan = cub::BlockScan<std::int64_t, block_threads>;
  __shared__ typename Scan::TempStorage storage;
  const int entries = 2 * blocks * block_warps;
  const auto share = static_cast<int>(divide_up(entries, block_threads));
  const int begin = smaller<int>(entries, threadIdx.x * share);
  const int end = smaller(entries, begin + share);
  std::int64_t offset = 0;
  for (int i = begin; i < end; ++i) offset += halves[i];
  Scan(storage).ExclusiveSum(offset, offset);
  for (int i = begin; i < end; ++i) {
    if (i == entries / 2) reading->split = offset;
    const std::int64_t count = halves[i];
    halves[i] = offset;
    offset += count;
  }
}

/// The payload, if there is one, is each row's position or else its weight.
template <class Word, bool Weighted>
__global__ void __launch_bounds__(block_threads)
    write_items(Rows rows, BinaryRule rule, const std::int64_t* offsets, bool with_positions,
                Word* items, std::uint64_t* payload) {
  const std::int64_t warp = grid_index() / warp_threads;
  const unsigned lower_lanes = (1U << threadIdx.x % warp_threads) - 1;
  std::int64_t next_low = offsets[warp];
  std::int64_t next_high = offsets[gridDim.x * block_warps + warp];
  for_each_own_row<Word, Weighted>(rows, rule, [&](std::int64_t position, const auto& row) {
    const bool is_high = row.key >= top_bit<Word>;
    const unsigned low = __ballot_sync(whole_warp, row.used() && !is_high);
    const unsigned high = __ballot_sync(whole_warp, row.used() && is_high);
    if (row.used()) {
      const std::int64_t slot =
          (is_high ? next_high : next_low) + __popc((is_high ? high : low) & lower_lanes);
      items[slot] = pack(row.key, row.positive);
      if (payload != nullptr) {
        payload[slot] = with_positions ? position : bits_as<std::uint64_t>(row.weight);
      }
    }
    next_low += __popc(low);
    next_high += __popc(high);
  });
}

__global__ void __launch_bounds__(block_threads)
    sum_terms(Rows rows, BinaryRule rule, const Term* terms, int count, TermNeeds needs,
              double* by_block) {
  __shared__ double sums[block_terms][block_threads];
  const int first = blockIdx.y * block_terms;
  const int own = smaller(block_terms, count - first);
  for (int t = 0; t < own; ++t) sums[t][threadIdx.x] = 0;
  for (std::int64_t position = grid_index(); position < rows.count(); position += grid_size()) {
    const WeightedRow row = load_probability_row(rows, rule, needs, position);
    for (int t = 0; t < own; ++t) {
      const Term term = terms[first + t];
      sums[t][threadIdx.x] += row.weight * evaluate(term.kind, term, row.fields);
    }
  }
  for (int t = 0; t < own; ++t) {
    const double sum = reduce_block(sums[t][threadIdx.x]);
    if (threadIdx.x == 0) by_block[std::int64_t{blockIdx.x} * count + first + t] = sum;
  }
}

__global__ void __launch_bounds__(block_threads)
    gather_weights(ArrayView weights, const std::uint64_t* positions, std::int64_t count,
                   double* sorted) {
  for (std::int64_t row = grid_index(); row < count; row += grid_size()) {
    Exact weight[1];
    load_values(weights, static_cast<std::int64_t>(positions[row]), weight);
    sorted[row] = weight[0].value;
  }
}

Buffer<double> queue_terms(Device& device, const Rows& rows, const BinaryRequest& request) {
  const auto count = static_cast<int>(request.terms.size());
  if (count == 0) return nullptr;
  const unsigned blocks = device.blocks_for(divide_up(rows.count(), block_rows));
  const Buffer<Term> terms = device.upload(std::span(request.terms));
  const Buffer<double> by_block = device.pool.take<double>(std::int64_t{blocks} * count);
  launch(device, sum_terms, dim3(blocks, divide_up(count, block_terms)), rows, request.rule,
         terms.get(), count, needs_of(request.terms), by_block.get());
  return merge_rows(device, by_block, blocks, count);
}

template <class Word, bool Weighted>
BinaryStatistics evaluate(Device& device, const Rows& rows, const BinaryRequest& request) {
  const unsigned blocks = device.blocks_for(divide_up(rows.count(), block_rows));
  const auto tallies = device.pool.take<BinaryTally>(blocks);
  const auto offsets = device.pool.take<std::int64_t>(2 * blocks * block_warps);
  const auto on_device = device.zeroed<Reading>(1);
  launch(device, read_rows<Word, Weighted>, blocks, rows, request.rule, &on_device.get()->faults,
         tallies.get(), offsets.get());
  launch(device, finish_reading, 1, tallies.get(), static_cast<int>(blocks), offsets.get(),
         on_device.get());

  BinaryStatistics result;
  result.terms.resize(request.terms.size());
  device.download(std::span(result.terms), queue_terms(device, rows, request).get());
  const Reading reading = device.fetch(on_device, 1)[0];
  result.faults = reading.faults;
  result.tally = reading.tally;
  const std::int64_t count = result.tally.rows.used;
  if (!request.needs_sort() || result.faults.any() || count == 0) return result;

  Buffer<Word> items = device.pool.take<Word>(count);
  Buffer<std::uint64_t> payload;
  if (Weighted || request.needs_positions()) payload = device.pool.take<std::uint64_t>(count);
  launch(device, write_items<Word, Weighted>, blocks, rows, request.rule, offsets.get(),
         request.needs_positions(), items.get(), payload.get());
  const int bits = smaller<int>(8 * size_of(rows.prediction.dtype) + 1, 8 * sizeof(Word));
  sort_halves(device, items, payload, reading.split, count, bits);

  Buffer<double> weights;
  if (Weighted && request.needs_positions()) {
    weights = device.pool.take<double>(count);
    launch(device, gather_weights, blocks, rows.weights, payload.get(), count, weights.get());
  } else if (Weighted) {
    weights = std::reinterpret_pointer_cast<double[]>(payload);
  }
  const SortedRows<Word> sorted{items.get(),
                                weights.get(),
                                count,
                                reading.split,
                                weight_scale(total(result.tally.confusion)),
                                request.rule.scores};
  evaluate_curve(device, sorted, payload.get(), rows.count(), request, result);
  if constexpr (sizeof(Word) == 8) {
    if (request.keep_ranking) result.ranking = {sorted, items, weights, payload};
  }
  return result;
}

template <class Word>
BinaryStatistics evaluate(Device& device, const Rows& rows, const BinaryRequest& request) {
  return rows.weighted() ? evaluate<Word, true>(device, rows, request)
                         : evaluate<Word, false>(device, rows, request);
}

}  // namespace

BinaryStatistics binary(Device& device, const Rows& rows, const BinaryRequest& request) {
  return size_of(rows.prediction.dtype) == 8 || request.keep_ranking
             ? evaluate<std::uint64_t>(device, rows, request)
             : evaluate<std::uint32_t>(device, rows, request);
}

}  // namespace cumetrics::kernels::gpu
