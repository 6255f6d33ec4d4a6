#pragma once

#include <cumetrics/options.hpp>
#include <string_view>

#include "kernels/backend.hpp"

namespace cumetrics::core {

struct CountedClasses;
struct RowSample;
struct Table;

/// Where an evaluation gets its statistics. This one reads the table; others stand in where the
/// table has only some of the rows, and record, replay or merge what the backend returns.
class Reader {
 public:
  explicit Reader(std::span<const Number> order = {}) : class_order(order) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  static Reader& direct();

  /// Whether the table has all the rows.
  [[nodiscard]] virtual bool is_whole() const { return true; }
  /// If not, an evaluation stops once it has read and checked its rows, and drops no metric that
  /// other rows might support.
  [[nodiscard]] virtual bool wants_reports() const { return true; }
  /// What the table's predictions were given in.
  [[nodiscard]] virtual DType score_dtype(const Table& table) const;

  /// `name` tells a model's passes apart, and is stored in checkpoints.
  virtual std::vector<kernels::BinaryStatistics> binary(
      const Table& table, std::string_view name, std::span<const kernels::BinarySegment> segments,
      const kernels::BinaryRequest& request);
  virtual std::vector<kernels::RegressionStatistics> regression(
      const Table& table, std::span<const kernels::Rows> segments, unsigned needs);
  virtual RowSample sample(const Table& table);

  /// The classes of hard labels, or none to leave finding them to the count.
  virtual std::vector<Number> find_classes(const Table& table, const MulticlassOptions& options);
  /// One attempt at counting; there may be several before `complete` gets the one that stands.
  virtual std::vector<kernels::CellStatistics> count_cells(const Table& table,
                                                           std::span<const kernels::Rows> segments,
                                                           const kernels::CellRule& rule);
  virtual void complete(const Table& /*table*/, CountedClasses& /*counted*/) {}

  /// That of `ComputeOptions`.
  const std::span<const Number> class_order;

 protected:
  [[nodiscard]] std::vector<Number> in_order(std::vector<Number> ascending) const;
};

}  // namespace cumetrics::core
