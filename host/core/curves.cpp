#include "host/core/curves.hpp"

#include <algorithm>
#include <cmath>
#include <cumetrics/error.hpp>

#include "host/core/definition.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

using kernels::CurveArray;

constexpr int grid_steps = 1000;

struct Axis {
  const char* name;
  CurveArray array;
};

struct Shape {
  std::string_view name;
  Axis x;
  Axis y;
  /// Precision is undefined at the origin.
  bool has_origin;
};

const Shape& shape_of(std::string_view name) {
  static constexpr std::array<Shape, 4> shapes = {{
      {"roc", {"fpr", CurveArray::fpr}, {"tpr", CurveArray::tpr}, true},
      {"det", {"fpr", CurveArray::fpr}, {"fnr", CurveArray::fnr}, true},
      {"pr", {"recall", CurveArray::tpr}, {"precision", CurveArray::precision}, false},
      {"counts", {"fp", CurveArray::fp}, {"tp", CurveArray::tp}, false},
  }};
  const auto* found = std::ranges::find(shapes, name, &Shape::name);
  if (found != shapes.end()) return *found;
  throw InputError("curves has " + quoted(name) +
                   R"(; the curves are "roc", "pr", "det" and "counts")");
}

/// The straight-line ROC, at the top where it is vertical; or the precision where the recall is
/// first reached.
double height(const Shape& shape, const Series& x, const Series& y, double at) {
  constexpr double slack = 1e-12;
  if (!shape.has_origin)
    return y[std::lower_bound(x.begin(), x.end(), at * (1 - slack)) - x.begin()];
  const auto next =
      static_cast<std::size_t>(std::upper_bound(x.begin(), x.end(), at * (1 + slack)) - x.begin());
  if (next == x.size()) return y.back();
  return std::lerp(y[next - 1], y[next], std::max(0., at - x[next - 1]) / (x[next] - x[next - 1]));
}

}  // namespace

unsigned arrays_for_curves(const std::vector<std::string>& names) {
  unsigned arrays = 0;
  for (const std::string& name : names) {
    arrays |=
        kernels::curve_set(CurveArray::threshold, shape_of(name).x.array, shape_of(name).y.array);
  }
  return arrays;
}

Curve curve_of(std::string_view name, const kernels::BinaryStatistics& statistics) {
  const Shape& shape = shape_of(name);
  Curve curve;
  for (const Axis& axis : {shape.x, shape.y, Axis{"thresholds", CurveArray::threshold}}) {
    const kernels::Buffer<double>& array = statistics.curve[axis.array];
    curve.arrays[axis.name] = {
        {array.get() + (shape.has_origin ? 0 : 1), array.get() + statistics.curve.length}, array};
  }
  if (name == "counts") return curve;
  if (statistics.all.fp == 0 && shape.has_origin) curve.reason = no_negatives;
  if (statistics.all.tp == 0)
    curve.reason = statistics.tally.rows.used > 0 ? no_positives : no_rows;
  return curve;
}

Curve mean_curve(std::string_view name, std::span<const Curve* const> curves) {
  const Shape& shape = shape_of(name);
  const auto defined =
      std::ranges::count_if(curves, [](const Curve* c) { return c->reason.empty(); });
  std::vector<double> grid(grid_steps + 1);
  std::vector<double> heights(grid.size(), defined > 0 ? 0 : undefined);
  for (int i = 0; i <= grid_steps; ++i) grid[i] = i / static_cast<double>(grid_steps);
  for (const Curve* curve : curves) {
    if (!curve->reason.empty()) continue;
    const Series& x = curve->at(shape.x.name);
    const Series& y = curve->at(shape.y.name);
    for (int i = 0; i <= grid_steps; ++i) heights[i] += height(shape, x, y, grid[i]);
  }
  for (double& sum : heights) sum /= static_cast<double>(defined);
  return {
      {{shape.x.name, series_of(std::move(grid))}, {shape.y.name, series_of(std::move(heights))}},
      defined > 0 ? "" : "the curve of every class is undefined"};
}

Series series_of(std::vector<double> values) {
  const auto owner = std::make_shared<const std::vector<double>>(std::move(values));
  return {*owner, owner};
}

}  // namespace cumetrics::core
