#pragma once

#include "host/core/streaming/ledger.hpp"

// An accumulator runs the ordinary evaluation twice: on each batch of rows to record what its
// passes give, and at the end on no rows, to turn the merged records into a report.
namespace cumetrics::core {

/// Names each pass, alike in every evaluation with the same options.
class Journal : public Reader {
 public:
  using Reader::Reader;

  [[nodiscard]] bool is_whole() const override { return false; }

 protected:
  static std::string key_of(const Table& table, std::string_view name, int occurrence);
  std::string next_key(const Table& table, std::string_view name);

 private:
  std::map<std::pair<std::size_t, std::string>, int> occurrences_;
};

class Recorder final : public Journal {
 public:
  [[nodiscard]] bool wants_reports() const override { return false; }

  std::vector<kernels::BinaryStatistics> binary(const Table& table, std::string_view name,
                                                std::span<const kernels::BinarySegment> segments,
                                                const kernels::BinaryRequest& request) override;
  std::vector<kernels::RegressionStatistics> regression(const Table& table,
                                                        std::span<const kernels::Rows> segments,
                                                        unsigned needs) override;
  RowSample sample(const Table& table) override;
  void complete(const Table& table, CountedClasses& counted) override;

  Ledger ledger;
  /// A label of the first pass that was not its positive one.
  std::optional<Number> negative;
};

/// For tables without rows, whose predictions are float64.
class Replayer final : public Journal {
 public:
  /// `dtypes` is what each model's predictions were given in.
  Replayer(const Ledger& ledger, std::vector<DType> dtypes, std::span<const Number> order)
      : Journal(order), ledger_(ledger), dtypes_(std::move(dtypes)) {}

  [[nodiscard]] DType score_dtype(const Table& table) const override {
    return dtypes_[table.model];
  }

  std::vector<kernels::BinaryStatistics> binary(const Table& table, std::string_view name,
                                                std::span<const kernels::BinarySegment> segments,
                                                const kernels::BinaryRequest& request) override;
  std::vector<kernels::RegressionStatistics> regression(const Table& table,
                                                        std::span<const kernels::Rows> segments,
                                                        unsigned needs) override;
  RowSample sample(const Table& table) override;
  std::vector<Number> find_classes(const Table& table, const MulticlassOptions& options) override;
  void complete(const Table& table, CountedClasses& counted) override;

 private:
  template <class T>
  const T& at(const std::string& key) const;

  const Ledger& ledger_;
  std::vector<DType> dtypes_;
};

}  // namespace cumetrics::core
