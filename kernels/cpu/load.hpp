#pragma once

#include <cstring>
#include <cumetrics/array.hpp>
#include <optional>

#include "kernels/cpu/shuffles.hpp"
#include "kernels/math/cells.hpp"
#include "kernels/math/encoding.hpp"
#include "kernels/math/screening.hpp"

// Every dtype and stride is converted here, a tile at a time, so nothing after this is
// instantiated for them.
namespace cumetrics::kernels::cpu {

/// Rows converted at once: a pass's arrays stay in the L1 cache.
inline constexpr int tile_rows = 1024;

template <class T>
struct TileArray {
  alignas(64) T values[tile_rows + overrun];

  operator T*() { return values; }
  operator const T*() const { return values; }
};

/// Contiguous elements that need not be aligned.
template <class T>
struct Elements {
  const std::byte* bytes;

  T operator[](std::ptrdiff_t i) const {
    T element;
    std::memcpy(&element, bytes + i * sizeof(T), sizeof(T));
    return element;
  }
};

/// Calls `body(begin, count)` for each tile of a range of rows.
template <class Body>
void for_each_tile(std::int64_t begin, std::int64_t end, Body body) {
  for (; begin < end; begin += tile_rows) {
    body(begin, static_cast<int>(smaller<std::int64_t>(tile_rows, end - begin)));
  }
}

/// Returns the extremes of the keys. `Word` is at least as wide as the dtype.
template <class Word>
Range<std::uint64_t> load_keys(const ArrayView& view, std::int64_t begin, int count, Word* keys);

/// `residues` may be null, and is written only for dtypes that have them.
void load_values(const ArrayView& view, std::int64_t begin, int count, double* values,
                 double* residues = nullptr);

/// Whether some values are all finite, in a form that vectorises.
class FiniteCheck {
 public:
  /// Only an exponent of all ones carries into the top bit.
  void add(double value) {
    carries_ |= bits_as<std::uint64_t>(magnitude(value)) + (std::uint64_t{1} << 52);
  }
  [[nodiscard]] bool passed() const { return carries_ >> 63 == 0; }

 private:
  std::uint64_t carries_ = 0;
};

/// In one pass, for targets and predictions of one floating dtype; otherwise it does nothing.
/// Returns whether the errors are all finite.
std::optional<bool> load_errors(const Rows& rows, std::int64_t begin, int count, double* targets,
                                double* predictions, double* errors);

/// These two return their extremes, or an empty range if one is not finite and positive.
Range<double> range_of_weights(const double* weights, int count);
Range<double> load_weights(const ArrayView& view, std::int64_t begin, int count, double* weights);

/// Writes each label's `CellRule::class_of`, or `rule.classes` where it is ignored, and returns
/// true unless one has no class.
bool load_classes(const ArrayView& view, std::int64_t begin, int count, const CellRule& rule,
                  std::int32_t* classes);

template <class Word>
void decode_keys(DType dtype, const Word* keys, int count, double* values);

/// Null if `rows` has no such column.
inline const std::uint8_t* incomplete_flags(const Rows& rows, std::int64_t begin) {
  const auto* flags = static_cast<const std::uint8_t*>(rows.incomplete.data);
  return flags != nullptr ? flags + begin : nullptr;
}

bool any_incomplete(const Rows& rows, std::int64_t begin, int count);

}  // namespace cumetrics::kernels::cpu
