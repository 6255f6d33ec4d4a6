#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/workers.hpp"

namespace cumetrics::kernels::cpu {

BinaryStatistics binary(Workers& workers, const Rows& rows, const BinaryRequest& request);

Column classes(Workers& workers, const Rows& rows, const BinaryRule& rule);

}  // namespace cumetrics::kernels::cpu
