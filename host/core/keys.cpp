#include "host/core/keys.hpp"

#include <bit>
#include <cstring>

namespace cumetrics::core {

static_assert(std::numeric_limits<Number>::digits >= 64, "a Number must hold any 64-bit integer");
static_assert(std::endian::native == std::endian::little);

Number number_of_key(std::uint64_t key, const kernels::Encoding& encoding) {
  const kernels::Exact exact = kernels::decode(bits_of_key(key, encoding), encoding.dtype);
  return static_cast<Number>(exact.value) + exact.residue;
}

kernels::OptionalKey key_at_or_above(Number number, const kernels::Encoding& encoding) {
  auto [low, high] = encoding.numbers;
  if (!(number_of_key(low, encoding) >= number)) return {};
  while (low < high) {
    const std::uint64_t middle = high - (high - low) / 2;
    if (number_of_key(middle, encoding) >= number) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return {low, true};
}

kernels::OptionalKey key_of(std::optional<Number> number, const kernels::Encoding& encoding) {
  if (!number) return {};
  const kernels::OptionalKey found = key_at_or_above(*number, encoding);
  if (found.present && number_of_key(found.key, encoding) == *number) return found;
  return {};
}

std::uint64_t key_at(const ArrayView& view, std::int64_t row, const kernels::Encoding& encoding) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const std::byte*>(view.data) + row * view.stride,
              size_of(view.dtype));
  return sort_key(bits, encoding);
}

}  // namespace cumetrics::core
