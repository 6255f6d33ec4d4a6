#pragma once

#include <gtest/gtest.h>
#include <cumetrics/cumetrics.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "kernels/tuning.hpp"
#include "support/class_samples.hpp"
#include "support/column.hpp"
#include "support/expect.hpp"
#include "support/samples.hpp"

namespace cumetrics::testing {

inline constexpr kernels::Tuning shrunken_tuning = {.chunk_rows = 1024,
                                                    .bucket_rows = 256,
                                                    .table_rows = 512,
                                                    .group_tiles = 2,
                                                    .blocks_per_multiprocessor = 1,
                                                    .block_sort_rows = 1500,
                                                    .staging_bytes = 4096,
                                                    .batch_draws = 1 << 14,
                                                    .fold_bytes = 256};

/// One way to run the library.
struct Variant {
  std::string name;
  Backend backend = Backend::cpu;
  /// The Highway target to force; 0 is the best one.
  std::int64_t target = 0;
  int threads = 0;
  /// Small inputs take the paths of large ones.
  bool shrunken = false;
  bool device_inputs = false;

  friend std::ostream& operator<<(std::ostream& stream, const Variant& variant) {
    return stream << variant.name;
  }
};

std::vector<Variant> variants();

/// A value worked out by hand. Without a threshold, the reference's is taken as right.
struct Known {
  std::string metric;
  Real value = not_a_number;
  std::optional<Real> threshold = {};
};

/// Runs one test body on every variant. The calls take their optional arrays from the sample.
class BackendTest : public ::testing::TestWithParam<Variant> {
 protected:
  void SetUp() override;
  void TearDown() override;

  Context& context() { return *context_; }
  /// Replaces the context with one that has the variant's backend and tuning.
  void reset_context(int threads, std::function<void(double)> progress = {});
  /// The column where the variant wants its inputs.
  [[nodiscard]] Array place(const Column& column) const;

  Report binary(const Sample& sample, const BinaryOptions& options = {});
  Report multiclass(const Sample& sample, const MulticlassOptions& options = {});
  Report multilabel(const Sample& sample, const MultilabelOptions& options = {});
  Report regression(const Sample& sample, const RegressionOptions& options = {});
  /// The sample's own predictions are model "a", and the others "b", "c" and so on.
  Comparison compare_binary(const Sample& sample, const std::vector<Column>& others,
                            const BinaryOptions& options);
  Comparison compare_multiclass(const Sample& sample, const std::vector<Column>& others,
                                const MulticlassOptions& options);
  Comparison compare_multilabel(const Sample& sample, const std::vector<Column>& others,
                                const MultilabelOptions& options);
  Comparison compare_regression(const Sample& sample, const std::vector<Column>& others,
                                const RegressionOptions& options);

  /// Evaluates, and expects the whole report to equal the reference.
  Report check_binary(const Sample& sample, const BinaryOptions& options = {});
  Report check_multiclass(const Sample& sample, const MulticlassOptions& options = {});
  Report check_multilabel(const Sample& sample, const MultilabelOptions& options = {});
  Report check_regression(const Sample& sample, const RegressionOptions& options = {});

  /// Expects the known values from the library and from the reference alike.
  Report expect_binary(const Sample& sample, const std::vector<Known>& known,
                       BinaryOptions options = {});
  Report expect_multiclass(const Sample& sample, const std::vector<Known>& known,
                           MulticlassOptions options = {});
  Report expect_multilabel(const Sample& sample, const std::vector<Known>& known,
                           MultilabelOptions options = {});
  Report expect_regression(const Sample& sample, const std::vector<Known>& known,
                           RegressionOptions options = {});

  /// Expects an `InputError` with these phrases, and a right answer from the next call.
  void expect_binary_error(const Sample& sample, const BinaryOptions& options,
                           const Names& phrases);
  void expect_multiclass_error(const Sample& sample, const MulticlassOptions& options,
                               const Names& phrases);
  void expect_multilabel_error(const Sample& sample, const MultilabelOptions& options,
                               const Names& phrases);
  void expect_regression_error(const Sample& sample, const RegressionOptions& options,
                               const Names& phrases);

 private:
  std::unique_ptr<Context> context_;
};

}  // namespace cumetrics::testing

/// Declares a suite whose tests are named like `Suite.Test/cpu_avx2`.
#define CUMETRICS_BACKEND_SUITE(Suite)                                                     \
  class Suite : public ::cumetrics::testing::BackendTest {};                               \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(::cumetrics::testing::variants()), \
                           ::testing::PrintToStringParamName())
