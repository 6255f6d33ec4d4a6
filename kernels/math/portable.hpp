#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

// Everything in math/ is branch-free or branches on what a whole tile shares, and is inlined into
// its caller: one source line then serves a GPU thread and each CPU vector instruction set.
#ifdef __CUDACC__
#define CUMETRICS_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define CUMETRICS_HOST_DEVICE inline
#endif

namespace cumetrics::kernels {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

template <class To, class From>
CUMETRICS_HOST_DEVICE To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// These two return `a` when `b` is NaN.
template <class T>
CUMETRICS_HOST_DEVICE T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
CUMETRICS_HOST_DEVICE T larger(T a, T b) {
  return b > a ? b : a;
}

CUMETRICS_HOST_DEVICE bool is_nan(double x) { return x != x; }

CUMETRICS_HOST_DEVICE double magnitude(double x) {
  return bits_as<double>(bits_as<std::uint64_t>(x) << 1 >> 1);
}

CUMETRICS_HOST_DEVICE std::int64_t divide_up(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

/// The index of the last of the ascending `values` that is at most `value`, or 0 if none is.
template <class T>
CUMETRICS_HOST_DEVICE std::int64_t last_at_most(const T* values, std::int64_t count, T value) {
  std::int64_t index = 0;
  for (; count > 1; count -= count / 2) index += values[index + count / 2] <= value ? count / 2 : 0;
  return index;
}

/// Calls `body` with `kind`, one of the first `Count` of its enumeration, as a constant.
template <int Count, class Kind, class Body>
CUMETRICS_HOST_DEVICE void with_constant(Kind kind, Body body) {
  constexpr auto last = static_cast<Kind>(Count - 1);
  if (kind == last) {
    body(std::integral_constant<Kind, last>{});
  } else if constexpr (Count > 1) {
    with_constant<Count - 1>(kind, body);
  }
}

/// The extremes of some values; empty at first.
template <class T>
struct Range {
  T low = std::numeric_limits<T>::max();
  T high = std::numeric_limits<T>::lowest();

  CUMETRICS_HOST_DEVICE bool empty() const { return low > high; }
  CUMETRICS_HOST_DEVICE bool contains(T value) const { return low <= value && value <= high; }
  CUMETRICS_HOST_DEVICE bool covers(Range other) const {
    return low <= other.low && other.high <= high;
  }
};

template <class T>
CUMETRICS_HOST_DEVICE Range<T> merge(Range<T> a, Range<T> b) {
  return {smaller(a.low, b.low), larger(a.high, b.high)};
}

}  // namespace cumetrics::kernels
