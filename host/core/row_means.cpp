#include "host/core/row_means.hpp"

#include <algorithm>

#include "host/core/inputs.hpp"
#include "host/core/keys.hpp"

namespace cumetrics::core {
namespace {

/// Places and checks the arrays, and calls `use(table, column)`.
template <class Use>
auto with_column(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                 const std::optional<ArrayView>& weights, const RowFormula& formula, bool logits,
                 Use use) {
  const Model model{"", y_pred};
  const Task task = formula.reads_class() ? Task::multiclass : Task::regression;
  const Inputs inputs({context.engine()}, task, {y_true, {&model, 1}, weights});
  const Table table = inputs.table(0);
  const kernels::Encoding scores = kernels::encoding_of(y_pred.dtype);
  return use(table, column_of_rows(*table.executor, table.rows.truth, table.rows.prediction,
                                   formula, {scores, key_at_or_above(0.5, scores), logits}));
}

/// A column cannot tell NaN in the input from a row that its formula left out.
void refuse_nan(const Table& table) {
  for (const bool of_truth : {true, false}) {
    const ArrayView& view = of_truth ? table.rows.truth : table.rows.prediction;
    if (kernels::encoding_of(view.dtype).kind != kernels::Encoding::Kind::floating) continue;
    std::vector<kernels::BinarySegment> columns;
    columns.reserve(view.columns);
    for (std::int64_t j = 0; j < view.columns; ++j) {
      columns.push_back(kernels::one_class(view.column(j), {}, {}, false));
    }
    const auto read = table.executor->binary(columns, {});
    const std::string name = of_truth ? "y_true" : table.argument;
    refuse_faults(faults_of_columns(std::span(read)), name, name);
  }
}

}  // namespace

kernels::Column column_of_rows(kernels::Executor& executor, const ArrayView& truth,
                               const ArrayView& scores, const RowFormula& formula,
                               kernels::RowRule rule) {
  kernels::Column ideal;
  if (formula.kind == RowFormula::Kind::ndcg) {
    ideal = executor.row_values(truth, truth, {RowFormula::Kind::dcg, formula.a},
                                {kernels::encoding_of(truth.dtype)});
    rule.ideal = static_cast<const double*>(ideal.view.data);
  }
  RowFormula fastest = formula;
  if (formula.kind == RowFormula::Kind::deviance && (formula.a == 1 || formula.a == 2)) {
    fastest.kind =
        formula.a == 1 ? RowFormula::Kind::poisson_deviance : RowFormula::Kind::gamma_deviance;
  }
  return executor.row_values(truth, scores, fastest, rule);
}

DerivedColumn::DerivedColumn(const Table& table, std::string_view name, kernels::Column values,
                             kernels::BinaryRequest request, kernels::Column labels)
    : values_(std::move(values)), labels_(std::move(labels)) {
  auto [rows, rule] =
      kernels::one_class(values_.view, table.rows.weights, table.rows.incomplete, true);
  if (labels_.view.data != nullptr) {
    rows.truth = labels_.view;
    rule.positive = key_of(1, rule.labels);
  }
  Parts::Batch batch;
  batch.add_slices(table, rows, rule);
  parts = Parts(table, name, std::move(batch), std::move(request));
  if (!table.resampled) values_ = labels_ = {};
}

RowMetric::RowMetric(const Table& table, const ArrayView& truth, const ArrayView& scores,
                     const kernels::RowRule& rule, const Request& wanted, double constant)
    : request(wanted),
      plan_({&wanted, 1}, [](const Request&) { return true; }),
      constant_(constant) {
  const Definition& definition = *request.definition;
  RowFormula formula = definition.of_rows.value_or(RowFormula{});
  if (formula.a == from_parameter) formula.a = request.parameter;
  const auto column = [&](RowFormula::Kind kind) {
    const bool centered = kind == RowFormula::Kind::centered_target || kind == definition.baseline;
    return column_of_rows(*table.executor, truth, scores,
                          {kind, formula.a, centered ? constant : formula.b}, rule);
  };
  const kernels::BinaryRequest statistics{.terms = plan_.terms, .measures = plan_.measures};
  kernels::Column labels;
  if (definition.row_label) labels = column(*definition.row_label);
  columns_.emplace_back(table, request.name, column(formula.kind), statistics, labels);
  if (definition.baseline)
    columns_.emplace_back(table, request.name, column(*definition.baseline), statistics);
}

void RowMetric::set_units(const std::uint64_t* units) {
  for (DerivedColumn& column : columns_) column.parts.set_units(units);
}

std::vector<Value> RowMetric::values(std::size_t slice, const kernels::Draws* draws,
                                     std::int64_t rows,
                                     std::span<const kernels::RegressionSums> sums) const {
  const Samples own = columns_[0].parts.sample(slice, draws, !plan_.terms.empty());
  const Samples baseline =
      columns_.size() > 1 ? columns_[1].parts.sample(slice, draws, true) : Samples();
  std::vector<Value> result;
  for (std::int64_t replicate = 0; replicate < (draws != nullptr ? draws->count : 1); ++replicate) {
    Evidence evidence = own[replicate];
    if (!sums.empty()) evidence.sums = &sums[replicate];
    if (columns_.size() > 1) evidence.baseline = baseline[replicate].terms[0];
    evidence.constant = constant_;
    evidence.rows_left_out = rows - columns_[0].parts[slice].tally.rows.used;
    result.push_back(plan_.evaluate(request, evidence));
  }
  return result;
}

RowMean row_mean(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                 const std::optional<ArrayView>& weights, const RowFormula& formula, bool logits) {
  const auto mean = [](const Table& table, const kernels::Column& column) {
    const DerivedColumn derived(table, "mean", column, {.terms = value_terms(0)});
    const kernels::BinaryStatistics& read = derived.parts[0];
    const double weight = kernels::total(read.tally.confusion);
    table.check(read.faults, weight);
    if (read.tally.rows.dropped > 0) {
      refuse_nan(table);
      if (table.rows.weighted()) {
        refuse_faults(table.executor->rank(table.rows.weights, false, {}).faults, "weights",
                      "weights");
      }
    }
    return RowMean{read.terms[0] / weight, weight, read.tally.rows.dropped};
  };
  return with_column(context, y_true, y_pred, weights, formula, logits, mean);
}

Series row_values(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                  const RowFormula& formula) {
  return with_column(
      context, y_true, y_pred, {}, formula, false, [](const Table& table, const auto& column) {
        refuse_nan(table);
        // The column belongs to the context's pool, which the result may outlive.
        const kernels::Column on_host = table.executor->to_host(column.view);
        const kernels::Buffer<double> copy = kernels::allocate_result(column.view.rows);
        std::copy_n(static_cast<const double*>(on_host.view.data), column.view.rows, copy.get());
        return Series({copy.get(), copy.get() + column.view.rows}, copy);
      });
}

}  // namespace cumetrics::core
