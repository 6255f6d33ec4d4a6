#include "kernels/points.hpp"

#include <algorithm>

#include "kernels/math/sketch.hpp"

namespace cumetrics::kernels {
namespace {

/// Points in the scaled weights of `SortedRows`.
struct Curve {
  std::span<const Point> points;
  const Encoding& encoding;
  double scale;

  [[nodiscard]] Counts at(std::int64_t i) const { return i < 0 ? Counts{} : points[i].at * scale; }
  [[nodiscard]] double score(std::int64_t i) const { return value_of_key(points[i].key, encoding); }
  [[nodiscard]] double next_score(std::int64_t i) const {
    return score(smaller(i + 1, std::ssize(points) - 1));
  }
};

template <Measure::Kind Kind>
MeasureResult reduce(const Curve& curve, const Measure& measure, const CurveFrame& frame) {
  const std::int64_t count = std::ssize(curve.points);
  const auto value = [&](std::int64_t i) {
    const Step step{curve.at(i - 1), curve.at(i),
                    Measure{Kind}.reads_scores() ? curve.score(i) : 0};
    return evaluate(Kind, measure.parameter, step, frame);
  };
  if (measure.is_area()) {
    long double area = 0;
    for (std::int64_t i = 0; i < count; ++i) area += value(i);
    return {static_cast<double>(area)};
  }
  const double origin = at_origin(measure, frame);
  double best = origin;
  for (std::int64_t i = 0; i < count; ++i) best = larger(best, value(i));
  const double floor = tie_floor(measure, best, frame);
  for (std::int64_t i = 0; !(origin >= floor) && i < count; ++i) {
    if (value(i) >= floor) return {best, {curve.points[i].key, true}};
  }
  return {best};
}

}  // namespace

std::vector<Point> points_of_table(std::span<const std::uint64_t> table, std::uint64_t first_key) {
  std::vector<Point> points(table.size() / 2);
  std::size_t count = 0;
  std::int64_t negatives = 0;
  std::int64_t positives = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    negatives += static_cast<std::int64_t>(table[2 * i]);
    positives += static_cast<std::int64_t>(table[2 * i + 1]);
    points[count] = {first_key + i,
                     {static_cast<double>(positives), static_cast<double>(negatives)}};
    count += (table[2 * i] | table[2 * i + 1]) != 0;
  }
  points.resize(count);
  return points;
}

std::vector<Point> merge(std::span<const Point> a, std::span<const Point> b) {
  std::vector<Point> both;
  both.reserve(larger(a.size(), b.size()));
  Counts in_a;
  Counts in_b;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool from_a = j == b.size() || (i < a.size() && a[i].key <= b[j].key);
    const std::uint64_t key = from_a ? a[i].key : b[j].key;
    if (from_a) in_a = a[i++].at;
    if (j < b.size() && b[j].key == key) in_b = b[j++].at;
    both.push_back({key, in_a + in_b});
  }
  return both;
}

void evaluate_points(std::span<const Point> points, const Encoding& encoding, bool weighted,
                     const BinaryRequest& request, BinaryStatistics& result) {
  const std::int64_t count = std::ssize(points);
  const Curve curve{points, encoding, weighted ? weight_scale(total(result.tally.confusion)) : 1};
  const CurveFrame frame{curve.at(count - 1), tolerance_for(weighted)};
  result.all = frame.all;
  for (const Measure& measure : request.measures) {
    with_constant<measure_kinds>(measure.kind, [&]<class Kind>(Kind) {
      result.measures.push_back(reduce<Kind::value>(curve, measure, frame));
    });
  }

  result.curve = {request.curve, count + 1, allocate_result};
  const CurveArrays arrays = result.curve.arrays(1 / curve.scale);
  arrays.write_origin(frame.all);
  arrays.for_each_rate(frame.all, [&](double* array, auto formula) {
    for (std::int64_t i = 0; i < count; ++i) array[i + 1] = formula(curve.at(i));
  });
  double* thresholds = arrays[CurveArray::threshold];
  for (std::int64_t i = 0; thresholds != nullptr && i < count; ++i) {
    thresholds[i + 1] = curve.score(i);
  }
  if (!request.sketch) return;
  for_each_kept(curve, std::int64_t{0}, count - 1, frame.all,
                [&](std::int64_t i) { result.sketch.push_back(points[i]); });
}

}  // namespace cumetrics::kernels
