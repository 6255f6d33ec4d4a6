#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/workers.hpp"

namespace cumetrics::kernels::cpu {

std::vector<double> resample_terms(Workers& workers, const Rows& rows, const BinaryRule& rule,
                                   std::span<const Term> terms, const std::uint64_t* units,
                                   const Draws& draws);

std::vector<RegressionSums> resample_regression(Workers& workers, const Rows& rows, unsigned needs,
                                                const std::uint64_t* units, const Draws& draws);

ReplicateCurves resample_curve(Workers& workers, const Ranking& ranking,
                               std::span<const Measure> measures, const Draws& draws);

}  // namespace cumetrics::kernels::cpu
