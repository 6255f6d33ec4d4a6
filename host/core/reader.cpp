#include "host/core/reader.hpp"

#include <algorithm>
#include <map>

#include "host/core/classes.hpp"
#include "host/core/sketches.hpp"

namespace cumetrics::core {

Reader& Reader::direct() {
  static Reader reader;
  return reader;
}

DType Reader::score_dtype(const Table& table) const { return table.rows.prediction.dtype; }

std::vector<kernels::BinaryStatistics> Reader::binary(
    const Table& table, std::string_view /*name*/, std::span<const kernels::BinarySegment> segments,
    const kernels::BinaryRequest& request) {
  return table.executor->binary(segments, request);
}

std::vector<kernels::RegressionStatistics> Reader::regression(
    const Table& table, std::span<const kernels::Rows> segments, unsigned needs) {
  return table.executor->regression(segments, needs);
}

RowSample Reader::sample(const Table& table) { return sample_rows(table); }

std::vector<Number> Reader::find_classes(const Table& table, const MulticlassOptions& options) {
  if (class_order.empty()) return {};
  return in_order(count_classes(table, options, {}).labels);
}

std::vector<kernels::CellStatistics> Reader::count_cells(const Table& table,
                                                         std::span<const kernels::Rows> segments,
                                                         const kernels::CellRule& rule) {
  return table.executor->count_cells(segments, rule);
}

std::vector<Number> Reader::in_order(std::vector<Number> ascending) const {
  std::map<Number, std::size_t> places;
  for (const Number label : class_order) places.emplace(label, places.size());
  std::ranges::stable_sort(ascending, {}, [&](Number label) {
    const auto found = places.find(label);
    return found != places.end() ? found->second : places.size();
  });
  return ascending;
}

}  // namespace cumetrics::core
