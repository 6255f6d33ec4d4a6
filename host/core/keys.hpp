#pragma once

#include <cstring>
#include <cumetrics/options.hpp>

#include "kernels/backend.hpp"

// Between the user's numbers and the sort keys that the backends compare.
namespace cumetrics::core {

Number number_of_key(std::uint64_t key, const kernels::Encoding& encoding);

/// The key of the dtype's lowest value that is at least `number`.
kernels::OptionalKey key_at_or_above(Number number, const kernels::Encoding& encoding);

/// Absent if there is no number, or the dtype cannot hold it.
kernels::OptionalKey key_of(std::optional<Number> number, const kernels::Encoding& encoding);

/// One element of a host array; it may be NaN.
Number number_at(const ArrayView& view, std::int64_t row);

inline std::uint64_t bits_at(const ArrayView& view, std::int64_t row) {
  std::uint64_t bits = 0;
  kernels::with_element_of(view.dtype, [&](auto element) {
    std::memcpy(&element, view.range(row, row + 1).data, sizeof element);
    bits = element;
  });
  return bits;
}

inline double double_at(const ArrayView& view, std::int64_t row) {
  return kernels::decode(bits_at(view, row), view.dtype).value;
}

/// The value of `view` in each of the partition's runs.
std::vector<Number> keys_of(kernels::Executor& executor, const ArrayView& view,
                            const kernels::Partition& partition);

}  // namespace cumetrics::core
