#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/fixture.hpp"

namespace cumetrics::testing {

/// Rows and options that an accumulator has its own way of holding.
struct Stream {
  std::string name;
  Sample sample;
  TaskOptions options;
};

/// Those whose state does not grow with the rows, on any backend.
std::vector<Stream> folded_streams(std::size_t rows);
/// Those of which a GPU, or every backend, keeps some or all of the rows.
std::vector<Stream> kept_streams(std::size_t rows);
std::vector<Stream> interval_streams(std::size_t rows);
std::vector<Stream> all_streams(std::size_t rows);

/// Rows `begin` to `end`, the last excluded.
Sample rows_of(const Sample& sample, std::size_t begin, std::size_t end);

/// `parts` consecutive pieces of uneven sizes; from three on, one is empty.
std::vector<Sample> split(const Sample& sample, std::size_t parts, std::uint64_t seed = 0);

/// A sample in memory.
class Batch {
 public:
  /// Bit i of `on_device` says where the sample's i-th column goes.
  Batch(const Sample& sample, unsigned on_device);

  static constexpr unsigned all_on_host = 0;
  static constexpr unsigned all_on_device = ~0U;

  void add_to(Accumulator& accumulator) const;
  [[nodiscard]] Report evaluate(Context& context, TaskOptions options) const;

 private:
  std::vector<Array> arrays_;
  BatchExtras extras_;
};

/// What one call on the CPU gives.
Report one_call(const Sample& sample, const TaskOptions& options);

/// `expect_same` within rounding, and the same rows, classes, counts and reasons.
void expect_same_report(const Report& actual, const Report& expected);

/// Sizes at which a few hundred rows are folded several times, and counted in tables.
void shrink(Engine& engine);

class StreamTest : public BackendTest {
 protected:
  [[nodiscard]] ContextOptions context_options() const;
  [[nodiscard]] Accumulator accumulator(const TaskOptions& options) const;
  /// With the variant's tuning.
  [[nodiscard]] Accumulator tuned(Accumulator accumulator) const;
  /// Where the variant wants its inputs.
  [[nodiscard]] Batch batch(const Sample& sample) const;
  /// An accumulator that has been given these batches.
  [[nodiscard]] Accumulator fed(const TaskOptions& options,
                                const std::vector<Sample>& batches) const;
};

/// The variants that differ in what an accumulator does, or those of them with that name.
std::vector<Variant> stream_variants(const std::string& name = "");

}  // namespace cumetrics::testing

/// As `CUMETRICS_BACKEND_SUITE`. An argument after the suite's name picks one variant.
#define CUMETRICS_STREAM_SUITE(Suite, ...)                                              \
  class Suite : public ::cumetrics::testing::StreamTest {};                             \
  INSTANTIATE_TEST_SUITE_P(                                                             \
      , Suite, ::testing::ValuesIn(::cumetrics::testing::stream_variants(__VA_ARGS__)), \
      ::testing::PrintToStringParamName())
