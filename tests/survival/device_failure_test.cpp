#include "emulator/control.hpp"
#include "survival/trial.hpp"

namespace cumetrics::testing {
namespace {

using emulator::Fallible;

class DeviceFailure : public ::testing::TestWithParam<Fallible> {
 protected:
  static Hazard hazard(unsigned on_device) {
    const char* cause = GetParam() == Fallible::launch ? "resources" : "memory";
    return {[](std::size_t successes) { emulator::plan_failure(GetParam(), successes); },
            emulator::clear_failure,
            [cause](const std::exception& error) {
              return dynamic_cast<const BackendError*>(&error) != nullptr &&
                     std::string_view(error.what()).find(cause) != std::string_view::npos;
            },
            [] { return static_cast<std::int64_t>(emulator::counters().live_device_bytes); },
            Backend::cuda,
            on_device};
  }

  static Stream named(const std::string& name, std::size_t rows) {
    for (const Stream& stream : all_streams(rows)) {
      if (stream.name == name) return stream;
    }
    throw std::logic_error("no stream " + name);
  }
};

INSTANTIATE_TEST_SUITE_P(, DeviceFailure, ::testing::Values(Fallible::allocation, Fallible::launch),
                         [](const auto& info) {
                           return info.param == Fallible::launch ? "launch" : "allocation";
                         });

TEST_P(DeviceFailure, OneCallSurvivesEach) {
  for (const char* name : {"weighted ties", "binary slices", "groups", "found classes",
                           "multilabel sums", "medians", "stratified"}) {
    survive_one_call(named(name, 40), hazard(Batch::all_on_host));
  }
}

TEST_P(DeviceFailure, AnAccumulatorSurvivesEach) {
  // Each batch is large enough to be folded when the next comes.
  for (const auto& [name, rows] : {std::pair{"binary sums", 440},
                                   {"float16 defaults", 720},
                                   {"named hard labels", 200},
                                   {"regression defaults", 16},
                                   {"float32 defaults", 200}}) {
    survive_accumulating(named(name, rows), hazard(Batch::all_on_device));
  }
}

}  // namespace
}  // namespace cumetrics::testing
