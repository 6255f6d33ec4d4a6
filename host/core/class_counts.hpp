#pragma once

#include <span>
#include <vector>

#include "host/core/results.hpp"

// From a table of cells to each class against the rest, and from those to metrics.
namespace cumetrics::core {

/// The classes at `indices` of a table whose cell i is `cells[i * stride]`. The others have no
/// rows.
std::vector<Confusion> class_confusions(const kernels::CellRule& rule, const double* cells,
                                        std::int64_t stride, std::span<const std::int32_t> indices);

/// The sum of the cells.
Confusion pooled(std::span<const Confusion> classes);

[[nodiscard]] inline bool reads_cells(const Request& request) {
  return request.in(Family::threshold) || request.in(Family::classes);
}

/// Evaluates the requests that read cells. Averages run over `members`, and metrics of all the
/// classes at once read `whole`.
void evaluate_cells(std::span<const Request> requests, std::span<const Confusion> members,
                    std::span<const Confusion> whole, std::int64_t replicate, Results& results);

}  // namespace cumetrics::core
