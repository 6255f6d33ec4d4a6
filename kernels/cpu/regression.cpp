#include "kernels/cpu/regression.hpp"

#include <algorithm>

#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {

template <bool WithResidues>
struct RegressionTile::View {
  const RegressionTile& tile;

  [[nodiscard]] Exact target(int i) const {
    return {tile.targets_[i], WithResidues ? tile.target_residues_[i] : 0};
  }
  [[nodiscard]] Exact prediction(int i) const {
    return {tile.predictions_[i], WithResidues ? tile.prediction_residues_[i] : 0};
  }
  [[nodiscard]] double error(int i) const { return tile.errors_[i]; }
  [[nodiscard]] double relative(int i) const { return tile.relative_[i]; }
  [[nodiscard]] double logarithmic(int i) const { return tile.logarithmic_[i]; }
};

RowCounts RegressionTile::read(const Rows& rows, std::int64_t begin, int size, Faults& faults) {
  count_ = size;
  weighted_ = rows.weighted();
  with_residues_ = has_residue(rows.truth.dtype) || has_residue(rows.prediction.dtype);
  if (with_residues_) {
    std::fill_n(target_residues_.values, count_, 0.);
    std::fill_n(prediction_residues_.values, count_, 0.);
  }
  std::optional<bool> finite = load_errors(rows, begin, count_, targets_, predictions_, errors_);
  if (!finite) {
    load_values(rows.truth, begin, count_, targets_, target_residues_);
    load_values(rows.prediction, begin, count_, predictions_, prediction_residues_);
    finite = compute_errors();
  }
  const bool odd_weights = weighted_ && load_weights(rows.weights, begin, count_, weights_).empty();
  const RowCounts counts = *finite && !odd_weights && !any_incomplete(rows, begin, count_)
                               ? RowCounts{.used = count_}
                               : screen_rows(rows, begin, faults);

  const double* target = targets_;
  const double* prediction = predictions_;
  const double* error = errors_;
  if (needs_ & need_relative) {
    tabulate(relative_.values, count_, [=](int i) { return relative_error(target[i], error[i]); });
  }
  if (needs_ & need_logarithmic) {
    tabulate(logarithmic_.values, count_,
             [=](int i) { return squared_log_error(target[i], prediction[i]); });
  }
  return counts;
}

/// Returns whether they are all finite, and so every target and prediction too.
bool RegressionTile::compute_errors() {
  const auto compute = [this](auto view) {
    return vectorized([this, view, count = count_] {
      FiniteCheck check;
      for (int i = 0; i < count; ++i) check.add(errors_[i] = view.target(i) - view.prediction(i));
      return check.passed();
    });
  };
  return with_residues_ ? compute(View<true>{*this}) : compute(View<false>{*this});
}

RowCounts RegressionTile::screen_rows(const Rows& rows, std::int64_t begin, Faults& faults) {
  const std::uint8_t* incomplete = incomplete_flags(rows, begin);
  if (!weighted_) std::fill_n(weights_.values, count_, 1.);
  weighted_ = true;
  RowCounts counts;
  for (int i = 0; i < count_; ++i) {
    const Verdict verdict =
        screen_regression(targets_[i], predictions_[i], weights_[i],
                          incomplete != nullptr && incomplete[i], rows.drop_nan);
    counts.add(verdict.fate);
    if (verdict.fate == Fate::used) continue;
    if (verdict.fate == Fate::refused) faults.add(verdict.faults, begin + i);
    targets_[i] = predictions_[i] = unused_value;
    errors_[i] = weights_[i] = 0;
  }
  return counts;
}

RegressionSums RegressionTile::sum(const double* weights) const {
  const auto sum_of = [&](auto view) {
    const Lanes over{count_};
    if (weights == nullptr) {
      return vectorized([over, view, needs = needs_] {
        return sum_regression(
            over, view, [](int) { return 1.; }, over.count, needs);
      });
    }
    return vectorized([over, view, weights, needs = needs_] {
      const auto weight = [=](int i) { return weights[i]; };
      return sum_regression(over, view, weight, over.sum(weight), needs);
    });
  };
  return with_residues_ ? sum_of(View<true>{*this}) : sum_of(View<false>{*this});
}

namespace {

/// The segments have one length, and take each tile of rows in turn.
std::vector<RegressionStatistics> sum_together(Workers& workers, std::span<const Rows> segments,
                                               unsigned needs) {
  const std::int64_t width = std::ssize(segments);
  std::vector<RegressionStatistics> parts(workers.chunks(segments[0].count()) * width);
  workers.for_each_chunk(segments[0].count(), 1, [&](auto chunk, auto begin, auto end, auto) {
    std::vector<RegressionStatistics> own(width);
    RegressionTile tile(needs);
    for_each_tile(begin, end, [&](std::int64_t first, int count) {
      for (std::int64_t i = 0; i < width; ++i) {
        const RowCounts counts = tile.read(segments[i], first, count, own[i].faults);
        own[i].tally = merge(own[i].tally, {counts, tile.sum(tile.weights())});
      }
    });
    std::ranges::copy(own, parts.begin() + chunk * width);
  });
  return merge_rows(std::move(parts), width, [](const auto& a, const auto& b) {
    return RegressionStatistics{merge(a.faults, b.faults), merge(a.tally, b.tally)};
  });
}

}  // namespace

std::vector<RegressionStatistics> CpuExecutor::regression(std::span<const Rows> segments,
                                                          unsigned needs) {
  // Neighbouring outputs share cache lines in a row-major matrix.
  constexpr std::size_t most_together = 16;
  std::vector<std::span<const Rows>> runs;
  for (const Rows& rows : segments) {
    if (runs.empty() || runs.back().size() == most_together ||
        runs.back()[0].count() != rows.count()) {
      runs.emplace_back(&rows, 1);
    } else {
      runs.back() = {runs.back().data(), runs.back().size() + 1};
    }
  }
  std::vector<RegressionStatistics> results(segments.size());
  const auto size = [](std::span<const Rows> run) { return std::ssize(run) * run[0].count(); };
  workers.for_each_segment(runs, size, [&](std::int64_t index) {
    std::ranges::copy(sum_together(workers, runs[index], needs),
                      results.begin() + (runs[index].data() - segments.data()));
  });
  return results;
}

Column CpuExecutor::absolute_errors(const Rows& rows) {
  const Buffer<double> result = workers.pool.take<double>(rows.count());
  workers.for_each_range(rows.count(), [&](std::int64_t begin, std::int64_t end) {
    RegressionTile tile(0);
    Faults none;
    for_each_tile(begin, end, [&](std::int64_t first, int count) {
      tile.read(rows, first, count, none);
      tabulate(&result[first], count, [errors = tile.errors(), weights = tile.weights()](int i) {
        return weights == nullptr || weights[i] > 0 ? magnitude(errors[i]) : undefined;
      });
    });
  });
  return column_of(result, rows.count());
}

}  // namespace cumetrics::kernels::cpu
