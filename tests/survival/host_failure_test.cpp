#include "survival/heap.hpp"
#include "survival/trial.hpp"

namespace cumetrics::testing {
namespace {

const Hazard full_heap = {
    heap::plan_failure, heap::clear_failure,
    [](const std::exception& error) { return dynamic_cast<const std::bad_alloc*>(&error); },
    heap::live_blocks};

/// Under a sanitizer, every fifth.
std::vector<Stream> streams() {
  std::vector<Stream> chosen;
  const std::vector<Stream> all = all_streams(40);
  for (std::size_t i = 0; i < all.size(); i += scaled(1, 5)) chosen.push_back(all[i]);
  return chosen;
}

TEST(HostFailure, OneCallSurvivesEachAllocation) {
  for (const Stream& stream : streams()) survive_one_call(stream, full_heap);
}

TEST(HostFailure, AnAccumulatorSurvivesEachAllocation) {
  for (const Stream& stream : streams()) survive_accumulating(stream, full_heap);
}

}  // namespace
}  // namespace cumetrics::testing
