#include "kernels/cuda/operations.hpp"
#include "kernels/cuda/transfer.hpp"

namespace cumetrics::kernels {
namespace {

class CudaExecutor final : public Executor {
 public:
  CudaExecutor(int ordinal, cudaStream_t stream, const Tuning& tuning)
      : device_(ordinal, stream, tuning), uploader_(device_) {}

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  void trim(std::size_t bytes) override { device_.pool.trim(bytes); }

  Column place(const ArrayView& view) override {
    if (view.device != host) return {view};
    const gpu::DeviceScope scope(device_.ordinal);
    return uploader_.upload(view);
  }

  Column to_host(const ArrayView& view) override {
    return view.device == host ? Column{view} : run(gpu::download, view);
  }

  Column find_incomplete(std::span<const ArrayView> views) override {
    return run(gpu::find_incomplete, views);
  }

  BinaryStatistics binary(const Rows& rows, const BinaryRequest& request) override {
    return run(gpu::binary, rows, request);
  }

  std::vector<RegressionStatistics> regression(const Rows& rows, unsigned needs) override {
    return run(gpu::regression, rows, needs);
  }

  Column absolute_errors(const Rows& rows) override { return run(gpu::absolute_errors, rows); }

  Column classes(const Rows& rows, const BinaryRule& rule) override {
    return run(gpu::classes, rows, rule);
  }

  Buffer<std::uint64_t> draw_multinomial(const Draws& draws) override {
    return run(gpu::draw_multinomial, draws);
  }

  void renumber(Ranking& ranking, const std::uint64_t* units) override {
    run(gpu::renumber, ranking, units);
  }

  std::vector<double> resample_terms(const Rows& rows, const BinaryRule& rule,
                                     std::span<const Term> terms, const std::uint64_t* units,
                                     const Draws& draws) override {
    return run(gpu::resample_terms, rows, rule, terms, units, draws);
  }

  ReplicateCurves resample_curve(const Ranking& ranking, std::span<const Measure> measures,
                                 const Draws& draws) override {
    return run(gpu::resample_curve, ranking, measures, draws);
  }

  std::vector<RegressionSums> resample_regression(const Rows& rows, unsigned needs,
                                                  const std::uint64_t* units,
                                                  const Draws& draws) override {
    return run(gpu::resample_regression, rows, needs, units, draws);
  }

 private:
  template <class Result, class... Parameters, class... Arguments>
  Result run(Result (*operation)(gpu::Device&, Parameters...), Arguments&... arguments) {
    const gpu::DeviceScope scope(device_.ordinal);
    return operation(device_, arguments...);
  }

  gpu::Device device_;
  gpu::Uploader uploader_;
};

}  // namespace

std::unique_ptr<Executor> make_cuda_executor(int device, CUstream_st* stream,
                                             const Tuning& tuning) {
  current_cuda_device();
  return std::make_unique<CudaExecutor>(device, stream, tuning);
}

}  // namespace cumetrics::kernels
