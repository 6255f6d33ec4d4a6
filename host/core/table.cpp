#include "host/core/table.hpp"

#include <cumetrics/error.hpp>

#include "host/core/text.hpp"

namespace cumetrics::core {

void Table::check(const kernels::Faults& faults, double total_weight) const {
  refuse_faults(faults, "y_true", argument);
  if (!(total_weight < 1e305)) throw InputError("weights add up to more than 1e305; rescale them");
  // Their products would lose digits. A batch's own total says nothing of the whole.
  if (total_weight > 0 && total_weight < 1e-300 && reader->wants_reports()) {
    throw InputError("weights add up to less than 1e-300; rescale them");
  }
}

std::vector<std::int32_t> row_classes(kernels::Executor& executor, const kernels::Rows& rows,
                                      const kernels::BinaryRule& rule) {
  const kernels::Column placed = executor.classes(rows, rule);
  const kernels::Column on_host = executor.to_host(placed.view);
  const auto* first = static_cast<const std::int8_t*>(on_host.view.data);
  static_assert(static_cast<int>(kernels::RowClass::unused) == unused_row);
  return {first, first + rows.count()};
}

kernels::Column place_vector(kernels::Executor& executor, std::vector<std::uint64_t> values) {
  // A view without an address is an absent one.
  values.reserve(1);
  const auto owned = std::make_shared<std::vector<std::uint64_t>>(std::move(values));
  kernels::Column column = executor.place(*owned);
  if (!column.owner) column.owner = owned;
  return column;
}

std::string fault_text(kernels::Fault kind, std::string_view argument, std::uint64_t count,
                       std::uint64_t first_row) {
  const bool is_nan = kind <= kernels::Fault::weight_nan;
  const bool is_negative = kind == kernels::Fault::weight_negative;
  const char* noun = is_nan ? "NaN value" : is_negative ? "negative value" : "infinite value";
  return std::string(argument) + " has " + counted(static_cast<std::int64_t>(count), noun) +
         ", the first at row " + std::to_string(first_row) +
         (is_nan ? "; to leave such rows out, use missing=\"drop\"" : "");
}

void refuse_faults(const kernels::Faults& faults, std::string_view truth,
                   std::string_view prediction) {
  for (int kind = 0; kind < kernels::fault_kinds; ++kind) {
    if (faults.count[kind] == 0) continue;
    const std::string_view argument =
        std::array<std::string_view, 3>{truth, prediction, "weights"}[kind < 6 ? kind % 3 : 2];
    throw InputError(fault_text(static_cast<kernels::Fault>(kind), argument, faults.count[kind],
                                ~faults.inverted_first_row[kind]));
  }
}

}  // namespace cumetrics::core
