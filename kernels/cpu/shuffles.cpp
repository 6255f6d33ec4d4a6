#include "kernels/cpu/shuffles.hpp"

#include <cstring>

#include "kernels/cpu/vectorized.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/shuffles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cumetrics::kernels::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, overrun>;

/// Compresses in a register: storing with compression is very slow on some processors.
template <class D, class T>
HWY_INLINE void split(D d, hn::Vec<D> values, hn::Mask<D> mask, T*& unset, T*& set) {
  const std::size_t count = hn::CountTrue(d, mask);
  hn::StoreU(hn::Compress(values, mask), d, set);
  hn::StoreU(hn::CompressNot(values, mask), d, unset);
  set += count;
  unset += hn::Lanes(d) - count;
}

template <class T>
int split_by_mark(const T* values, const std::uint32_t* marks, int count, T* unmarked, T* marked) {
  const Tag<T> d;
  const hn::Rebind<std::uint32_t, Tag<T>> narrow;
  const auto lanes = static_cast<int>(hn::Lanes(d));
  T* const first_marked = marked;
  int i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto mark = hn::LoadU(narrow, marks + i);
    if constexpr (sizeof(T) == 4) {
      split(d, hn::LoadU(d, values + i), hn::Ne(mark, hn::Zero(d)), unmarked, marked);
    } else {
      split(d, hn::LoadU(d, values + i), hn::Ne(hn::PromoteTo(d, mark), hn::Zero(d)), unmarked,
            marked);
    }
  }
  for (; i < count; ++i) *(marks[i] != 0 ? marked++ : unmarked++) = values[i];
  return static_cast<int>(marked - first_marked);
}

/// The low side is written over values that have already been read.
template <class T>
std::int64_t partition(const T* keys, T* values, std::int64_t count, T pivot, T* spare) {
  const Tag<T> d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  const auto pivots = hn::Set(d, pivot);
  T* low = values;
  T* high = spare;
  const auto is_low = [&](std::int64_t at)
                          HWY_ATTR { return hn::Lt(hn::LoadU(d, keys + at), pivots); };
  std::int64_t i = 0;
  // Compressing waits for its register's last value on some processors, so several take turns.
  for (; i + 4 * lanes <= count; i += 4 * lanes) {
    hn::Vec<Tag<T>> group[4];
    hn::Mask<Tag<T>> masks[4];
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      group[k] = hn::LoadU(d, values + i + k * lanes);
      masks[k] = is_low(i + k * lanes);
    }
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) split(d, group[k], masks[k], high, low);
  }
  for (; i + lanes <= count; i += lanes) split(d, hn::LoadU(d, values + i), is_low(i), high, low);
  const auto rest = hn::LoadU(d, values + i);
  const auto valid = hn::FirstN(d, count - i);
  const auto lows = is_low(i);
  high += hn::CompressBlendedStore(rest, hn::AndNot(lows, valid), d, high);
  low += hn::CompressBlendedStore(rest, hn::And(lows, valid), d, low);
  std::memcpy(low, spare, (high - spare) * sizeof(T));
  return low - values;
}

int split_32(const std::uint32_t* values, const std::uint32_t* marks, int count,
             std::uint32_t* unmarked, std::uint32_t* marked) {
  return split_by_mark(values, marks, count, unmarked, marked);
}

int split_64(const std::uint64_t* values, const std::uint32_t* marks, int count,
             std::uint64_t* unmarked, std::uint64_t* marked) {
  return split_by_mark(values, marks, count, unmarked, marked);
}

std::int64_t partition_32(std::uint32_t* keys, std::int64_t count, std::uint32_t pivot,
                          std::uint32_t* spare) {
  return partition(keys, keys, count, pivot, spare);
}

std::int64_t partition_64(const std::uint64_t* keys, std::uint64_t* values, std::int64_t count,
                          std::uint64_t pivot, std::uint64_t* spare) {
  return partition(keys, values, count, pivot, spare);
}

int count_points(const std::uint32_t* flags, int count, std::uint32_t* rows,
                 std::uint32_t* positives) {
  const Tag<std::uint32_t> d;
  const auto lanes = static_cast<std::uint32_t>(hn::Lanes(d));
  const auto lane = hn::Iota(d, 0);
  const auto last = hn::IndicesFromVec(d, hn::Set(d, lanes - 1));
  auto before = hn::Zero(d);
  auto row = hn::Iota(d, 1);
  std::size_t points = 0;
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); i += lanes) {
    const auto flag = hn::LoadU(d, flags + i);
    auto sum = hn::And(flag, hn::Set(d, 1));
    for (std::uint32_t distance = 1; distance < lanes; distance *= 2) {
      const auto from = hn::And(hn::Sub(lane, hn::Set(d, distance)), hn::Set(d, lanes - 1));
      sum =
          hn::Add(sum, hn::IfThenZeroElse(hn::Lt(lane, hn::Set(d, distance)),
                                          hn::TableLookupLanes(sum, hn::IndicesFromVec(d, from))));
    }
    const auto closes =
        hn::And(hn::TestBit(flag, hn::Set(d, 2)), hn::Lt(row, hn::Set(d, count + 1)));
    hn::StoreU(hn::Compress(row, closes), d, rows + points);
    hn::StoreU(hn::Compress(hn::Add(sum, before), closes), d, positives + points);
    points += hn::CountTrue(d, closes);
    before = hn::Add(before, hn::TableLookupLanes(sum, last));
    row = hn::Add(row, hn::Set(d, lanes));
  }
  return static_cast<int>(points);
}

int list_cells(const std::uint8_t* counts, int count, std::uint32_t* cells) {
  const Tag<std::uint32_t> d;
  const hn::Rebind<std::uint8_t, Tag<std::uint32_t>> bytes;
  const auto lanes = static_cast<int>(hn::Lanes(d));
  auto places = hn::ShiftLeft<8>(hn::Iota(d, 0));
  std::uint32_t* next = cells;
  for (int i = 0; i < count; i += 4 * lanes) {
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      const auto own = hn::PromoteTo(d, hn::LoadU(bytes, counts + i + k * lanes));
      const auto taken = hn::Ne(own, hn::Zero(d));
      hn::StoreU(hn::Compress(hn::Or(places, own), taken), d, next);
      next += hn::CountTrue(d, taken);
      places = hn::Add(places, hn::Set(d, lanes << 8));
    }
  }
  return static_cast<int>(next - cells);
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace cumetrics::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cumetrics::kernels::cpu {

HWY_EXPORT(split_32);
HWY_EXPORT(split_64);
HWY_EXPORT(partition_32);
HWY_EXPORT(partition_64);
HWY_EXPORT(count_points);
HWY_EXPORT(list_cells);
HWY_EXPORT(target);

std::int64_t chosen_target() { return HWY_DYNAMIC_DISPATCH(target)(); }

int split_by_mark(const std::uint32_t* values, const std::uint32_t* marks, int count,
                  std::uint32_t* unmarked, std::uint32_t* marked) {
  return HWY_DYNAMIC_DISPATCH(split_32)(values, marks, count, unmarked, marked);
}

int split_by_mark(const std::uint64_t* values, const std::uint32_t* marks, int count,
                  std::uint64_t* unmarked, std::uint64_t* marked) {
  return HWY_DYNAMIC_DISPATCH(split_64)(values, marks, count, unmarked, marked);
}

std::int64_t partition(std::uint32_t* keys, std::int64_t count, std::uint32_t pivot,
                       std::uint32_t* spare) {
  return HWY_DYNAMIC_DISPATCH(partition_32)(keys, count, pivot, spare);
}

std::int64_t partition(std::uint64_t* keys, std::int64_t count, std::uint64_t pivot,
                       std::uint64_t* spare) {
  return HWY_DYNAMIC_DISPATCH(partition_64)(keys, keys, count, pivot, spare);
}

void partition_payload(const std::uint64_t* keys, std::uint64_t* payload, std::int64_t count,
                       std::uint64_t pivot, std::uint64_t* spare) {
  HWY_DYNAMIC_DISPATCH(partition_64)(keys, payload, count, pivot, spare);
}

int count_at_points(const std::uint32_t* flags, int count, std::uint32_t* rows,
                    std::uint32_t* positives) {
  return HWY_DYNAMIC_DISPATCH(count_points)(flags, count, rows, positives);
}

int list_counts(const std::uint8_t* counts, int count, std::uint32_t* cells) {
  return HWY_DYNAMIC_DISPATCH(list_cells)(counts, count, cells);
}

}  // namespace cumetrics::kernels::cpu
#endif
