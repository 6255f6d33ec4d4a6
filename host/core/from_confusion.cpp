#include <algorithm>
#include <cmath>
#include <cumetrics/error.hpp>
#include <cumetrics/evaluate.hpp>
#include <functional>
#include <numeric>

#include "host/core/class_counts.hpp"
#include "host/core/curves.hpp"
#include "host/core/keys.hpp"
#include "host/core/text.hpp"

namespace cumetrics {
namespace {

using namespace core;

/// The matrix as a full table of cells.
std::vector<double> cells_of(const ArrayView& matrix, std::size_t index,
                             const kernels::CellRule& rule) {
  const std::string name = "matrices[" + std::to_string(index) + "]";
  if (matrix.device != host) throw InputError(name + " must be in host memory");
  if (matrix.rows != rule.classes || matrix.columns != rule.classes || rule.classes < 2) {
    throw InputError(name + " is " + std::to_string(matrix.rows) + " x " +
                     std::to_string(matrix.columns) +
                     "; confusion matrices are square, of one size, and at least 2 x 2");
  }
  std::vector<double> cells(rule.cells());
  for (std::int32_t truth = 0; truth < rule.classes; ++truth) {
    for (std::int32_t predicted = 0; predicted < rule.classes; ++predicted) {
      const Number count = number_at(matrix.column(predicted), truth);
      if (!(count >= 0 && count < 1e290)) {
        throw InputError(name + " has " + text_of(count) + " at row " + std::to_string(truth) +
                         ", column " + std::to_string(predicted) +
                         "; counts are finite and not negative");
      }
      cells[rule.first_cell(truth, predicted)] = static_cast<double>(count);
    }
  }
  return cells;
}

std::vector<Request> requests_for(const MetricNames& metrics, bool one_binary) {
  std::vector<Request> requests = parse_metrics(Task::multiclass, metrics);
  std::erase_if(requests, [&](const Request& request) {
    if (!reads_cells(request) && metrics) {
      throw InputError(request.name + " needs scores, which a confusion matrix does not have");
    }
    return !reads_cells(request);
  });
  if (metrics) return requests;
  const auto more = parse_metrics(
      Task::multiclass, one_binary ? MetricNames{"precision", "recall", "specificity", "f1"}
                                   : MetricNames{"f1_micro", "f1_of_macro"});
  requests.insert(requests.end(), more.begin(), more.end());
  return requests;
}

}  // namespace

Report from_confusion(const std::vector<ArrayView>& matrices, const MetricNames& metrics) {
  if (matrices.empty()) throw InputError("matrices is empty");
  const kernels::CellRule rule{
      0, static_cast<std::int32_t>(std::min<std::int64_t>(matrices[0].rows, 40'000)), true};
  const bool several = matrices.size() > 1;
  const bool binary = rule.classes == 2;
  std::vector<Request> requests = requests_for(metrics, binary && !several);
  std::vector<std::int32_t> indices(rule.classes);
  std::iota(indices.begin(), indices.end(), 0);

  std::vector<double> sum;
  std::vector<Confusion> members;
  std::vector<std::string> names;
  for (std::size_t m = 0; m < matrices.size(); ++m) {
    const std::vector<double> cells = cells_of(matrices[m], m, rule);
    sum.resize(cells.size());
    std::transform(cells.begin(), cells.end(), sum.begin(), sum.begin(), std::plus());
    const std::vector<Confusion> classes = class_confusions(rule, cells.data(), 1, indices);
    for (std::size_t j = binary && several ? 1 : 0; j < classes.size(); ++j) {
      members.push_back(classes[j]);
      names.push_back(!several ? std::to_string(j)
                               : std::to_string(m) + (binary ? "" : ", " + std::to_string(j)));
    }
  }

  Report report;
  report.task = "confusion";
  report.classes.assign(indices.begin(), indices.end());
  report.class_confusion = class_confusions(rule, sum.data(), 1, indices);
  std::vector<double> matrix;
  for (const std::int32_t truth : indices) {
    const auto row = sum.begin() + rule.first_cell(truth, 0);
    matrix.insert(matrix.end(), row, row + rule.classes);
  }
  report.settings.weighted =
      std::ranges::any_of(matrix, [](double n) { return n != std::floor(n) || n > 0x1p53; });
  if (!report.settings.weighted)
    report.rows = static_cast<std::int64_t>(std::accumulate(matrix.begin(), matrix.end(), 0.));
  report.confusion_matrix = series_of(std::move(matrix));

  for (Request& request : requests) {
    // The classes arrive in order, so the last to set the one value is class 1.
    if (binary && !several && request.averaging == Averaging::per_class)
      request.averaging = Averaging::none;
  }
  const std::vector<Slot> slots =
      assign_slots(requests, binary && several ? "matrices" : "classes", names);
  Results results(slots.size(), nullptr);
  evaluate_cells(requests, members, report.class_confusion, 0, results);
  for (std::size_t i = 0; i < slots.size(); ++i)
    report.metrics.push_back(results.metric(i, slots[i], {}));
  return report;
}

}  // namespace cumetrics
