#pragma once

#include "kernels/math/encoding.hpp"
#include "kernels/math/screening.hpp"

// How an accumulator takes in a batch: each array is copied to the end of one that it keeps.
namespace cumetrics::kernels {

/// What binary and multilabel labels are kept as.
enum LabelCode : std::uint8_t { negative_code, positive_code, ignored_code, missing_code };

struct Transfer {
  enum class Role : std::uint8_t {
    /// These become `LabelCode`s: int8, or float16 where NaN must stay NaN.
    indicators,
    classes,
    /// Anything but NaN.
    scores,
    /// Finite numbers.
    values,
    weights,
  };

  ArrayView from;
  /// Dense, row after row, in a dtype that holds every value exactly.
  std::byte* to = nullptr;
  DType dtype = DType::float64;
  Role role = Role::scores;
};

/// The arrays that one launch copies and checks.
inline constexpr int most_transfers = 24;

/// A row's place in `Findings` is its batch's number above this many bits.
inline constexpr int batch_shift = 36;

/// The bad values that a GPU has seen, by transfer. All-zero bytes are the empty value.
struct Findings {
  struct Strays {
    std::uint64_t count;
    std::uint64_t inverted_first_row;
    /// The float64 bits of one of them.
    std::uint64_t example;
  };

  Faults faults[most_transfers];
  /// Labels that have no class, or that are a third value.
  Strays strays[most_transfers];
  /// The float64 key of the label that is neither positive nor ignored.
  std::uint64_t negative;
};

/// The first transfer is of the truth.
struct Intake {
  Encoding labels = {};
  OptionalKey positive = {};
  OptionalKey ignore = {};

  /// The rest is for a GPU, which checks the values as it copies them unless this is null.
  Findings* findings = nullptr;
  std::int64_t batch = 0;
  bool drop_nan = false;
  /// The negative label must be 0 or -1.
  bool conventional = false;
  /// Ascending, with any ignored label. If there are none, any whole number is a class.
  const double* classes = nullptr;
  std::int64_t class_count = 0;

  template <class Word>
  CUMETRICS_HOST_DEVICE std::uint32_t code_of(Word key) const {
    const bool missing = (key < static_cast<Word>(labels.numbers.low)) |
                         (key > static_cast<Word>(labels.numbers.high));
    return static_cast<std::uint32_t>(positive.is(key)) + ignored_code * ignore.is(key) +
           missing_code * missing;
  }
};

/// The float16 bits of a `LabelCode`.
CUMETRICS_HOST_DEVICE std::uint16_t half_of_code(std::uint32_t code) {
  return code == missing_code ? 0x7e00 : code == negative_code ? 0 : 0x3800 + 0x400 * code;
}

/// The bits of a value in one of the dtypes that others are widened to.
CUMETRICS_HOST_DEVICE std::uint64_t widened_bits(double value, DType dtype) {
  if (dtype == DType::float64) return bits_as<std::uint64_t>(value);
  if (dtype == DType::float32) return bits_as<std::uint32_t>(static_cast<float>(value));
  return static_cast<std::int64_t>(value);
}

}  // namespace cumetrics::kernels
