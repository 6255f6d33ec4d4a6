#include <algorithm>
#include <functional>
#include <optional>

#include "kernels/cpu/count_table.hpp"
#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/median.hpp"
#include "kernels/cpu/probability.hpp"
#include "kernels/cpu/ranking.hpp"
#include "kernels/cpu/sort.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// The one read of the input: it checks, counts, sums the terms and feeds `ranker`, if any.
template <class Word, class Ranker>
BinaryStatistics read(Workers& workers, const Rows& rows, const BinaryRule& rule,
                      const BinaryRequest& request, Ranker* ranker) {
  const std::int64_t chunks = workers.chunks(rows.count());
  const std::int64_t terms = std::ssize(request.terms);
  const TermNeeds needs = needs_of(request.terms);
  std::vector<Faults> faults(chunks);
  std::vector<BinaryTally> tallies(chunks);
  std::vector<double> sums(chunks * terms);

  workers.for_each_chunk(rows.count(), 1, [&](auto chunk, auto begin, auto end, auto) {
    BinaryTile<Word> tile(rows, rule);
    ProbabilityTile probabilities;
    TileArray<std::uint64_t> payload;
    std::optional<typename Ranker::Chunk> sink;
    if (ranker != nullptr) sink.emplace(*ranker, chunk);
    BinaryTally tally;
    std::vector<double> own_sums(terms);

    for_each_tile(begin, end, [&](std::int64_t first, int count) {
      tally = merge(tally, tile.read(first, count, faults[chunk]));
      if (terms > 0) probabilities.prepare(tile, needs);
      for (std::int64_t t = 0; t < terms; ++t) own_sums[t] += probabilities.sum(request.terms[t]);
      if (!sink) return;
      if (request.needs_positions()) {
        for (int i = 0; i < tile.count; ++i) payload[i] = tile.position(i);
      } else if (rows.weighted()) {
        std::memcpy(payload, tile.weights, tile.count * sizeof(double));
      }
      sink->add(tile, payload);
    });
    if (sink) sink->finish();
    tallies[chunk] = tally;
    std::ranges::copy(own_sums, sums.begin() + chunk * terms);
  });

  BinaryStatistics result;
  result.faults = merge_rows(std::move(faults), 1, merge_statistics)[0];
  result.tally = merge_rows(std::move(tallies), 1, merge_statistics)[0];
  result.terms = merge_rows(std::move(sums), terms, std::plus());
  return result;
}

Buffer<double> weights_at(Workers& workers, const ArrayView& weights,
                          const std::uint64_t* positions, std::int64_t count) {
  const Buffer<double> by_position = workers.pool.take<double>(weights.rows);
  workers.for_each_range(weights.rows, [&](std::int64_t begin, std::int64_t end) {
    for_each_tile(begin, end, [&](std::int64_t first, int size) {
      load_values(weights, first, size, &by_position[first]);
    });
  });
  Buffer<double> sorted = workers.pool.take<double>(count);
  workers.for_each_range(count, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row)
      sorted[row] = by_position.get()[positions[row]];
  });
  return sorted;
}

/// An equal error rate or the like needs the order only where the curve crosses its line.
std::function<bool(Counts, Counts)> crossings_only(const Rows& rows, const BinaryRequest& request,
                                                   const BinaryTally& tally) {
  if (rows.weighted() || !needs_only_measures(request) ||
      !std::ranges::all_of(request.measures, &Measure::is_crossing)) {
    return nullptr;
  }
  const Confusion& cells = tally.confusion;
  const CurveFrame frame{{cells.tp + cells.fn, cells.fp + cells.tn}, tolerance_for(false)};
  return [frame, &request](Counts before, Counts after) {
    return std::ranges::any_of(request.measures, [&](const Measure& measure) {
      return can_matter(measure, {before, after}, frame);
    });
  };
}

std::optional<BinaryStatistics> select_median(Workers& workers, const BinarySegment& segment,
                                              const BinaryRequest& request) {
  if (!MedianBracket::suits(segment, request)) return {};
  MedianBracket bracket(workers, segment.rows.prediction);
  if (!bracket.is_narrow()) return {};
  BinaryStatistics result =
      read<std::uint64_t>(workers, segment.rows, segment.rule, request, &bracket);
  const std::vector<Point> points = bracket.points(result.tally.rows.used);
  if (points.empty()) return {};
  evaluate_points(points, segment.rule.scores, false, request, result);
  return result;
}

BinaryStatistics count(Workers& workers, const Rows& rows, const BinaryRule& rule,
                       const BinaryRequest& request) {
  CountTable table(workers, rows.prediction.dtype);
  BinaryStatistics result = read<std::uint32_t>(workers, rows, rule, request, &table);
  if (result.faults.any() || result.tally.rows.used == 0) return result;
  evaluate_points(table.points(result.tally.score_keys), rule.scores, false, request, result);
  return result;
}

template <class Word>
BinaryStatistics evaluate(Workers& workers, const Rows& rows, const BinaryRule& rule,
                          const Window* window, const BinaryRequest& request) {
  std::optional<Sorter<Word>> sorter;
  if (request.needs_sort()) {
    sorter.emplace(workers, rows.prediction, rows.weighted() || request.needs_positions());
  }
  BinaryStatistics result = read<Word>(workers, rows, rule, request, sorter ? &*sorter : nullptr);
  if (!sorter || result.faults.any() || result.tally.rows.used == 0) return result;

  const typename Sorter<Word>::Result order =
      sorter->sort(result.tally.score_keys,
                   window == nullptr ? crossings_only(rows, request, result.tally) : nullptr);
  sorter.reset();
  Buffer<double> weights;
  if (rows.weighted()) {
    weights = request.needs_positions()
                  ? weights_at(workers, rows.weights, order.payload.get(), order.count)
                  : std::reinterpret_pointer_cast<double[]>(order.payload);
  }
  const SortedRows<Word> sorted{
      order.items.get(),
      weights.get(),
      order.count,
      order.split,
      window ? window->scale : weight_scale(total(result.tally.confusion)),
      rule.scores,
      window != nullptr && window->open};
  if (request.needs_curve()) {
    evaluate_curve(workers, sorted, window, order.payload.get(), rows.count(), request, result);
  }
  if constexpr (sizeof(Word) == 8) {
    if (request.keeps_ranking()) result.ranking = {sorted, order.items, weights, order.payload};
  }
  return result;
}

}  // namespace

std::vector<BinaryStatistics> CpuExecutor::binary_ranges(std::span<const BinarySegment> segments,
                                                         std::span<const Window> windows,
                                                         const BinaryRequest& request) {
  std::vector<BinaryStatistics> results(segments.size());
  const auto size = [](const BinarySegment& segment) { return segment.rows.count(); };
  workers.for_each_segment(segments, size, [&](std::int64_t index) {
    const auto& [rows, rule] = segments[index];
    const Window* window = windows.empty() ? nullptr : &windows[index];
    if (window == nullptr && request.can_count(rows) &&
        workers.tuning.prefers_table(rows.count(), size_of(rows.prediction.dtype))) {
      results[index] = count(workers, rows, rule, request);
      return;
    }
    if (auto selected =
            window == nullptr ? select_median(workers, segments[index], request) : std::nullopt) {
      results[index] = std::move(*selected);
      return;
    }
    const bool wide = size_of(rows.prediction.dtype) == 8 || request.keeps_ranking() ||
                      request.needs_positions() || (request.needs_sort() && rows.weighted());
    results[index] = wide ? evaluate<std::uint64_t>(workers, rows, rule, window, request)
                          : evaluate<std::uint32_t>(workers, rows, rule, window, request);
  });
  return results;
}

Column CpuExecutor::classes(const Rows& rows, const BinaryRule& rule) {
  const auto result = workers.pool.take<std::uint8_t>(rows.count());
  workers.for_each_range(rows.count(), [&](std::int64_t begin, std::int64_t end) {
    std::fill(&result[begin], result.get() + end, static_cast<std::uint8_t>(RowClass::unused));
    BinaryTile<std::uint64_t> tile(rows, rule);
    Faults none;
    for_each_tile(begin, end, [&](std::int64_t first, int count) {
      tile.read(first, count, none);
      for (int i = 0; i < tile.count; ++i) result[tile.position(i)] = tile.labels[i];
    });
  });
  return column_of(result, rows.count());
}

}  // namespace cumetrics::kernels::cpu
