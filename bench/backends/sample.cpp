#include "sample.hpp"

#include <cmath>
#include <random>
#include <stdexcept>

#ifdef CUMETRICS_BENCH_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace cumetrics::bench {
namespace {

#ifdef CUMETRICS_BENCH_WITH_CUDA
std::shared_ptr<void> upload(const ArrayView& array) {
  const auto check = [](cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  };
  const std::size_t bytes = array.rows * array.stride;
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  std::shared_ptr<void> owner(memory, cudaFree);
  check(cudaMemcpy(memory, array.data, bytes, cudaMemcpyHostToDevice));
  return owner;
}
#else
std::shared_ptr<void> upload(const ArrayView&) { throw std::logic_error("built without CUDA"); }
#endif

}  // namespace

Sample::Sample(std::int64_t rows) : labels(rows), scores(rows), targets(rows) {
  std::mt19937 generator(0);
  std::bernoulli_distribution positive(0.3);
  std::normal_distribution<float> noise;
  for (std::int64_t row = 0; row < rows; ++row) {
    labels[row] = positive(generator);
    scores[row] = 1 / (1 + std::exp(noise(generator) + 1 - labels[row]));
    targets[row] = scores[row] + noise(generator) / 10;
  }
}

Inputs::Inputs(const Sample& sample, bool on_device)
    : labels(sample.labels), scores(sample.scores), targets(sample.targets) {
  if (!on_device) return;
  for (ArrayView* array : {&labels, &scores, &targets}) {
    array->data = device_memory_.emplace_back(upload(*array)).get();
    array->device = 0;
  }
}

}  // namespace cumetrics::bench
