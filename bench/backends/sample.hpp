#pragma once

#include <cumetrics/array.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace cumetrics::bench {

/// Seeded rows: 30% positive with an AUC near 0.76, and targets that the scores predict.
struct Sample {
  explicit Sample(std::int64_t rows);

  std::vector<std::uint8_t> labels;
  std::vector<float> scores;
  std::vector<float> targets;
};

/// A sample's arrays, in place or as copies on the first GPU.
class Inputs {
 public:
  Inputs(const Sample& sample, bool on_device);

  ArrayView labels;
  ArrayView scores;
  ArrayView targets;

 private:
  std::vector<std::shared_ptr<void>> device_memory_;
};

}  // namespace cumetrics::bench
