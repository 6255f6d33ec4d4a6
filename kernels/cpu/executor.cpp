#include <hwy/targets.h>

#include <algorithm>

#include "kernels/backend.hpp"
#include "kernels/cpu/binary.hpp"
#include "kernels/cpu/bootstrap.hpp"
#include "kernels/cpu/draws.hpp"
#include "kernels/cpu/regression.hpp"
#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels {
namespace {

class CpuExecutor final : public Executor {
 public:
  CpuExecutor(int threads, const Tuning& tuning) : workers_(threads, tuning) {}

  [[nodiscard]] Backend backend() const override { return Backend::cpu; }
  void trim(std::size_t bytes) override { workers_.pool.trim(bytes); }

  Column place(const ArrayView& view) override { return {view}; }
  Column to_host(const ArrayView& view) override { return {view}; }

  Column find_incomplete(std::span<const ArrayView> views) override {
    const std::int64_t rows = views.front().rows;
    const auto flags = workers_.pool.take<std::uint8_t>(rows);
    workers_.for_each_range(rows, [&](std::int64_t begin, std::int64_t end) {
      std::fill(&flags[begin], flags.get() + end, 0);
      cpu::TileArray<double> values;
      cpu::for_each_tile(begin, end, [&](std::int64_t first, int count) {
        std::uint8_t* own = &flags[first];
        for (const ArrayView& view : views) {
          for (std::int64_t column = 0; column < view.columns; ++column) {
            cpu::load_values(view.column(column), first, count, values);
            for (int i = 0; i < count; ++i) own[i] |= values[i] != values[i];
          }
        }
      });
    });
    return column_of(flags, rows);
  }

  BinaryStatistics binary(const Rows& rows, const BinaryRequest& request) override {
    return cpu::binary(workers_, rows, request);
  }

  std::vector<RegressionStatistics> regression(const Rows& rows, unsigned needs) override {
    return cpu::regression(workers_, rows, needs);
  }

  Column absolute_errors(const Rows& rows) override { return cpu::absolute_errors(workers_, rows); }

  Column classes(const Rows& rows, const BinaryRule& rule) override {
    return cpu::classes(workers_, rows, rule);
  }

  Buffer<std::uint64_t> draw_multinomial(const Draws& draws) override {
    return cpu::draw_multinomial(workers_, draws);
  }

  void renumber(Ranking& ranking, const std::uint64_t* units) override {
    workers_.for_each_range(ranking.sorted.count, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t row = begin; row < end; ++row)
        ranking.units[row] = units[ranking.units[row]];
    });
  }

  std::vector<double> resample_terms(const Rows& rows, const BinaryRule& rule,
                                     std::span<const Term> terms, const std::uint64_t* units,
                                     const Draws& draws) override {
    return cpu::resample_terms(workers_, rows, rule, terms, units, draws);
  }

  ReplicateCurves resample_curve(const Ranking& ranking, std::span<const Measure> measures,
                                 const Draws& draws) override {
    return cpu::resample_curve(workers_, ranking, measures, draws);
  }

  std::vector<RegressionSums> resample_regression(const Rows& rows, unsigned needs,
                                                  const std::uint64_t* units,
                                                  const Draws& draws) override {
    return cpu::resample_regression(workers_, rows, needs, units, draws);
  }

 private:
  cpu::Workers workers_;
};

}  // namespace

std::unique_ptr<Executor> make_cpu_executor(int threads, const Tuning& tuning) {
  return std::make_unique<CpuExecutor>(threads, tuning);
}

void describe_cpu(SystemInfo& info) {
  const std::int64_t target = cpu::chosen_target();
  info.instruction_set = target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
  info.threads = cpu::available_threads();
}

}  // namespace cumetrics::kernels
