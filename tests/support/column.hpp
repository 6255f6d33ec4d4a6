#pragma once

#include <cumetrics/array.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "reference/value.hpp"

namespace cumetrics::testing {

using reference::infinity;
using reference::not_a_number;
using reference::Real;

inline constexpr std::array all_dtypes = {
    DType::boolean, DType::int8,     DType::uint8,  DType::int16,  DType::uint16,
    DType::float16, DType::bfloat16, DType::int32,  DType::uint32, DType::float32,
    DType::int64,   DType::uint64,   DType::float64};

std::string name_of(DType dtype);
bool is_floating(DType dtype);
/// The finite range.
Real lowest(DType dtype);
Real highest(DType dtype);

/// How a column lies in memory.
enum class Layout {
  contiguous,
  /// Contiguous, but starting one element into its allocation.
  sliced,
  /// Every third element.
  gapped,
  reversed,
  /// At an odd address with an odd stride; on a device, which forbids that, `gapped`.
  unaligned,
  /// A matrix stored one column after another.
  column_major,
  /// A stride of zero: the values are all the same.
  broadcast,
};

inline constexpr std::array strided_layouts = {Layout::sliced, Layout::gapped, Layout::reversed,
                                               Layout::unaligned};

/// Test data whose dtype is chosen at run time. The reference reads `values` directly, so a value
/// assigned later must be one that the dtype holds.
struct Column {
  Column() = default;
  Column(std::initializer_list<Real> numbers) : Column(std::vector<Real>(numbers)) {}
  /// Rounds each number to the nearest value of the dtype.
  Column(std::vector<Real> numbers, DType type = DType::float64);

  [[nodiscard]] Column as(DType type) const;
  [[nodiscard]] Column with_columns(std::size_t count) const;
  [[nodiscard]] std::size_t rows() const { return values.size() / columns; }
  [[nodiscard]] Real at(std::size_t row, std::size_t column = 0) const {
    return values[row * columns + column];
  }
  [[nodiscard]] std::vector<Real> row(std::size_t index) const;

  /// Row-major.
  std::vector<Real> values;
  DType dtype = DType::float64;
  Layout layout = Layout::contiguous;
  std::size_t columns = 1;
};

/// Runs of equal values, each given as {length, value}.
Column runs(std::initializer_list<std::pair<std::size_t, Real>> parts);

/// A float64 matrix, given row after row.
Column matrix(std::size_t columns, std::initializer_list<Real> numbers);

/// The arrays of one call. An optional column that is empty is not passed.
struct Sample {
  Column truth;
  Column predictions;
  Column weights = {};
  Column cluster = {};
  Column group = {};
  Column by = {};
};

/// A column in host or device memory. The allocation ends with the last element, so that a
/// sanitizer sees any read beyond it, and its gaps hold NaN or -1.
class Array {
 public:
  Array(const Column& column, bool on_device);

  [[nodiscard]] const ArrayView& view() const { return view_; }

 private:
  std::shared_ptr<void> memory_;
  ArrayView view_;
};

}  // namespace cumetrics::testing
