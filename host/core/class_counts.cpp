#include "host/core/class_counts.hpp"

#include <ranges>

namespace cumetrics::core {

std::vector<Confusion> class_confusions(const kernels::CellRule& rule, const double* cells,
                                        std::int64_t stride,
                                        std::span<const std::int32_t> indices) {
  std::vector<Confusion> classes(indices.size());
  const auto cell = [&](std::int64_t index) { return cells[index * stride]; };
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const std::int32_t own = indices[i];
    classes[i].tp = cell(rule.first_cell(own, own));
    classes[i].fn = cell(rule.first_cell(own, rule.classes));
    if (!rule.full) classes[i].fp = cell(rule.second_cell(rule.classes, own));
  }
  for (std::size_t i = 0; rule.full && i < classes.size(); ++i) {
    double missed = 0;
    for (std::size_t j = 0; j < classes.size(); ++j) {
      const double wrong = i == j ? 0 : cell(rule.first_cell(indices[i], indices[j]));
      missed += wrong;
      classes[j].fp += wrong;
    }
    classes[i].fn += missed;
  }

  // Summing the other classes from both ends keeps the digits that subtracting from the total would
  // lose when one class has nearly all the weight.
  long double others = 0;
  for (Confusion& c : classes) {
    c.tn = static_cast<double>(others);
    others += c.tp + c.fn;
  }
  others = 0;
  for (Confusion& c : std::views::reverse(classes)) {
    const auto negatives = static_cast<double>(c.tn + others);
    c.tn = negatives - c.fp > 1e-14 * negatives ? negatives - c.fp : 0;
    others += c.tp + c.fn;
  }
  return classes;
}

Confusion pooled(std::span<const Confusion> classes) {
  std::array<long double, 4> sums = {};
  for (const Confusion& c : classes)
    sums = {sums[0] + c.tp, sums[1] + c.fp, sums[2] + c.tn, sums[3] + c.fn};
  return {static_cast<double>(sums[0]), static_cast<double>(sums[1]), static_cast<double>(sums[2]),
          static_cast<double>(sums[3])};
}

void evaluate_cells(std::span<const Request> requests, std::span<const Confusion> members,
                    std::span<const Confusion> whole, std::int64_t replicate, Results& results) {
  for (const Request& request : requests) {
    const auto formula = request.definition->formula;
    Evidence evidence{.parameter = request.parameter};
    if (request.in(Family::classes)) {
      evidence.classes = request.definition->name == "f1_of_macro" ? members : whole;
      results.at(replicate, request.slot).set(formula(evidence));
    } else if (request.in(Family::threshold) && request.averaging == Averaging::micro) {
      evidence.cells = pooled(members);
      results.at(replicate, request.slot).set(formula(evidence));
    } else if (request.in(Family::threshold)) {
      for (std::size_t j = 0; j < members.size(); ++j) {
        evidence.cells = members[j];
        results.add_member(replicate, request, j, formula(evidence), members[j].tp + members[j].fn);
      }
    }
  }
}

}  // namespace cumetrics::core
