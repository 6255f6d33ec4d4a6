#include "host/core/multiclass.hpp"

#include <algorithm>
#include <cmath>
#include <cumetrics/error.hpp>

#include "host/core/class_counts.hpp"
#include "host/core/curves.hpp"
#include "host/core/keys.hpp"
#include "host/core/ranks/ranks.hpp"
#include "host/core/sketches.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

bool any_in(std::span<const Request> requests, Family family) {
  return std::ranges::any_of(requests, [=](const Request& request) { return request.in(family); });
}

/// Slices of hard labels keep the classes that all the rows have.
std::vector<Number> classes_for(const Table& table, const MulticlassOptions& options,
                                const CountedClasses* overall) {
  const bool discovered = options.classes.empty() && table.rows.prediction.columns == 1;
  if (!discovered) return options.classes;
  return overall != nullptr ? overall->labels : table.reader->find_classes(table, options);
}

}  // namespace

MulticlassEvaluation::MulticlassEvaluation(Table rows, const Options& options,
                                           const MulticlassEvaluation* overall)
    : Evaluation(std::move(rows)) {
  requests_ = overall != nullptr ? overall->requests_ : parse_metrics(task, options.metrics);
  counted_ = count_classes(table, options,
                           classes_for(table, options, overall ? &overall->counted_ : nullptr));
  table.reader->complete(table, counted_);
  const ArrayView& scores = table.rows.prediction;
  row_rule_ = {kernels::encoding_of(scores.dtype), {}, options.logits, counted_.rule.ignore};
  if (overall == nullptr) keep_supported(options);

  std::vector<std::string> names;
  const bool per_class =
      std::ranges::count(requests_, Averaging::per_class, &Request::averaging) > 0;
  for (std::size_t j = 0; (per_class || scores.columns > 1) && j < counted_.labels.size(); ++j) {
    names.push_back(label_name(counted_.labels[j], options.label_names));
  }
  slots = assign_slots(requests_, "classes", names);
  const bool sketch =
      overall == nullptr && scores.columns > 1 && wants_sketch(options, scores.columns);
  if (any_in(requests_, Family::ranking) || !options.curves.empty() || sketch) {
    rank_columns(options, names, sketch);
  }
  if (any_in(requests_, Family::pairs)) pairs_.emplace(table, counted_, requests_);
  for (const Request& request : requests_) {
    if (request.in(Family::rows))
      row_metrics_.emplace_back(table, counted_.truth.view, scores, row_rule_, request);
  }
  if (!table.reader->wants_reports()) return;
  passes =
      4 + scores.columns * ((one_vs_rest_ ? 2 : 0) + (pairs_ ? 2 : 0)) + std::ssize(row_metrics_);
  width = 3 * std::int64_t{counted_.rule.classes};
  needs_units = pairs_ || (one_vs_rest_ && one_vs_rest_->needs_flattening());

  for (std::size_t slice = 0; slice < table.slices(); ++slice) {
    const kernels::CellStatistics& counts = counted_.counts[slice];
    Report& report = start_report(task, counts.tally.rows);
    report.settings.ignore = options.ignore;
    report.settings.logits = options.logits;
    report.classes = counted_.labels;
    report.class_confusion =
        class_confusions(counted_.rule, counts.cells.get(), 1, counted_.indices);
    if (counted_.with_matrix) report.confusion_matrix = matrix_of(slice);
    if (one_vs_rest_) one_vs_rest_->add_curves(slice, report);
  }
  fill_reports(slots.size());
}

void MulticlassEvaluation::keep_supported(const Options& options) {
  const ArrayView& scores = table.rows.prediction;
  if (scores.columns == 1 && !options.curves.empty()) {
    throw InputError("curves need scores, and " + table.argument + " has one label a row");
  }
  const auto demands = [](Demand demand) {
    return [demand](const Request& request) { return request.definition->demand == demand; };
  };
  const auto drop = [&](Demand demand, const std::string& problem) {
    const auto found = std::ranges::find_if(requests_, demands(demand));
    if (found != requests_.end() && options.metrics) throw InputError(found->name + problem);
    std::erase_if(requests_, demands(demand));
  };
  if (scores.columns == 1) {
    const std::string problem = " needs scores, and " + table.argument + " has one label a row";
    for (const Demand demand : {Demand::scores, Demand::probabilities}) drop(demand, problem);
  }
  if (options.logits || std::ranges::none_of(requests_, demands(Demand::probabilities))) return;

  const DerivedColumn distance(
      table, "distance",
      table.executor->row_values(counted_.truth.view, scores, {RowFormula::Kind::simplex_distance},
                                 row_rule_),
      {});
  if (!table.reader->wants_reports()) return;
  const kernels::Range<std::uint64_t>& keys = distance.parts[0].tally.score_keys;
  const Number farthest =
      keys.empty() ? 0 : number_of_key(keys.low, kernels::encoding_of(DType::float64));
  if (farthest <= (size_of(table.reader->score_dtype(table)) == 2 ? 2e-2 : 1e-3)) return;
  drop(Demand::probabilities,
       " needs probabilities, and " + table.argument +
           (farthest == kernels::infinity
                ? " has values outside [0, 1]"
                : " has a row whose sum is " + text_of(std::round(farthest * 1e4) / 1e4) +
                      " from 1") +
           "; use logits=True if the scores are logits");
}

void MulticlassEvaluation::rank_columns(const Options& options,
                                        const std::vector<std::string>& names, bool sketch) {
  kernels::Executor& executor = *table.executor;
  const ArrayView& truth = counted_.truth.view;
  const kernels::Encoding labels = kernels::encoding_of(truth.dtype);
  const kernels::OptionalKey ignore = key_of(counted_.rule.ignore, labels);
  // Replicates read the sorted rows, so this copy need not last.
  const kernels::Column scores = by_column(executor, table.rows.prediction);
  std::vector<OneVsRest::Target> targets;
  targets.reserve(names.size());
  for (const std::int32_t column : counted_.indices) {
    targets.push_back({names[targets.size()],
                       truth,
                       scores.view.column(column),
                       {labels, row_rule_.scores, key_of(column, labels), ignore}});
  }
  OneVsRest& columns =
      one_vs_rest_.emplace(table, std::move(targets), requests_, options.curves, sketch);
  if (!columns.needs_flattening()) return;
  const kernels::Encoding flags = kernels::encoding_of(DType::int8);
  columns.flatten({executor.one_hot(truth, table.rows.prediction.columns, counted_.rule.ignore),
                   {flags, row_rule_.scores, key_of(1, flags), key_of(2, flags)}});
}

Series MulticlassEvaluation::matrix_of(std::size_t slice) const {
  const double* cells = counted_.counts[slice].cells.get();
  const std::size_t size = counted_.indices.size() * counted_.indices.size();
  const kernels::Buffer<double> matrix = kernels::allocate_result(static_cast<std::int64_t>(size));
  double* next = matrix.get();
  for (const std::int32_t truth : counted_.indices) {
    for (const std::int32_t predicted : counted_.indices)
      *next++ = cells[counted_.rule.first_cell(truth, predicted)];
  }
  return {{matrix.get(), size}, matrix};
}

std::vector<std::int32_t> MulticlassEvaluation::classes() const {
  std::vector<std::int32_t> classes = used_rows(table, counted_);
  const kernels::Column truth = table.executor->to_host(counted_.truth.view);
  for (std::int64_t row = 0; row < truth.view.rows; ++row) {
    if (classes[row] == unused_row) continue;
    classes[row] = counted_.rule.class_of(static_cast<double>(number_at(truth.view, row)));
  }
  return classes;
}

void MulticlassEvaluation::set_units(const std::uint64_t* units) {
  units_ = units;
  if (one_vs_rest_) one_vs_rest_->set_units(units);
  if (pairs_) pairs_->set_units(units);
  for (RowMetric& metric : row_metrics_) metric.set_units(units);
}

void MulticlassEvaluation::evaluate(std::size_t slice, const kernels::Draws* draws,
                                    Results& results) const {
  if (draws == nullptr) {
    evaluate_cells(requests_, reports[slice].class_confusion, reports[slice].class_confusion, 0,
                   results);
  } else if (std::ranges::any_of(requests_, reads_cells)) {
    kernels::CellRule rule = counted_.rule;
    rule.full = false;
    const std::vector<double> cells =
        merged(table.ranks,
               table.executor->resample_cells(
                   table.slice(table.with(counted_.truth.view, counted_.predicted.view), slice),
                   rule, units_ != nullptr ? units_ + table.starts[slice] : nullptr, *draws));
    for (std::int64_t replicate = 0; replicate < draws->count; ++replicate) {
      const auto classes =
          class_confusions(rule, &cells[replicate], draws->count, counted_.indices);
      evaluate_cells(requests_, classes, classes, replicate, results);
    }
  }
  if (one_vs_rest_) one_vs_rest_->evaluate(slice, draws, requests_, false, results);
  if (pairs_) pairs_->evaluate(slice, draws, results);
  for (const RowMetric& metric : row_metrics_) {
    results.add_all(metric.request, 0, metric.values(slice, draws, reports[slice].rows));
  }
}

}  // namespace cumetrics::core
