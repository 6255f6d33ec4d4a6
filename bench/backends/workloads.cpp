#include "workloads.hpp"

#include <cmath>
#include <cstddef>

#include "reference/binary.hpp"
#include "reference/bootstrap.hpp"
#include "reference/interval.hpp"
#include "reference/regression.hpp"

namespace cumetrics::bench {
namespace {

using Names = std::vector<std::string>;

constexpr std::uint32_t replicates = 1000;

reference::BinaryRows binary_rows(const Sample& sample) {
  reference::BinaryRows rows(sample.labels.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = {sample.labels[i] == 1, sample.scores[i]};
  return rows;
}

reference::RegressionRows regression_rows(const Sample& sample) {
  reference::RegressionRows rows(sample.targets.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = {sample.targets[i], sample.scores[i]};
  return rows;
}

Workload binary_workload(const std::string& name, const Names& metrics) {
  const auto library = [options = BinaryOptions{.metrics = metrics}](Context& context,
                                                                     const Inputs& inputs) {
    return binary(context, inputs.labels, inputs.scores, options).metrics[0].value;
  };
  const auto prepare = [metrics](const Sample& sample) -> Call {
    return
        [metrics, rows = binary_rows(sample)] { return reference::binary(rows, metrics)[0].value; };
  };
  return {name, library, prepare};
}

Workload regression_workload(const std::string& name, const Names& metrics) {
  const auto library = [options = RegressionOptions{.metrics = metrics}](Context& context,
                                                                         const Inputs& inputs) {
    return regression(context, inputs.targets, inputs.scores, options).metrics[0].value;
  };
  const auto prepare = [metrics](const Sample& sample) -> Call {
    return [metrics, rows = regression_rows(sample)] {
      return reference::regression(rows, metrics)[0].value;
    };
  };
  return {name, library, prepare};
}

auto auc_standard_error(const IntervalOptions& ci) {
  return [options = BinaryOptions{.metrics = Names{"roc_auc"}, .ci = ci}](Context& context,
                                                                          const Inputs& inputs) {
    return binary(context, inputs.labels, inputs.scores, options)
        .metrics[0]
        .interval->standard_error;
  };
}

Call reference_bootstrap(const Sample& sample) {
  return [rows = binary_rows(sample)] {
    std::vector<reference::Real> values(replicates);
    for (std::uint32_t replicate = 0; replicate < replicates; ++replicate) {
      const std::vector<int> counts = reference::multinomial_draws(0, replicate, rows.size());
      values[replicate] =
          reference::binary(reference::repeat_rows(rows, counts), {"roc_auc"})[0].value;
    }
    return std::sqrt(reference::sample_variance(values));
  };
}

Call reference_delong(const Sample& sample) {
  return [rows = binary_rows(sample)] { return std::sqrt(reference::delong_variance(rows)); };
}

}  // namespace

std::vector<Workload> workloads() {
  return {
      binary_workload("auc", {"roc_auc"}),
      binary_workload("five_ranking",
                      {"roc_auc", "average_precision", "eer", "break_even", "best_f1"}),
      binary_workload("f1", {"f1"}),
      binary_workload("probability", {"log_loss", "brier", "ece@15"}),
      regression_workload("regression", {"mse", "mae", "r2"}),
      {.name = "bootstrap_auc",
       .library = auc_standard_error(Bootstrap{.replicates = replicates}),
       .prepare_reference = reference_bootstrap,
       .large_rows = 1'000'000,
       .large_reference = false},
      {.name = "delong",
       .library = auc_standard_error(DeLong{}),
       .prepare_reference = reference_delong,
       .large_reference = false},
  };
}

}  // namespace cumetrics::bench
