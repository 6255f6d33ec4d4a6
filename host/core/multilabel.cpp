#include "host/core/multilabel.hpp"

#include <algorithm>
#include <cumetrics/error.hpp>

#include "host/core/class_counts.hpp"
#include "host/core/keys.hpp"
#include "host/core/labels.hpp"
#include "host/core/scores.hpp"
#include "host/core/sketches.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {

MultilabelEvaluation::MultilabelEvaluation(Table rows, const Options& options,
                                           const MultilabelEvaluation* overall)
    : Evaluation(std::move(rows)),
      rule_(binary_rule(table.rows, {.threshold = options.threshold, .logits = options.logits})) {
  kernels::Executor& executor = *table.executor;
  const std::int64_t count = table.rows.truth.columns;
  if (!options.label_names.empty() && std::ssize(options.label_names) != count) {
    throw InputError("classes has " + counted(std::ssize(options.label_names), "name") +
                     " but y_true has " + counted(count, "column"));
  }
  requests_ = overall != nullptr ? overall->requests_ : parse_metrics(task, options.metrics);
  truth_ = by_column(executor, table.rows.truth);
  scores_ = by_column(executor, table.rows.prediction);
  std::vector<Number> labels;
  std::vector<std::string> names;
  std::vector<OneVsRest::Target> targets;
  for (std::int64_t j = 0; j < count; ++j) {
    names.push_back(label_name(labels.emplace_back(j), options.label_names));
    targets.push_back({names.back(), truth_.view.column(j), scores_.view.column(j), rule_});
  }
  columns_ = std::make_unique<OneVsRest>(table, std::move(targets), requests_, options.curves,
                                         overall == nullptr && wants_sketch(options, count));
  const Parts& parts = columns_->parts();
  if (overall != nullptr) {
    threshold_ = overall->threshold_;
  } else {
    check_columns(parts, options);
  }

  slots = assign_slots(requests_, "labels", names);
  needs_units = columns_->needs_flattening();
  if (needs_units) columns_->flatten({flattened(executor, table.rows.truth), rule_});
  for (const Request& request : requests_) {
    if (!request.in(Family::rows)) continue;
    row_metrics_.emplace_back(table, table.rows.truth, table.rows.prediction,
                              kernels::RowRule{rule_.scores, rule_.threshold}, request);
  }
  if (!table.reader->wants_reports()) return;
  passes = 2 * count + std::ssize(row_metrics_);
  width = 4 * count;

  for (std::size_t slice = 0; slice < table.slices(); ++slice) {
    Report& report = start_report(task, parts[slice].tally.rows);
    report.settings.logits = options.logits;
    report.settings.threshold = threshold_;
    report.classes = labels;
    for (std::int64_t j = 0; threshold_ && j < count; ++j) {
      report.class_confusion.push_back(parts[j * table.slices() + slice].tally.confusion);
    }
    columns_->add_curves(slice, report);
  }
  fill_reports(slots.size());
}

void MultilabelEvaluation::check_columns(const Parts& columns, const Options& options) {
  kernels::BinaryTally all;
  for (const kernels::BinaryStatistics& column : columns.statistics())
    all = merge(all, column.tally);
  table.check(faults_of_columns(columns.statistics()), kernels::total(all.confusion));
  if (!has_conventional_labels(all, rule_)) {
    refuse_indicators(*table.executor, table.with(truth_.view, scores_.view), rule_);
  }
  if (!table.reader->wants_reports()) return;
  const ScoreRange scores(all.score_keys, rule_.scores, options.threshold, options.logits);
  scores.keep_supported(requests_, options.metrics.has_value(), table.argument);
  threshold_ = scores.threshold();
}

std::vector<std::int32_t> MultilabelEvaluation::classes() const {
  return row_classes(*table.executor, table.rows.output(0), {rule_.labels, rule_.scores});
}

void MultilabelEvaluation::set_units(const std::uint64_t* units) {
  columns_->set_units(units);
  for (RowMetric& metric : row_metrics_) metric.set_units(units);
}

void MultilabelEvaluation::evaluate(std::size_t slice, const kernels::Draws* draws,
                                    Results& results) const {
  const bool with_cells = std::ranges::any_of(requests_, reads_cells);
  const std::vector<Confusion> cells =
      columns_->evaluate(slice, draws, requests_, with_cells, results);
  const std::int64_t count = table.rows.truth.columns;
  for (std::int64_t replicate = 0; with_cells && replicate < results.count(); ++replicate) {
    const auto own = std::span(cells).subspan(replicate * count, count);
    evaluate_cells(requests_, own, own, replicate, results);
  }
  for (const RowMetric& metric : row_metrics_) {
    results.add_all(metric.request, 0, metric.values(slice, draws, reports[slice].rows));
  }
}

}  // namespace cumetrics::core
