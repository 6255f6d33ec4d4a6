#include <functional>

#include "emulator/control.hpp"
#include "host/core/engine.hpp"
#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

/// What a call costs on the emulated device. Inputs are on the device, so that staging them is not
/// counted.
class SlicesCost : public BackendTest {
 protected:
  /// The work of a call that finds its scratch memory and both upload buffers ready.
  static emulator::Counters cost_of(const std::function<void()>& call) {
    call();
    call();
    emulator::reset_counters();
    call();
    return emulator::counters();
  }

  /// `cost` is given a number of segments, and must spread the same work over them.
  static void expect_batched(const std::function<emulator::Counters(std::size_t)>& cost) {
    // Wider segment numbers may take another pass of a radix sort.
    constexpr std::size_t spare_launches = 4;
    const emulator::Counters few = cost(4);
    const emulator::Counters many = cost(64);
    EXPECT_LE(many.launches, few.launches + spare_launches);
    EXPECT_LE(many.synchronisations, few.synchronisations);
  }
};

INSTANTIATE_TEST_SUITE_P(, SlicesCost,
                         ::testing::Values(Variant{.name = "cuda_device",
                                                   .backend = Backend::cuda,
                                                   .device_inputs = true}),
                         ::testing::PrintToStringParamName());

TEST_P(SlicesCost, ClassesAreSegmentsOfOnePass) {
  expect_batched([&](std::size_t classes) {
    const Sample sample = multiclass_sample({4096 / classes, classes});
    return cost_of([&] { multiclass(sample, {.metrics = Names{"roc_auc_ovr_macro"}}); });
  });
}

TEST_P(SlicesCost, SlicesOfAucAreSegmentsOfOnePass) {
  Sample sample = binary_sample({1024});
  expect_batched([&](std::size_t slices) {
    sample.by = uneven_keys(1024, sequence(slices));
    return cost_of([&] { binary(sample, {.metrics = Names{"roc_auc"}}); });
  });
}

TEST_P(SlicesCost, SlicesOfRegressionAreSegmentsOfOnePass) {
  Sample sample = regression_sample({1024});
  expect_batched([&](std::size_t slices) {
    sample.by = uneven_keys(1024, sequence(slices));
    return cost_of([&] { regression(sample, {.metrics = Names{"mse", "r2"}}); });
  });
}

TEST_P(SlicesCost, LaunchesAndSynchronisationsAreThoseOfTheDocs) {
  using Cost = std::pair<std::size_t, std::size_t>;
  const auto cost = [&](auto evaluate, const Sample& sample, const char* metric) {
    const Array truth = place(sample.truth);
    const Array predictions = place(sample.predictions);
    const emulator::Counters counted = cost_of(
        [&] { evaluate(context(), truth.view(), predictions.view(), {.metrics = {metric}}); });
    return Cost{counted.launches, counted.synchronisations};
  };
  // Beyond a single tile of the sort.
  const Sample scores = binary_sample({16'384});
  EXPECT_EQ(cost(cumetrics::binary, scores, "f1"), Cost(2, 1));
  EXPECT_EQ(cost(cumetrics::binary, scores, "log_loss"), Cost(4, 1));
  EXPECT_EQ(cost(cumetrics::binary, scores, "roc_auc"), Cost(14, 2));
  EXPECT_EQ(cost(cumetrics::regression, scores, "mse"), Cost(2, 1));
  context().engine().tuning.table_rows = 256;
  const Sample halves = with_predictions(scores, scores.predictions.as(DType::float16));
  EXPECT_EQ(cost(cumetrics::binary, halves, "roc_auc"), Cost(3, 2));
}

TEST_P(SlicesCost, PlainAucTakesAtMostTenBytesARow) {
  const auto peak = [&](std::size_t rows) {
    reset_context(0);
    const Sample sample = binary_sample({rows});
    const Array labels = place(sample.truth);
    const Array scores = place(sample.predictions);
    emulator::reset_counters();
    const std::size_t inputs = emulator::counters().live_device_bytes;
    cumetrics::binary(context(), labels.view(), scores.view(), {.metrics = Names{"roc_auc"}});
    return emulator::counters().peak_device_bytes - inputs;
  };
  // Both sizes are beyond a single tile of the sort, so that their fixed scratch is the same.
  constexpr std::size_t rows = 16'384;
  const std::size_t smaller = peak(rows);
  EXPECT_LE(peak(3 * rows), smaller + 10 * (2 * rows));
}

}  // namespace
}  // namespace cumetrics::testing
