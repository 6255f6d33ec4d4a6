// Replicates of a curve. A block of replicates sits in the vector lanes, so a sorted row is read
// once for all of them and no sum crosses lanes.

#include <algorithm>
#include <optional>

#include "kernels/cpu/draws.hpp"
#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/points.hpp"
#include "kernels/cpu/vectorized.hpp"
#include "kernels/math/bootstrap.hpp"

namespace cumetrics::kernels::cpu {
namespace {

constexpr int lanes = replicate_block;
/// A segment's draws fit in the L1 cache.
constexpr int segment_rows = 512;

/// Counts for each replicate of a block. Without weights a segment's counts fit 16 bits, unless its
/// draws average 32: the chance of even one such draw is below 1e-35.
template <class Count>
struct LaneCounts {
  alignas(64) Count tp[lanes] = {};
  alignas(64) Count fp[lanes] = {};

  Counts operator[](int lane) const {
    return {static_cast<double>(tp[lane]), static_cast<double>(fp[lane])};
  }
  void set(int lane, Counts counts) {
    tp[lane] = counts.tp;
    fp[lane] = counts.fp;
  }
};

template <class Count>
class Segment {
 public:
  Segment(const Ranking& ranking, const Draws& draws, std::int64_t segment, std::int64_t block)
      : sorted_(ranking.sorted),
        begin_(segment * segment_rows),
        count_(flag_rows(sorted_, segment, flags_, segment_rows)) {
    constexpr int octets = lanes / 8;
    constexpr int piece = 128;
    alignas(64) std::uint64_t words[octets][piece];
    for (int first = 0; first < count_; first += piece) {
      const int count = smaller(piece, count_ - first);
      for (int octet = 0; octet < octets; ++octet) {
        fill_words(draws, &ranking.units[begin_ + first], count, block * octets + octet,
                   words[octet]);
      }
      vectorized([count, in = +words, out = &draws_[first * lanes]] {
        alignas(64) std::uint64_t by_row[piece][octets];
        for (int i = 0; i < count; ++i) {
          for (int octet = 0; octet < octets; ++octet) by_row[i][octet] = in[octet][i];
        }
        std::copy_n(reinterpret_cast<const std::uint8_t*>(by_row), count * lanes, out);
      });
    }
  }

  void first_walk(SegmentWalk* walks) const {
    vectorized([this, walks] {
      int head = 1;
      while (head < count_ && !closes(head - 1)) ++head;
      LaneCounts<Count> counts;
      std::int64_t points = 0;
      walk(0, head, counts, [&](int) { ++points; });
      const LaneCounts<Count> first = counts;
      LaneCounts<Count> last = counts;
      alignas(64) decltype(Count{} * Count{}) area[lanes] = {};
      walk(head, count_, counts, [&](int) {
        ++points;
        for (int lane = 0; lane < lanes; ++lane) {
          area[lane] += discordant_area<Count>(counts.tp[lane] - last.tp[lane], last.fp[lane],
                                               counts.fp[lane]);
          last.tp[lane] = counts.tp[lane];
          last.fp[lane] = counts.fp[lane];
        }
      });
      for (int lane = 0; lane < lanes; ++lane) {
        walks[lane] = {
            {counts[lane], last[lane], points}, first[lane], static_cast<double>(area[lane])};
      }
    });
  }

  /// Combines the segment's steps into each replicate's entry of `values`.
  template <Measure::Kind Kind>
  void second_walk(double parameter, const SegmentOrigin* origins, const CurveFrame* frames,
                   double* values) const {
    vectorized([=, this] {
      constexpr Measure measure{Kind};
      LaneCounts<double> start;
      LaneCounts<double> last;
      LaneCounts<double> all;
      alignas(64) double own[lanes];
      for (int lane = 0; lane < lanes; ++lane) {
        start.set(lane, origins[lane].start);
        last.set(lane, origins[lane].previous_point);
        all.set(lane, frames[lane].all);
        own[lane] = measure.identity();
      }
      const double tolerance = frames[0].tolerance;
      LaneCounts<Count> counts;
      walk(0, count_, counts, [&](int row) {
        // Only positives add to this area, and they come last in a tie.
        if (Kind == Measure::Kind::precision_area && !is_positive(row)) return;
        const double score = measure.reads_scores() ? sorted_.score(begin_ + row) : 0;
        for (int lane = 0; lane < lanes; ++lane) {
          const Step step{last[lane], start[lane] + counts[lane], score};
          own[lane] =
              measure.combine(own[lane], evaluate(Kind, parameter, step, {all[lane], tolerance}));
          last.set(lane, step.after);
        }
      });
      for (int lane = 0; lane < lanes; ++lane)
        values[lane] = measure.combine(values[lane], own[lane]);
    });
  }

 private:
  [[nodiscard]] bool is_positive(int row) const { return (flags_[row] & 1) != 0; }
  [[nodiscard]] bool closes(int row) const { return flags_[row] > 1; }

  template <class OnPoint>
  void walk(int from, int to, LaneCounts<Count>& counts, OnPoint on_point) const {
    for (int row = from; row < to; ++row) {
      const std::int16_t* draws = &draws_[row * lanes];
      if constexpr (std::is_integral_v<Count>) {
        const auto positive = static_cast<Count>(-static_cast<int>(is_positive(row)));
        for (int lane = 0; lane < lanes; ++lane) {
          counts.tp[lane] += draws[lane] & positive;
          counts.fp[lane] += draws[lane] & ~positive;
        }
      } else {
        const Counts weight = sorted_.counts(begin_ + row);
        for (int lane = 0; lane < lanes; ++lane)
          counts.set(lane, counts[lane] + weight * draws[lane]);
      }
      if (closes(row)) on_point(row);
    }
  }

  alignas(64) std::uint32_t flags_[segment_rows];
  SortedRows<std::uint64_t> sorted_;
  std::int64_t begin_;
  int count_;
  /// The narrowest type in a loop sets its vector width, and bytes would fill half a vector.
  alignas(64) std::int16_t draws_[segment_rows * lanes];
};

template <class Count>
class CurveResampler {
 public:
  CurveResampler(Workers& workers, const Ranking& ranking, const Draws& draws,
                 const HostExecutor::Locate& locate)
      : workers_(workers),
        ranking_(ranking),
        draws_(draws),
        segments_(divide_up(ranking.sorted.count, segment_rows)),
        origins_(workers.pool.take<SegmentOrigin>(segments_ * draws.count)),
        areas_(draws.count) {
    const auto walks = workers.pool.take<SegmentWalk>(segments_ * draws.count);
    for_each_segment([&](std::int64_t, std::int64_t segment, std::int64_t block) {
      Segment<Count>(ranking, draws, segment, block).first_walk(&walks[slot(segment, block)]);
    });
    std::vector<Stretch> stretches(draws.count);
    join(walks.get(), stretches);
    for (const Stretch& own : stretches) {
      frames_.push_back({own.total, tolerance_for(ranking.sorted.weights != nullptr)});
    }
    if (!locate) return;
    const std::vector<Window> windows = locate(stretches);
    for (std::int64_t replicate = 0; replicate < draws.count; ++replicate) {
      stretches[replicate] = windows[replicate].before;
      frames_[replicate].all = windows[replicate].all;
    }
    join(walks.get(), stretches);
  }

  ReplicateCurves evaluate(std::span<const Measure> measures) {
    const std::vector<double> by_chunk = second_walks(measures);
    ReplicateCurves result;
    for (std::int64_t replicate = 0; replicate < draws_.count; ++replicate) {
      result.all.push_back(frames_[replicate].all);
      for (std::size_t m = 0; m < measures.size(); ++m) {
        double value = needs_second_walk(measures[m]) ? at_origin(measures[m], frames_[replicate])
                                                      : areas_[replicate];
        for (std::size_t i = m * draws_.count + replicate; i < by_chunk.size();
             i += measures.size() * draws_.count) {
          value = measures[m].combine(value, by_chunk[i]);
        }
        result.values.push_back(value);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] std::int64_t slot(std::int64_t segment, std::int64_t block) const {
    return (block * segments_ + segment) * lanes;
  }

  /// Extends each replicate's stretch by its walks.
  void join(const SegmentWalk* walks, std::span<Stretch> stretches) {
    workers_.for_each(draws_.count / lanes, [&](std::int64_t block) {
      JoinedWalk joined[lanes];
      for (int lane = 0; lane < lanes; ++lane) joined[lane] = {stretches[block * lanes + lane]};
      for (std::int64_t i = slot(0, block); i < slot(segments_, block); ++i) {
        origins_[i] = joined[i % lanes].append(walks[i]);
      }
      for (int lane = 0; lane < lanes; ++lane) {
        stretches[block * lanes + lane] = joined[lane].stretch;
        areas_[block * lanes + lane] = joined[lane].discordant_area;
      }
    });
  }

  template <class Body>
  void for_each_segment(Body body) {
    workers_.for_each_chunk(ranking_.sorted.count, draws_.count / lanes,
                            [&](auto chunk, auto begin, auto end, auto block) {
                              for (auto s = divide_up(begin, segment_rows);
                                   s < divide_up(end, segment_rows); ++s) {
                                body(chunk, s, block);
                              }
                            });
  }

  /// By chunk, measure and replicate.
  std::vector<double> second_walks(std::span<const Measure> measures) {
    std::vector<double> values;
    if (std::ranges::none_of(measures, needs_second_walk)) return values;
    for (std::int64_t chunk = 0; chunk < workers_.chunks(ranking_.sorted.count); ++chunk) {
      for (const Measure& m : measures) values.insert(values.end(), draws_.count, m.identity());
    }
    for_each_segment([&](std::int64_t chunk, std::int64_t index, std::int64_t block) {
      const SegmentOrigin* origins = &origins_[slot(index, block)];
      const CurveFrame* frames = &frames_[block * lanes];
      std::optional<Segment<Count>> segment;
      for (std::size_t m = 0; m < measures.size(); ++m) {
        bool matters = false;
        for (int lane = 0; lane < lanes && !matters; ++lane) {
          matters = must_walk(measures[m], origins[lane], frames[lane]);
        }
        if (!matters) continue;
        if (!segment) segment.emplace(ranking_, draws_, index, block);
        double* own = &values[(chunk * measures.size() + m) * draws_.count + block * lanes];
        with_constant<measure_kinds>(measures[m].kind, [&]<class Kind>(Kind) {
          segment->template second_walk<Kind::value>(measures[m].parameter, origins, frames, own);
        });
      }
    });
    return values;
  }

  Workers& workers_;
  const Ranking& ranking_;
  const Draws& draws_;
  std::int64_t segments_;
  Buffer<SegmentOrigin> origins_;
  std::vector<CurveFrame> frames_;
  std::vector<double> areas_;
};

}  // namespace

void CpuExecutor::renumber(Ranking& ranking, const std::uint64_t* units) {
  workers.for_each_range(ranking.sorted.count, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) ranking.units[row] = units[ranking.units[row]];
  });
}

ReplicateCurves CpuExecutor::resample_range(const Ranking& ranking,
                                            std::span<const Measure> measures, const Draws& draws,
                                            const Locate& locate) {
  return ranking.weights
             ? CurveResampler<double>(workers, ranking, draws, locate).evaluate(measures)
             : CurveResampler<std::int16_t>(workers, ranking, draws, locate).evaluate(measures);
}

}  // namespace cumetrics::kernels::cpu
