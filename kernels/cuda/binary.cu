// The passes over a binary input: one checks and counts, one sums the terms, and one writes the
// sort items. The first and the last give each warp the same rows, so the first's counts tell each
// warp of the last where to write, with no atomics and in the same order every time.

#include <algorithm>
#include <cub/block/block_scan.cuh>

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/count_table.hpp"
#include "kernels/cuda/executor.hpp"
#include "kernels/cuda/load.cuh"
#include "kernels/cuda/ranking.hpp"
#include "kernels/cuda/sort.hpp"
#include "kernels/points.hpp"

namespace cumetrics::kernels::gpu {
namespace {

constexpr int thread_rows = 8;
constexpr int block_rows = block_threads * thread_rows;
constexpr int block_warps = block_threads / warp_threads;
/// Terms that a thread sums at once, in 32 KB of shared memory for the block.
constexpr int block_terms = 16;

/// What the host needs before it can sort.
struct Reading {
  Faults faults;
  BinaryTally tally;
  std::int64_t split;
};

/// A batch and the blocks that each segment has.
struct Pass {
  const BinarySegment* segments;
  ShareMap blocks;
};

/// One block's part in a pass.
struct Part {
  Share share;
  const Rows& rows;
  const BinaryRule& rule;

  __device__ __forceinline__ explicit Part(const Pass& pass)
      : share(pass.blocks.holding(blockIdx.x)),
        rows(pass.segments[share.segment].rows),
        rule(pass.segments[share.segment].rule) {}

  template <class Word, bool Weighted, class Body>
  __device__ __forceinline__ void for_each_row(Body body) const {
    for (std::int64_t base = std::int64_t{blockIdx.x - share.first} * block_rows;
         base < rows.count(); base += std::int64_t{share.count} * block_rows) {
      for_each_binary_row<Word, thread_rows, Weighted>(rows, rule, base + threadIdx.x * thread_rows,
                                                       body);
    }
  }

  /// A segment has an entry for each warp's rows without the key's top bit, and then one for each
  /// warp's rows with it. This is the calling warp's.
  __device__ __forceinline__ std::int64_t entry(bool high) const {
    return std::int64_t{share.first + (high ? share.count : 0)} * block_warps +
           grid_index() / warp_threads;
  }
};

template <class Word, bool Weighted>
__global__ void __launch_bounds__(block_threads, 2)
    read_rows(Pass pass, Reading* readings, BinaryTally* tallies, std::int64_t* halves) {
  const Part part(pass);
  const OptionalKey threshold = part.rule.threshold;
  // A thread sees far fewer than 2^32 rows.
  std::uint32_t used = 0, dropped = 0, ignored = 0, positive = 0, predicted = 0, both = 0, high = 0;
  Range<Word> keys;
  BinaryTally tally;
  part.for_each_row<Word, Weighted>([&](std::int64_t position, const auto& row) {
    if (!row.used()) {
      dropped += row.verdict.fate == Fate::dropped;
      ignored += row.verdict.fate == Fate::ignored;
      record(&readings[part.share.segment].faults, row.verdict.faults, position);
      return;
    }
    const bool reached = threshold.is_reached_by(row.key);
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
    halves[part.entry(false)] = used - high;
    halves[part.entry(true)] = high;
  }
}

/// One block a segment: merges the tallies, and turns the counts in `halves` into offsets.
__global__ void __launch_bounds__(block_threads, 1)
    finish_reading(const BinaryTally* tallies, ShareMap map, std::int64_t* halves,
                   Reading* readings) {
  const auto [segment, first, blocks] = map.at(blockIdx.x);
  Reading* reading = readings + segment;
  const BinaryTally tally = merge_in_order(tallies + first, blocks);
  if (threadIdx.x == 0) reading->tally = tally;

  halves += std::int64_t{2} * first * block_warps;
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

/// `starts` is where each segment's items begin. The payload, if there is one, is each row's
/// position or else its weight.
template <class Word, bool Weighted>
__global__ void __launch_bounds__(block_threads, 2)
    write_items(Pass pass, const std::int64_t* offsets, const std::int64_t* starts,
                bool with_positions, Word* __restrict__ items,
                std::uint64_t* __restrict__ payload) {
  const Part part(pass);
  const unsigned lower_lanes = (1U << threadIdx.x % warp_threads) - 1;
  std::int64_t next_low = starts[part.share.segment] + offsets[part.entry(false)];
  std::int64_t next_high = starts[part.share.segment] + offsets[part.entry(true)];
  part.for_each_row<Word, Weighted>([&](std::int64_t position, const auto& row) {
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
    sum_terms(Pass pass, const Term* terms, int count, TermNeeds needs, double* by_block) {
  const auto [share, rows, rule] = Part(pass);
  __shared__ double sums[block_terms][block_threads];
  const int first = blockIdx.y * block_terms;
  const int own = smaller(block_terms, count - first);
  for (int t = 0; t < own; ++t) sums[t][threadIdx.x] = 0;
  for (std::int64_t position = grid_index() - std::int64_t{share.first} * block_threads;
       position < rows.count(); position += std::int64_t{share.count} * block_threads) {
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
    gather_weights(Pass pass, const std::int64_t* starts, const std::uint64_t* positions,
                   double* sorted) {
  const auto [share, rows, rule] = Part(pass);
  for (std::int64_t row =
           starts[share.segment] + grid_index() - std::int64_t{share.first} * block_threads;
       row < starts[share.segment + 1]; row += std::int64_t{share.count} * block_threads) {
    sorted[row] = value_at(rows.weights, static_cast<std::int64_t>(positions[row]));
  }
}

template <class Word, bool Weighted>
class Batch {
 public:
  Batch(Device& device, std::span<const BinarySegment> segments, const BinaryRequest& request)
      : device_(device),
        segments_(segments),
        request_(request),
        blocks_(share_blocks(device, segments.size(), block_rows,
                             [&](std::size_t s) { return segments[s].rows.count(); })),
        table_(device.upload(segments)),
        offsets_(device.pool.take<std::int64_t>(std::int64_t{2} * blocks_.total * block_warps)),
        pass_{table_.get(), blocks_.map} {}

  std::vector<BinaryStatistics> evaluate() {
    read();
    const bool faulty =
        std::any_of(results_.begin(), results_.end(), [](auto& r) { return r.faults.any(); });
    if (!request_.needs_sort() || faulty || bounds_.back() == 0) return std::move(results_);
    // The host walks each table, which only a long segment repays.
    const Rows& any = segments_[0].rows;
    const bool is_long = device_.tuning.prefers_table(bounds_.back() / std::ssize(segments_) / 16,
                                                      smaller(2, size_of(any.prediction.dtype)));
    if (request_.can_count(any) && is_long) {
      count();
    } else {
      rank();
    }
    return std::move(results_);
  }

  std::vector<Queued> queue() {
    const std::int64_t count = std::ssize(segments_);
    const auto readings = device_.zeroed<Reading>(count);
    std::vector<Queued> results = {{merge_blocks(device_, tally(readings.get()), blocks_), count},
                                   {sum(), count * std::ssize(request_.terms)}};
    if (request_.needs_curve()) {
      results.push_back({count_keys(device_, segments_, table_.get()),
                         count * table_cells(segments_[0].rows.prediction.dtype)});
    }
    return results;
  }

 private:
  /// By block.
  Buffer<BinaryTally> tally(Reading* readings) {
    Buffer<BinaryTally> tallies = device_.pool.take<BinaryTally>(blocks_.total);
    launch(device_, read_rows<Word, Weighted>, blocks_.total, pass_, readings, tallies.get(),
           offsets_.get());
    return tallies;
  }

  /// By segment and term.
  Buffer<double> sum() {
    const auto width = static_cast<int>(request_.terms.size());
    if (width == 0) return {};
    const Buffer<Term> terms = device_.upload(std::span(request_.terms));
    const auto by_block = device_.pool.take<double>(std::int64_t{blocks_.total} * width);
    launch(device_, sum_terms, dim3(blocks_.total, divide_up(width, block_terms)), pass_,
           terms.get(), width, needs_of(request_.terms), by_block.get());
    return merge_blocks(device_, by_block, blocks_, width);
  }

  void read() {
    const std::int64_t count = std::ssize(segments_);
    const auto readings = device_.zeroed<Reading>(count);
    launch(device_, finish_reading, count, tally(readings.get()).get(), blocks_.map, offsets_.get(),
           readings.get());
    const std::int64_t width = std::ssize(request_.terms);
    std::vector<double> sums(count * width);
    const AwaitOnThrow await(device_);
    device_.download(std::span(sums), sum().get());

    for (const Reading& reading : device_.fetch(readings, count)) {
      const auto own = sums.begin() + std::ssize(results_) * width;
      BinaryStatistics& result = results_.emplace_back();
      result.faults = reading.faults;
      result.tally = reading.tally;
      result.terms.assign(own, own + width);
      const std::int64_t start = bounds_.back();
      bounds_.insert(bounds_.end(), {start + reading.split, start + reading.tally.rows.used});
    }
  }

  void count() {
    const auto tables = count_keys(device_, segments_, table_.get());
    const std::int64_t cells = table_cells(segments_[0].rows.prediction.dtype);
    std::vector<std::vector<std::uint64_t>> used;
    for (const BinaryStatistics& result : results_) {
      const Range<std::uint64_t> keys = result.tally.score_keys;
      used.emplace_back(keys.empty() ? 0 : 2 * (keys.high - keys.low + 1));
    }
    for (std::size_t s = 0; s < used.size(); ++s) {
      if (used[s].empty()) continue;
      device_.download(std::span(used[s]),
                       tables.get() + s * cells + 2 * results_[s].tally.score_keys.low);
    }
    device_.synchronize();
    for (std::size_t s = 0; s < used.size(); ++s) {
      if (used[s].empty()) continue;
      evaluate_points(points_of_table(used[s], results_[s].tally.score_keys.low),
                      segments_[s].rule.scores, false, request_, results_[s]);
    }
  }

  void rank() {
    const std::int64_t count = bounds_.back();
    std::vector<std::int64_t> starts;
    for (std::size_t half = 0; half < bounds_.size(); half += 2) starts.push_back(bounds_[half]);
    const auto placed_starts = device_.upload(std::span<const std::int64_t>(starts));
    Buffer<Word> items = device_.pool.take<Word>(count);
    Buffer<std::uint64_t> payload;
    if (Weighted || request_.needs_positions()) payload = device_.pool.take<std::uint64_t>(count);
    launch(device_, write_items<Word, Weighted>, blocks_.total, pass_, offsets_.get(),
           placed_starts.get(), request_.needs_positions(), items.get(), payload.get());
    const int key_bits = 8 * size_of(segments_[0].rows.prediction.dtype);
    sort_ranges(device_, items, payload, bounds_, smaller<int>(key_bits + 1, 8 * sizeof(Word)));

    Buffer<double> weights;
    if (Weighted && request_.needs_positions()) {
      weights = device_.pool.take<double>(count);
      launch(device_, gather_weights, blocks_.total, pass_, placed_starts.get(), payload.get(),
             weights.get());
    } else if (Weighted) {
      weights = std::reinterpret_pointer_cast<double[]>(payload);
    }

    std::vector<RankedSegment<Word>> ranked;
    for (std::size_t s = 0; s < segments_.size(); ++s) {
      BinaryStatistics& result = results_[s];
      if (result.tally.rows.used == 0) continue;
      const auto own = [&](const auto& all) {
        return std::remove_cvref_t<decltype(all)>(all, all ? all.get() + starts[s] : nullptr);
      };
      const SortedRows<Word> sorted{own(items).get(),
                                    own(weights).get(),
                                    result.tally.rows.used,
                                    bounds_[2 * s + 1] - starts[s],
                                    weight_scale(total(result.tally.confusion)),
                                    segments_[s].rule.scores};
      ranked.push_back({sorted, own(payload).get(), segments_[s].rows.count(), &result});
      if constexpr (sizeof(Word) == 8) {
        if (request_.keeps_ranking())
          result.ranking = {sorted, own(items), own(weights), own(payload)};
      }
    }
    if (request_.needs_curve()) evaluate_curves<Word>(device_, ranked, request_);
  }

  Device& device_;
  std::span<const BinarySegment> segments_;
  const BinaryRequest& request_;
  Shares blocks_;
  Buffer<BinarySegment> table_;
  Buffer<std::int64_t> offsets_;
  Pass pass_;
  std::vector<BinaryStatistics> results_;
  /// Where each half of each segment's items begins, and where the last ends.
  std::vector<std::int64_t> bounds_ = {0};
};

/// Calls `use` with the kind of batch that the segments need.
template <class Use>
auto with_batch(Device& device, std::span<const BinarySegment> segments,
                const BinaryRequest& request, Use use) {
  const Rows& any = segments[0].rows;
  const auto in_words = [&](auto word) {
    using Word = decltype(word);
    return any.weighted() ? use(Batch<Word, true>(device, segments, request))
                          : use(Batch<Word, false>(device, segments, request));
  };
  return size_of(any.prediction.dtype) == 8 || request.keeps_ranking() ? in_words(std::uint64_t{})
                                                                       : in_words(std::uint32_t{});
}

}  // namespace

std::vector<BinaryStatistics> CudaExecutor::binary(std::span<const BinarySegment> segments,
                                                   const BinaryRequest& request) {
  if (segments.empty()) return {};
  return with_batch(device, segments, request, [](auto batch) { return batch.evaluate(); });
}

std::vector<Queued> CudaExecutor::queue_binary(std::span<const BinarySegment> segments,
                                               const BinaryRequest& request) {
  return with_batch(device, segments, request, [](auto batch) { return batch.queue(); });
}

}  // namespace cumetrics::kernels::gpu
