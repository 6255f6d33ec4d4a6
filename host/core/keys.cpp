#include "host/core/keys.hpp"

#include <bit>

namespace cumetrics::core {

static_assert(std::numeric_limits<Number>::digits >= 64, "a Number must hold any 64-bit integer");
static_assert(std::endian::native == std::endian::little);

namespace {

Number number_of(kernels::Exact exact) { return static_cast<Number>(exact.value) + exact.residue; }

}  // namespace

Number number_of_key(std::uint64_t key, const kernels::Encoding& encoding) {
  return number_of(kernels::decode(bits_of_key(key, encoding), encoding.dtype));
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

Number number_at(const ArrayView& view, std::int64_t row) {
  return number_of(kernels::decode(bits_at(view, row), view.dtype));
}

std::vector<Number> keys_of(kernels::Executor& executor, const ArrayView& view,
                            const kernels::Partition& partition) {
  const std::int64_t count = std::ssize(partition.starts) - 1;
  if (count == 0) return {};
  const auto at = [&](const ArrayView& values, const kernels::Column& order) {
    return executor.gather(values, static_cast<const std::uint64_t*>(order.view.data), count);
  };
  const kernels::Column first_rows =
      at({partition.order.get(), partition.starts.back(), view.device},
         executor.place(partition.starts));
  const kernels::Column placed = at(view, first_rows);
  const kernels::Column values = executor.to_host(placed.view);
  std::vector<Number> keys(count);
  for (std::int64_t i = 0; i < count; ++i) keys[i] = number_at(values.view, i);
  return keys;
}

}  // namespace cumetrics::core
