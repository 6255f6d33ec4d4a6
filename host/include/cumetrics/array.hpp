#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>

namespace cumetrics {

enum class DType : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  float16,
  bfloat16,
  int32,
  uint32,
  float32,
  int64,
  uint64,
  float64,
};

/// Bytes in one element.
constexpr int size_of(DType dtype) {
  if (dtype <= DType::uint8) return 1;
  if (dtype <= DType::bfloat16) return 2;
  return dtype <= DType::float32 ? 4 : 8;
}

template <class T>
concept Element = std::is_arithmetic_v<T> && sizeof(T) <= 8;

template <Element T>
constexpr DType dtype_of() {
  constexpr bool is_signed = std::is_signed_v<T>;
  if (std::is_same_v<T, bool>) return DType::boolean;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? DType::float32 : DType::float64;
  if (sizeof(T) == 1) return is_signed ? DType::int8 : DType::uint8;
  if (sizeof(T) == 2) return is_signed ? DType::int16 : DType::uint16;
  if (sizeof(T) == 4) return is_signed ? DType::int32 : DType::uint32;
  return is_signed ? DType::int64 : DType::uint64;
}

/// Where an array lives: `host`, or the ordinal of a CUDA device.
inline constexpr int host = -1;

/// A non-owning, read-only view of a vector, or of a matrix with one row a sample.
/// Strides are in bytes and may be zero or negative. Device arrays must be aligned to their dtype.
struct ArrayView {
  const void* data = nullptr;
  DType dtype = DType::float64;
  int device = host;
  std::int64_t rows = 0;
  std::int64_t stride = 0;
  std::int64_t columns = 1;
  std::int64_t column_stride = 0;

  ArrayView() = default;

  /// `length` contiguous elements.
  constexpr ArrayView(const void* first, DType type, std::int64_t length, int where = host)
      : data(first), dtype(type), device(where), rows(length), stride(size_of(type)) {}

  template <Element T>
  constexpr ArrayView(const T* first, std::int64_t length, int where = host)
      : ArrayView(first, dtype_of<T>(), length, where) {}

  /// A `std::vector`, `std::array` or `std::span` in host memory.
  template <std::ranges::contiguous_range Range>
  requires Element<std::ranges::range_value_t<Range>>
  constexpr ArrayView(const Range& range)
      : ArrayView(std::ranges::data(range), std::ranges::ssize(range)) {}

  /// These contiguous elements as a row-major matrix.
  [[nodiscard]] ArrayView with_columns(std::int64_t count) const;

  /// Rows `begin` to `end`, the last excluded. A view without data stays so.
  [[nodiscard]] constexpr ArrayView range(std::int64_t begin, std::int64_t end) const {
    ArrayView result = *this;
    if (data != nullptr) result.data = static_cast<const std::byte*>(data) + begin * stride;
    result.rows = end - begin;
    return result;
  }

  [[nodiscard]] constexpr ArrayView column(std::int64_t index) const {
    ArrayView result = *this;
    result.data = static_cast<const std::byte*>(data) + index * column_stride;
    result.columns = 1;
    return result;
  }
};

/// A shared, read-only array of results in host memory.
class Series : public std::span<const double> {
 public:
  Series() = default;
  Series(std::span<const double> values, std::shared_ptr<const void> owner)
      : std::span<const double>(values), owner_(std::move(owner)) {}

 private:
  std::shared_ptr<const void> owner_;
};

}  // namespace cumetrics
