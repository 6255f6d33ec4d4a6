#pragma once

#include "kernels/cuda/device.hpp"

namespace cumetrics::kernels::gpu {

/// Sorts the items between each two neighbouring `bounds` by their low `bits`, stably, with the
/// payload if there is one. The sorted values may come back in other buffers.
template <class Word>
void sort_ranges(Device& device, Buffer<Word>& items, Buffer<std::uint64_t>& payload,
                 std::span<const std::int64_t> bounds, int bits);

}  // namespace cumetrics::kernels::gpu
