#pragma once

#include <cumetrics/array.hpp>
#include <cumetrics/context.hpp>
#include <cumetrics/options.hpp>
#include <cumetrics/report.hpp>

#include <string>
#include <vector>

namespace cumetrics {

/// Evaluates scores, higher meaning positive, against two-valued labels.
Report binary(Context& context, const ArrayView& y_true, const ArrayView& y_score,
              const BinaryOptions& options = {});

/// Evaluates predictions of one output, or of one output a column. Over several outputs a metric
/// is the plain mean of those where it is defined, and `max_error` the largest.
Report regression(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                  const RegressionOptions& options = {});

struct Model {
  std::string name;
  ArrayView predictions;
};

/// Evaluates models on the same rows and the same resamples. With `Missing::drop`, a row that any
/// model lacks is dropped for all.
Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const BinaryOptions& options);
Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const RegressionOptions& options);

}  // namespace cumetrics
