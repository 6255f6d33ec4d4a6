#pragma once

#include <cumetrics/report.hpp>

#include "host/core/parts.hpp"
#include "host/core/plan.hpp"

namespace cumetrics::core {

/// A row formula's column, which is NaN where a row has NaN or is left out.
kernels::Column column_of_rows(kernels::Executor& executor, const ArrayView& truth,
                               const ArrayView& scores, const RowFormula& formula,
                               kernels::RowRule rule);

/// The terms and the measures of one derived column, in each slice of a table.
class DerivedColumn {
 public:
  /// Rows where `values` is NaN are left out. `labels`, if it has data, is 0 or 1.
  DerivedColumn(const Table& table, std::string_view name, kernels::Column values,
                kernels::BinaryRequest request, kernels::Column labels = {});

  Parts parts;

 private:
  kernels::Column values_;
  kernels::Column labels_;
};

/// One metric of a row formula, in each slice of a table.
class RowMetric {
 public:
  /// `constant` is the prediction of the definition's baseline, and the target's centre.
  RowMetric(const Table& table, const ArrayView& truth, const ArrayView& scores,
            const kernels::RowRule& rule, const Request& request, double constant = 0);

  void set_units(const std::uint64_t* units);

  /// The value in the data, or in each replicate. `rows` is how many the slice evaluates, and
  /// `sums`, if the formula reads them, has an entry for each replicate.
  [[nodiscard]] std::vector<Value> values(std::size_t slice, const kernels::Draws* draws,
                                          std::int64_t rows,
                                          std::span<const kernels::RegressionSums> sums = {}) const;

  const Request request;

 private:
  Plan plan_;
  double constant_;
  /// The formula's, and then the baseline's if there is one.
  std::vector<DerivedColumn> columns_;
};

struct RowMean {
  double mean;
  double weight;
  std::int64_t left_out;
};

/// These two serve scikit-learn's conventions, which the catalog's formulas do not follow. NaN in
/// the input is an error. Predictions are positive from 0.5.
RowMean row_mean(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                 const std::optional<ArrayView>& weights, const RowFormula& formula,
                 bool logits = false);
Series row_values(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                  const RowFormula& formula);

}  // namespace cumetrics::core
