// Evaluates a classifier's scores, with a confidence interval for each metric.

#include <cumetrics/cumetrics.hpp>

#include <cstdio>
#include <vector>

int main() {
  const std::vector<int> labels = {1, 1, 0, 1, 1, 0, 1, 0, 0, 1, 0, 0};
  const std::vector<double> scores = {0.95, 0.9, 0.8, 0.75, 0.7, 0.6,
                                      0.55, 0.4, 0.3, 0.3,  0.2, 0.1};

  cumetrics::Context context;
  const cumetrics::Report report =
      cumetrics::binary(context, labels, scores,
                        {.metrics = {"roc_auc", "average_precision", "f1"},
                         .ci = cumetrics::Bootstrap{.replicates = 2000}});

  for (const cumetrics::Metric& metric : report.metrics) {
    std::printf("%-18s %.4f  [%.4f, %.4f]\n", metric.name.c_str(), metric.value,
                metric.interval->low, metric.interval->high);
  }
}
