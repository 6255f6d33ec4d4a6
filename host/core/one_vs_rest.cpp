#include "host/core/one_vs_rest.hpp"

#include <algorithm>

#include "host/core/class_counts.hpp"
#include "host/core/curves.hpp"
#include "host/core/sketches.hpp"

namespace cumetrics::core {
namespace {

bool covers(const Request& request) {
  return request.in(Family::ranking) || request.in(Family::probability);
}

bool is_micro(const Request& request) { return request.averaging == Averaging::micro; }

/// Only a ranking needs the flattened rows; sums just add up over the columns.
bool needs_flat_rows(const Request& request) {
  return is_micro(request) && request.in(Family::ranking);
}

}  // namespace

kernels::Column by_column(kernels::Executor& executor, const ArrayView& view) {
  if (view.columns == 1 || view.stride == size_of(view.dtype)) return {view};
  return executor.gather(view, nullptr, view.rows);
}

kernels::Column flattened(kernels::Executor& executor, const ArrayView& view) {
  if (view.data == nullptr) return {view.range(0, 0)};
  ArrayView transposed = view;
  std::swap(transposed.rows, transposed.columns);
  std::swap(transposed.stride, transposed.column_stride);
  const bool dense =
      view.column_stride == size_of(view.dtype) && view.stride == view.columns * view.column_stride;
  const kernels::Column flat =
      dense ? kernels::Column{view} : executor.gather(transposed, nullptr, view.columns);
  return {{flat.view.data, view.dtype, view.rows * view.columns, view.device}, flat.owner};
}

OneVsRest::OneVsRest(const Table& table, std::vector<Target> targets,
                     std::span<const Request> requests, std::vector<std::string> curves,
                     bool sketch)
    : table_(table),
      targets_(std::move(targets)),
      curves_(std::move(curves)),
      sketch_(sketch),
      plan_(requests, [](const Request& r) { return covers(r) && !needs_flat_rows(r); }),
      micro_plan_(requests, needs_flat_rows) {
  Parts::Batch batch;
  for (const Target& target : targets_)
    batch.add_slices(table, table.with(target.truth, target.scores), target.rule);
  parts_ = Parts(table, "columns", std::move(batch),
                 {.terms = plan_.terms,
                  .measures = plan_.measures,
                  .curve = arrays_for_curves(curves_),
                  .sketch = sketch});
}

kernels::Column OneVsRest::repeated(const ArrayView& view) const {
  ArrayView matrix = view;
  matrix.columns = table_.rows.prediction.columns;
  matrix.column_stride = 0;
  return flattened(*table_.executor, matrix);
}

void OneVsRest::flatten(const Flattened& flat) {
  const kernels::Column scores = flattened(*table_.executor, table_.rows.prediction);
  const kernels::Column weights = repeated(table_.rows.weights);
  const kernels::Column incomplete = repeated(table_.rows.incomplete);
  Table elements = table_.over(
      {flat.truth.view, scores.view, weights.view, incomplete.view, table_.rows.drop_nan},
      table_.starts);
  for (std::int64_t& start : elements.starts) start *= table_.rows.prediction.columns;
  Parts::Batch batch;
  batch.add_slices(elements, elements.rows, flat.rule);
  micro_ = Parts(elements, "elements", std::move(batch),
                 {.measures = micro_plan_.measures, .curve = arrays_for_curves(curves_)});
}

void OneVsRest::set_units(const std::uint64_t* units) {
  parts_.set_units(units);
  if (micro_plan_.empty()) return;
  const kernels::Column by_element =
      repeated({units, table_.rows.count(), table_.rows.truth.device});
  micro_.set_units(static_cast<const std::uint64_t*>(by_element.view.data));
}

void OneVsRest::add_curves(std::size_t slice, Report& report) const {
  for (std::size_t j = 0; sketch_ && j < targets_.size(); ++j) {
    report.sketches[std::to_string(j)] = sketch_of(parts_[j], targets_[j].rule.scores);
  }
  for (const std::string& name : curves_) {
    std::vector<const Curve*> members;
    for (std::size_t j = 0; j < targets_.size(); ++j) {
      Curve& curve = report.curves[name + "[" + targets_[j].name + "]"];
      curve = curve_of(name, parts_[j * table_.slices() + slice]);
      members.push_back(&curve);
    }
    report.curves[name + "_micro"] = curve_of(name, micro_[slice]);
    if (name == "roc" || name == "pr") report.curves[name + "_macro"] = mean_curve(name, members);
  }
}

std::vector<Confusion> OneVsRest::evaluate(std::size_t slice, const kernels::Draws* draws,
                                           std::span<const Request> requests, bool with_cells,
                                           Results& results) const {
  const std::size_t terms = plan_.terms.size();
  const bool with_sums = with_cells || terms > 0;
  std::vector<Confusion> cells(with_sums ? results.count() * targets_.size() : 0);
  std::vector<double> term_sums(results.count() * terms);
  for (std::size_t j = 0; (with_sums || !plan_.empty()) && j < targets_.size(); ++j) {
    const Samples samples = parts_.sample(j * table_.slices() + slice, draws, with_sums);
    for (std::int64_t replicate = 0; replicate < results.count(); ++replicate) {
      const Evidence e = samples[replicate];
      if (with_sums) cells[replicate * targets_.size() + j] = e.cells;
      for (std::size_t t = 0; t < terms; ++t) term_sums[replicate * terms + t] += e.terms[t];
      for (const Request& request : requests) {
        if (!covers(request) || is_micro(request)) continue;
        const double support =
            request.in(Family::ranking) ? e.all.tp * e.unit : e.cells.tp + e.cells.fn;
        results.add_member(replicate, request, j, plan_.evaluate(request, e), support);
      }
    }
  }

  const Samples flat = micro_plan_.empty() ? Samples() : micro_.sample(slice, draws, false);
  for (std::int64_t replicate = 0; replicate < results.count(); ++replicate) {
    for (const Request& request : requests) {
      if (!covers(request) || !is_micro(request)) continue;
      Result& result = results.at(replicate, request.slot);
      if (needs_flat_rows(request)) {
        result.set(micro_plan_.evaluate(request, flat[replicate]));
        continue;
      }
      const Confusion all =
          pooled(std::span(cells).subspan(replicate * targets_.size(), targets_.size()));
      result.set(plan_.evaluate(
          request,
          {.cells = all, .terms = std::span(term_sums).subspan(replicate * terms, terms)}));
    }
  }
  return cells;
}

}  // namespace cumetrics::core
