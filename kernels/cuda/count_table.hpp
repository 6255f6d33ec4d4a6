#pragma once

#include "kernels/cuda/device.hpp"

namespace cumetrics::kernels::gpu {

/// For each segment, `table_cells` counts: the negatives and then the positives of each key.
/// `placed` is `segments` on the device.
Buffer<std::uint64_t> count_keys(Device& device, std::span<const BinarySegment> segments,
                                 const BinarySegment* placed);

}  // namespace cumetrics::kernels::gpu
