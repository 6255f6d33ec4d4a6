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

/// Evaluates n predicted labels, or n x k scores in either memory order, against n labels. The
/// predicted class has the highest score, and of equal scores the first.
Report multiclass(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                  const MulticlassOptions& options = {});

/// Evaluates n x k scores or 0/1 predictions against n x k labels that are 0/1, -1/1 or booleans.
Report multilabel(Context& context, const ArrayView& y_true, const ArrayView& y_score,
                  const MultilabelOptions& options = {});

/// Evaluates square confusion matrices of one size, in host memory, with one row a true class.
/// One matrix is a multiclass report; if it is 2 x 2, a name without an average means class 1.
/// Over several, averages run over each matrix's classes, or its class 1 if they are 2 x 2, and the
/// other metrics come from their sum.
Report from_confusion(const std::vector<ArrayView>& matrices, const MetricNames& metrics = {});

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
                   const MulticlassOptions& options);
Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const MultilabelOptions& options);
Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const RegressionOptions& options);

}  // namespace cumetrics
