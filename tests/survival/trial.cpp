#include "survival/trial.hpp"

namespace cumetrics::testing {
namespace {

/// One run of some work, with one failure planned.
class Trial {
 public:
  Trial(const Hazard& hazard, std::size_t successes) : hazard_(hazard) { hazard.plan(successes); }

  template <class Call>
  auto attempt(Call call) {
    try {
      return call();
    } catch (const std::exception& error) {
      EXPECT_TRUE(finish() && hazard_.explains(error)) << error.what();
      return call();
    }
  }

  /// Returns whether the failure happened.
  bool finish() { return failed_ |= hazard_.clear(); }

 private:
  const Hazard& hazard_;
  bool failed_ = false;
};

void for_each_failure(const Stream& stream, const Hazard& hazard,
                      const std::function<Report(Trial&)>& work) {
  const Report expected = one_call(stream.sample, stream.options);
  // A run without a failure builds whatever the process keeps for good.
  Trial unharmed(hazard, ~std::size_t{0});
  expect_same_report(work(unharmed), expected);

  for (std::size_t successes = 0; !::testing::Test::HasFailure(); ++successes) {
    SCOPED_TRACE(stream.name + ", failing after " + std::to_string(successes));
    const std::int64_t before = hazard.in_use();
    Trial trial(hazard, successes);
    {
      const Report report = work(trial);
      trial.finish();
      expect_same_report(report, expected);
    }
    EXPECT_EQ(hazard.in_use(), before);
    if (trial.finish()) continue;
    EXPECT_GT(successes, 0);
    return;
  }
}

}  // namespace

void survive_one_call(const Stream& stream, const Hazard& hazard) {
  const Batch rows(stream.sample, hazard.on_device);
  for_each_failure(stream, hazard, [&](Trial& trial) {
    Context context = trial.attempt([&] { return Context({hazard.backend, 1}); });
    shrink(context.engine());
    return trial.attempt([&] { return rows.evaluate(context, stream.options); });
  });
}

void survive_accumulating(const Stream& stream, const Hazard& hazard) {
  std::vector<Batch> batches;
  const std::size_t rows = stream.sample.truth.rows() / 4;
  batches.reserve(4);
  for (std::size_t i = 0; i < 4; ++i) {
    batches.emplace_back(rows_of(stream.sample, i * rows, (i + 1) * rows), hazard.on_device);
  }
  const ContextOptions context = {hazard.backend, 1};
  for_each_failure(stream, hazard, [&](Trial& trial) {
    Accumulator first = trial.attempt([&] { return Accumulator(stream.options, context); });
    Accumulator last = trial.attempt([&] { return Accumulator(stream.options, context); });
    shrink(first.engine());
    for (const Batch& batch : batches) {
      trial.attempt([&] { batch.add_to(&batch == &batches.back() ? last : first); });
    }
    if (hazard.backend == Backend::cpu) {
      last = trial.attempt([&] { return Accumulator::deserialize(last.serialize(), context); });
    }
    trial.attempt([&] { first.merge(last); });
    return trial.attempt([&] { return first.compute(); });
  });
}

}  // namespace cumetrics::testing
