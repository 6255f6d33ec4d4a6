// Times one C++ call on arrays that bench/matrix.py has written, and prints the best time, the
// answer and the peak bytes beyond the inputs. Usage: cumetrics_time TASK METRIC REPLICATES SECONDS
// AVX2 (FILE DTYPE COLUMNS)...

#include <hwy/targets.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cumetrics/cumetrics.hpp>
#include <filesystem>
#include <fstream>
#include <map>

#include "kernels/pool.hpp"

namespace {

using namespace cumetrics;

/// By the name of their files.
class Arrays {
 public:
  void read(const std::filesystem::path& path, const std::string& dtype, std::int64_t columns) {
    static const std::map<std::string, DType> dtypes = {
        {"uint8", DType::uint8},       {"int64", DType::int64},     {"float16", DType::float16},
        {"bfloat16", DType::bfloat16}, {"float32", DType::float32}, {"float64", DType::float64}};
    const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(path));
    // Huge pages, as NumPy's arrays have.
    const auto& memory = memory_.emplace_back(kernels::allocate_result(bytes / 8 + 1));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(memory.get()), bytes);
    const DType type = dtypes.at(dtype);
    views_[path.filename()] =
        ArrayView(memory.get(), type, bytes / size_of(type)).with_columns(columns);
  }

  [[nodiscard]] const ArrayView& at(const std::string& name) const { return views_.at(name); }
  [[nodiscard]] std::optional<ArrayView> find(const std::string& name) const {
    return views_.contains(name) ? std::optional(at(name)) : std::nullopt;
  }

 private:
  std::vector<kernels::Buffer<double>> memory_;
  std::map<std::string, ArrayView> views_;
};

std::int64_t status_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::int64_t kibibytes = 0;
  for (std::string word; status >> word && word != field;) {
  }
  status >> kibibytes;
  return 1024 * kibibytes;
}

template <class Options, class Evaluate>
void time_calls(const std::vector<std::string>& words, const Arrays& arrays, Options options,
                Evaluate evaluate) {
  const std::int64_t replicates = std::stoll(words[3]);
  options.metrics = std::vector{words[2]};
  options.weights = arrays.find("weights");
  if (replicates > 0) options.ci = Bootstrap{.replicates = replicates};
  const ArrayView truth = arrays.at("truth");
  const ArrayView predicted = arrays.at("predicted");
  const std::int64_t before = status_bytes("VmRSS:");
  Context context;
  double answer = 0;
  double best = 1e9;
  double left = std::stod(words[4]);
  for (int calls = 0; calls < 3 || left > 0; ++calls) {
    const auto start = std::chrono::steady_clock::now();
    const Metric metric = evaluate(context, truth, predicted, options).metrics[0];
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    answer = metric.interval ? metric.interval->low : metric.value;
    best = std::min(best, taken.count());
    left -= taken.count();
  }
  std::printf("%.9g %.17g %s\n", best, answer,
              std::to_string(status_bytes("VmHWM:") - before).c_str());
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  if (words.at(5) == "1") hwy::DisableTargets(HWY_AVX2 - 1);
  Arrays arrays;
  for (std::size_t i = 6; i < words.size(); i += 3) {
    arrays.read(words[i], words.at(i + 1), std::stoll(words.at(i + 2)));
  }
  if (words[1] == "binary")
    time_calls(words, arrays, BinaryOptions{.group = arrays.find("group")}, binary);
  if (words[1] == "multiclass") time_calls(words, arrays, MulticlassOptions(), multiclass);
  if (words[1] == "multilabel") time_calls(words, arrays, MultilabelOptions(), multilabel);
  if (words[1] == "regression") time_calls(words, arrays, RegressionOptions(), regression);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
