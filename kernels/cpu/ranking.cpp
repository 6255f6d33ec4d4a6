#include "kernels/cpu/ranking.hpp"

#include <algorithm>
#include <functional>

#include "kernels/cpu/points.hpp"

namespace cumetrics::kernels::cpu {
namespace {

template <class Word>
class CurveEvaluation {
 public:
  CurveEvaluation(Workers& workers, const SortedRows<Word>& sorted, const Window* window)
      : workers_(workers), sorted_(sorted), tiles_(sorted.tiles()) {
    for_each_tile([&](std::int64_t tile) { tiles_[tile] = summarise(sorted, tile); });
    const std::int64_t size = workers.tuning.group_tiles;
    for (std::int64_t first = 0; first < sorted.tiles(); first += size) {
      groups_.push_back(scan_in_sequence(&tiles_[first], smaller(size, sorted.tiles() - first)));
    }
    whole_ = scan_in_sequence(groups_.data(), std::ssize(groups_));
    index_ = {tiles_.data(), groups_.data(), size};
    frame_ = {whole_.total, tolerance_for(sorted.weights != nullptr)};
    if (window == nullptr) return;
    // Points are numbered within the range.
    const Stretch before{window->before.total, window->before.last_point};
    for (Stretch& group : groups_) group = merge(before, group);
    frame_.all = window->all;
  }

  [[nodiscard]] const Stretch& whole() const { return whole_; }

  void evaluate(const BinaryRequest& request, const CurveArrays& curve, BinaryStatistics& result) {
    const std::vector<Measure>& measures = request.measures;
    const std::int64_t tiles = sorted_.tiles();
    std::vector<double> by_tile(measures.size() * tiles);
    std::vector<std::vector<Point>> sketches(request.sketch ? tiles : 0);
    result.all = frame_.all;
    curve.write_origin(frame_.all, index_.origin(0).previous_point());
    for_each_tile([&](std::int64_t tile) {
      const TilePoints points(sorted_, index_, tile);
      for (std::size_t m = 0; m < measures.size(); ++m) {
        by_tile[m * tiles + tile] = points.reduce(measures[m], frame_);
      }
      points.write(curve, frame_.all);
      if (request.sketch) sketches[tile] = points.sketch(frame_.all);
    });

    for (std::size_t m = 0; m < measures.size(); ++m) {
      result.measures.push_back(finish(measures[m], std::span(by_tile).subspan(m * tiles, tiles)));
    }
    for (const std::vector<Point>& kept : sketches) {
      result.sketch.insert(result.sketch.end(), kept.begin(), kept.end());
    }
  }

  void write_rows(const RowResults& results, const CurveArrays& curve) {
    for_each_tile([&](std::int64_t tile) {
      std::int64_t point = index_.origin(tile).points_before() + 1;
      const std::int64_t end = smaller(sorted_.count, (tile + 1) * curve_tile);
      for (std::int64_t row = tile * curve_tile; row < end; ++row) {
        results.write(row, sorted_.positive(row), point, curve);
        point += sorted_.closes(row);
      }
    });
  }

 private:
  template <class Body>
  void for_each_tile(Body body) {
    workers_.for_each_range(sorted_.count, [&](std::int64_t begin, std::int64_t end) {
      for (auto tile = divide_up(begin, curve_tile); tile < divide_up(end, curve_tile); ++tile) {
        body(tile);
      }
    });
  }

  MeasureResult finish(const Measure& measure, std::span<const double> by_tile) const {
    const auto value_of = [&](std::int64_t tile) { return by_tile[tile]; };
    if (measure.is_area()) return {merge_pairwise(std::ssize(by_tile), value_of, std::plus())};

    const double origin = at_origin(measure, frame_);
    const double best = larger(origin, std::ranges::max(by_tile));
    const double floor = tie_floor(measure, best, frame_);
    const auto winner = std::ranges::find_if(by_tile, [=](double value) { return value >= floor; });
    if (origin >= floor || winner == by_tile.end()) return {best};
    const TilePoints points(sorted_, index_, winner - by_tile.begin());
    return {best, {points.key_of_first(measure, frame_, floor), true}};
  }

  Workers& workers_;
  const SortedRows<Word>& sorted_;
  std::vector<Stretch> tiles_;
  std::vector<Stretch> groups_;
  Stretch whole_;
  CurveIndex index_;
  CurveFrame frame_;
};

template <class T>
T* fill_column(Workers& workers, Column& column, std::int64_t rows, T value) {
  const Buffer<T> values = workers.pool.take<T>(rows);
  workers.for_each_range(rows, [&](std::int64_t begin, std::int64_t end) {
    std::fill(&values[begin], values.get() + end, value);
  });
  column = column_of(values, rows);
  return values.get();
}

}  // namespace

template <class Word>
void evaluate_curve(Workers& workers, const SortedRows<Word>& sorted, const Window* window,
                    const std::uint64_t* positions, std::int64_t input_rows,
                    const BinaryRequest& request, BinaryStatistics& result) {
  CurveEvaluation<Word> evaluation(workers, sorted, window);
  result.curve = {request.curve_to_compute(), evaluation.whole().points + 1, allocate_result};
  const CurveArrays curve = result.curve.arrays(sorted.unit());
  evaluation.evaluate(request, curve, result);

  RowResults by_row{positions};
  if (request.keep_placements) {
    by_row.negative_placements = fill_column(workers, result.placements[0], input_rows, undefined);
    by_row.positive_placements = fill_column(workers, result.placements[1], input_rows, undefined);
  }
  if (request.keep_ranks) by_row.ranks = fill_column(workers, result.ranks, input_rows, 0U);
  if (request.scatters()) evaluation.write_rows(by_row, curve);
}

template void evaluate_curve(Workers&, const SortedRows<std::uint32_t>&, const Window*,
                             const std::uint64_t*, std::int64_t, const BinaryRequest&,
                             BinaryStatistics&);
template void evaluate_curve(Workers&, const SortedRows<std::uint64_t>&, const Window*,
                             const std::uint64_t*, std::int64_t, const BinaryRequest&,
                             BinaryStatistics&);

}  // namespace cumetrics::kernels::cpu
