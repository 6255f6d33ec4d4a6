#include "host/core/ranks/score_ranges.hpp"

#include <algorithm>

#include "host/core/keys.hpp"

namespace cumetrics::core {
namespace {

using kernels::Counts;
using kernels::Measure;
using kernels::Stretch;

/// What the other ranks need to know of a range before it is sorted.
struct Extent {
  kernels::Range<std::uint64_t> keys;
  Counts total;
  Counts before_last_key;
};

Extent extent_of(kernels::Executor& executor, kernels::BinarySegment segment) {
  const auto read = [&] { return executor.binary({&segment, 1}, {})[0].tally; };
  const kernels::Range<std::uint64_t> keys = read().score_keys;
  segment.rule.threshold = {keys.high - 1, keys.low < keys.high};
  const Confusion cells = read().confusion;
  return {keys, {cells.tp + cells.fn, cells.fp + cells.tn}, {cells.tp, cells.fp}};
}

/// `stretch(rank)` is what that rank's range holds.
template <class Stretches>
kernels::Window window_of(const Ranks& ranks, Stretches stretch) {
  kernels::Window window;
  Stretch all;
  for (int rank = 0; rank < ranks.size; ++rank) {
    if (rank == ranks.rank) window.before = all;
    all = merge(all, stretch(rank));
  }
  window.all = all.total;
  return window;
}

/// What a range gives for the data itself.
struct Measured {
  std::vector<double> values;
  /// The winning steps' keys, and 1 where there is one.
  std::vector<std::uint64_t> keys;
  std::vector<std::uint8_t> has_key;
  std::vector<kernels::Point> sketch;
};

template <class Archive>
void fields(Archive& archive, Measured& range) {
  archive(range.values, range.keys, range.has_key, range.sketch);
}

Measured measured_in(const kernels::BinaryStatistics& range, std::span<const Measure> measures) {
  Measured result{.values = {}, .keys = {}, .has_key = {}, .sketch = range.sketch};
  for (std::size_t m = 0; m < measures.size(); ++m) {
    const auto [value, at] =
        range.measures.empty() ? kernels::MeasureResult{measures[m].identity()} : range.measures[m];
    result.values.push_back(value);
    result.keys.push_back(at.key);
    result.has_key.push_back(at.present ? 1 : 0);
  }
  return result;
}

kernels::MeasureResult combined(std::span<const Measured* const> ranges, std::size_t m,
                                const Measure& measure, const kernels::CurveFrame& frame) {
  double value = measure.identity();
  for (const Measured* range : ranges) value = measure.combine(value, range->values[m]);
  for (const Measured* range : ranges) {
    if (measure.is_area() || !(range->values[m] >= tie_floor(measure, value, frame))) continue;
    return {value, {range->keys[m], range->has_key[m] != 0}};
  }
  return {value};
}

}  // namespace

ScoreRanges::ScoreRanges(const Table& table, std::span<const kernels::BinarySegment> segments,
                         const kernels::BinaryRequest& request,
                         std::span<kernels::BinaryStatistics> statistics)
    : ranks_(*table.ranks),
      executor_(dynamic_cast<kernels::HostExecutor&>(*table.executor)),
      routes_(ranks_, executor_, segments, request.keep_placements, request.needs_positions()) {
  const std::vector<kernels::Window> windows = find_windows(statistics);
  kernels::BinaryRequest sorted = request;
  sorted.terms.clear();
  sorted.curve = 0;
  std::vector<kernels::BinaryStatistics> ranges =
      executor_.binary_ranges(routes_.arrived, windows, sorted);
  routes_.release();

  std::vector<Measured> own;
  own.reserve(ranges.size());
  for (const auto& range : ranges) own.push_back(measured_in(range, request.measures));
  const std::vector<std::vector<Measured>> by_rank = ranks_.gather(own);
  const double tolerance = kernels::tolerance_for(table.rows.weighted());
  for (std::size_t s = 0; s < statistics.size(); ++s) {
    kernels::BinaryStatistics& whole = statistics[s];
    whole.all = windows[s].all;
    whole.ranking = std::move(ranges[s].ranking);
    std::vector<const Measured*> parts;
    for (const std::vector<Measured>& rank : by_rank) {
      parts.push_back(&rank[s]);
      whole.sketch.insert(whole.sketch.end(), rank[s].sketch.begin(), rank[s].sketch.end());
    }
    for (std::size_t m = 0; whole.tally.rows.used > 0 && m < request.measures.size(); ++m) {
      whole.measures.push_back(combined(parts, m, request.measures[m], {whole.all, tolerance}));
    }
  }
  if (request.keep_placements) return_placements(ranges, statistics);
}

std::vector<kernels::Window> ScoreRanges::find_windows(
    std::span<const kernels::BinaryStatistics> statistics) {
  std::vector<Extent> own;
  own.reserve(statistics.size());
  for (const auto& segment : routes_.arrived) own.push_back(extent_of(executor_, segment));
  const std::vector<std::vector<Extent>> extents = ranks_.gather(own);

  std::vector<kernels::Window> windows;
  for (std::size_t s = 0; s < statistics.size(); ++s) {
    const auto is_open = [&](int rank) {
      return std::any_of(extents.begin() + rank + 1, extents.end(), [&](const auto& later) {
        return !later[s].keys.empty() && later[s].keys.low == extents[rank][s].keys.high;
      });
    };
    const double scale = routes_.arrived[s].rows.weighted()
                             ? kernels::weight_scale(kernels::total(statistics[s].tally.confusion))
                             : 1;
    kernels::Window& window = windows.emplace_back(window_of(ranks_, [&](int rank) -> Stretch {
      const auto& [keys, total, before_last_key] = extents[rank][s];
      if (keys.empty()) return {};
      if (!is_open(rank)) return {total * scale, total * scale, 1};
      return {total * scale, before_last_key * scale, keys.low < keys.high ? 1 : 0};
    }));
    window.scale = scale;
    window.open = is_open(ranks_.rank);
  }
  return windows;
}

void ScoreRanges::return_placements(std::span<const kernels::BinaryStatistics> ranges,
                                    std::span<kernels::BinaryStatistics> statistics) {
  for (int label = 0; label < 2; ++label) {
    std::vector<const double*> by_segment;
    for (const kernels::BinaryStatistics& range : ranges) {
      by_segment.push_back(static_cast<const double*>(range.placements[label].view.data));
    }
    const auto returned =
        std::make_shared<const std::vector<std::vector<double>>>(routes_.send_back(by_segment));
    for (std::size_t s = 0; s < statistics.size(); ++s) {
      statistics[s].placements[label] = {(*returned)[s], returned};
    }
  }
}

void ScoreRanges::renumber(std::span<const std::uint64_t* const> units,
                           std::span<kernels::BinaryStatistics> statistics) {
  const std::vector<std::uint64_t> arrived = routes_.send(units);
  for (std::size_t s = 0; s < statistics.size(); ++s) {
    executor_.renumber(statistics[s].ranking, arrived.data() + routes_.starts[s]);
  }
}

kernels::ReplicateCurves ScoreRanges::resample(const kernels::Ranking& ranking,
                                               std::span<const Measure> measures,
                                               const kernels::Draws& draws) {
  const auto locate = [&](std::span<const Stretch> own) {
    const auto stretches = ranks_.gather(std::vector(own.begin(), own.end()));
    std::vector<kernels::Window> windows;
    windows.reserve(own.size());
    for (std::size_t r = 0; r < own.size(); ++r) {
      windows.push_back(window_of(ranks_, [&](int rank) { return stretches[rank][r]; }));
    }
    return windows;
  };
  kernels::ReplicateCurves curves = executor_.resample_range(ranking, measures, draws, locate);
  const std::vector<std::vector<double>> by_rank = ranks_.gather(curves.values);
  for (std::size_t i = 0; i < curves.values.size(); ++i) {
    const Measure& measure = measures[i % measures.size()];
    curves.values[i] = measure.identity();
    for (const auto& values : by_rank)
      curves.values[i] = measure.combine(curves.values[i], values[i]);
  }
  return curves;
}

}  // namespace cumetrics::core
