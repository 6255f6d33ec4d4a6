#include "support/column.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

#ifdef CUMETRICS_TESTS_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace cumetrics::testing {
namespace {

static_assert(std::endian::native == std::endian::little);

/// A binary floating-point format of 16 bits.
struct ShortFloat {
  explicit ShortFloat(DType dtype)
      : fraction_bits(dtype == DType::float16 ? 10 : 7), bias(dtype == DType::float16 ? 15 : 127) {}

  /// Subnormal numbers have the least normal exponent.
  [[nodiscard]] int exponent(Real x) const { return std::max(std::ilogb(x), 1 - bias); }
  [[nodiscard]] Real highest() const {
    return std::ldexp(2 - std::ldexp(1.0L, -fraction_bits), bias);
  }

  [[nodiscard]] Real nearest(Real x) const {
    if (!std::isfinite(x)) return x;
    const int unit = exponent(x) - fraction_bits;
    const Real rounded = std::ldexp(std::nearbyint(std::ldexp(x, -unit)), unit);
    return std::abs(rounded) > highest() ? std::copysign(infinity, x) : rounded;
  }

  [[nodiscard]] std::uint64_t bits(Real x) const {
    if (std::isnan(x)) return 0x7FFF;
    const std::uint64_t sign = std::signbit(x) ? 0x8000 : 0;
    if (std::isinf(x)) return sign | static_cast<std::uint64_t>(2 * bias + 1) << fraction_bits;
    // A normal number's leading one carries into the exponent field.
    const Real significand = std::ldexp(std::abs(x), fraction_bits - exponent(x));
    const auto field = static_cast<std::uint64_t>(exponent(x) + bias - 1);
    return sign | ((field << fraction_bits) + static_cast<std::uint64_t>(significand));
  }

  int fraction_bits;
  int bias;
};

bool is_short_float(DType dtype) { return dtype == DType::float16 || dtype == DType::bfloat16; }

bool is_signed_integer(DType dtype) {
  return dtype == DType::int8 || dtype == DType::int16 || dtype == DType::int32 ||
         dtype == DType::int64;
}

Real nearest(Real x, DType dtype) {
  if (dtype == DType::float64) return static_cast<double>(x);
  if (dtype == DType::float32) return static_cast<float>(x);
  if (is_short_float(dtype)) return ShortFloat(dtype).nearest(x);
  // Adding zero clears the sign of a negative zero.
  return std::clamp(std::rint(x), lowest(dtype), highest(dtype)) + 0;
}

std::uint64_t bits_of(Real x, DType dtype) {
  if (dtype == DType::float64) return std::bit_cast<std::uint64_t>(static_cast<double>(x));
  if (dtype == DType::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(x));
  if (is_short_float(dtype)) return ShortFloat(dtype).bits(x);
  return x < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(x))
               : static_cast<std::uint64_t>(x);
}

/// Bytes from the allocation to the first element, and between rows and between columns.
struct Placement {
  std::int64_t offset;
  std::int64_t stride;
  std::int64_t column_stride;
};

Placement placement_of(const Column& column, bool on_device) {
  const std::int64_t item = size_of(column.dtype);
  const std::int64_t row = item * static_cast<std::int64_t>(column.columns);
  const auto rows = static_cast<std::int64_t>(column.rows());
  const Placement gapped = {0, 3 * row, 3 * item};
  switch (column.layout) {
    case Layout::contiguous:
      break;
    case Layout::sliced:
      return {item, row, item};
    case Layout::gapped:
      return gapped;
    case Layout::reversed:
      return {rows * row - item, -row, -item};
    case Layout::unaligned:
      return on_device ? gapped : Placement{1, row + 1, item};
    case Layout::column_major:
      return {0, item, rows * item};
    case Layout::broadcast:
      return {0, 0, 0};
  }
  return {0, row, item};
}

std::shared_ptr<void> upload([[maybe_unused]] const std::vector<unsigned char>& bytes) {
#ifdef CUMETRICS_TESTS_WITH_CUDA
  void* pointer = nullptr;
  if (cudaMalloc(&pointer, bytes.size()) == cudaSuccess) {
    std::shared_ptr<void> memory(pointer, cudaFree);
    if (cudaMemcpy(pointer, bytes.data(), bytes.size(), cudaMemcpyHostToDevice) == cudaSuccess) {
      return memory;
    }
  }
#endif
  throw std::runtime_error("cannot copy a test's input to the GPU");
}

}  // namespace

std::string name_of(DType dtype) {
  constexpr std::array names = {"bool",    "int8",     "uint8",  "int16",  "uint16",
                                "float16", "bfloat16", "int32",  "uint32", "float32",
                                "int64",   "uint64",   "float64"};
  return names.at(std::ranges::find(all_dtypes, dtype) - all_dtypes.begin());
}

bool is_floating(DType dtype) {
  return is_short_float(dtype) || dtype == DType::float32 || dtype == DType::float64;
}

Real lowest(DType dtype) {
  if (is_floating(dtype)) return -highest(dtype);
  return is_signed_integer(dtype) ? -highest(dtype) - 1 : 0;
}

Real highest(DType dtype) {
  if (dtype == DType::float64) return std::numeric_limits<double>::max();
  if (dtype == DType::float32) return std::numeric_limits<float>::max();
  if (is_short_float(dtype)) return ShortFloat(dtype).highest();
  if (dtype == DType::boolean) return 1;
  const int bits = 8 * size_of(dtype) - (is_signed_integer(dtype) ? 1 : 0);
  return static_cast<Real>(~std::uint64_t{0} >> (64 - bits));
}

Column::Column(std::vector<Real> numbers, DType type) : values(std::move(numbers)), dtype(type) {
  for (Real& value : values) value = nearest(value, dtype);
}

Column Column::as(DType type) const { return Column(values, type).with_columns(columns); }

Column Column::with_columns(std::size_t count) const {
  Column result = *this;
  result.columns = count;
  return result;
}

std::vector<Real> Column::row(std::size_t index) const {
  const Real* first = values.data() + index * columns;
  return {first, first + columns};
}

Column runs(std::initializer_list<std::pair<std::size_t, Real>> parts) {
  std::vector<Real> values;
  for (const auto& [length, value] : parts) values.insert(values.end(), length, value);
  return values;
}

Column matrix(std::size_t columns, std::initializer_list<Real> numbers) {
  return Column(numbers).with_columns(columns);
}

Array::Array(const Column& column, bool on_device)
    : view_(nullptr, column.dtype, static_cast<std::int64_t>(column.rows()), on_device ? 0 : host) {
  if (column.values.empty()) return;
  const Placement placement = placement_of(column, on_device);
  view_.columns = static_cast<std::int64_t>(column.columns);
  view_.stride = placement.stride;
  view_.column_stride = placement.column_stride;
  const auto offset_of = [&](std::int64_t row, std::int64_t index) {
    return placement.offset + row * placement.stride + index * placement.column_stride;
  };

  const int item = size_of(column.dtype);
  const std::int64_t last = std::max(offset_of(0, 0), offset_of(view_.rows - 1, view_.columns - 1));
  const auto bytes = std::make_shared<std::vector<unsigned char>>(last + item, 0xFF);
  for (std::int64_t row = 0; row < view_.rows; ++row) {
    for (std::int64_t index = 0; index < view_.columns; ++index) {
      const std::uint64_t bits = bits_of(column.at(row, index), column.dtype);
      std::memcpy(bytes->data() + offset_of(row, index), &bits, item);
    }
  }
  memory_ = on_device ? upload(*bytes) : std::shared_ptr<void>(bytes, bytes->data());
  view_.data = static_cast<const unsigned char*>(memory_.get()) + placement.offset;
}

}  // namespace cumetrics::testing
