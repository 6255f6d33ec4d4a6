#pragma once

#include <cstdint>

// Tile operations that move values between vector lanes.
namespace cumetrics::kernels::cpu {

/// Elements past its end that an operation here may read or overwrite, in every array it is given.
inline constexpr int overrun = 16;

/// Appends `values` to `unmarked` or `marked` by their 0/1 marks, in order, and returns how many
/// were marked.
int split_by_mark(const std::uint32_t* values, const std::uint32_t* marks, int count,
                  std::uint32_t* unmarked, std::uint32_t* marked);
int split_by_mark(const std::uint64_t* values, const std::uint32_t* marks, int count,
                  std::uint64_t* unmarked, std::uint64_t* marked);

/// Moves the keys below `pivot` to the front, keeping both sides in order, and returns how many
/// there are. Only `spare` is written beyond its end.
std::int64_t partition(std::uint32_t* keys, std::int64_t count, std::uint32_t pivot,
                       std::uint32_t* spare);
std::int64_t partition(std::uint64_t* keys, std::int64_t count, std::uint64_t pivot,
                       std::uint64_t* spare);
/// Moves `payload` as `partition` will move `keys`.
void partition_payload(const std::uint64_t* keys, std::uint64_t* payload, std::int64_t count,
                       std::uint64_t pivot, std::uint64_t* spare);

/// Bit 0 of a row's flags is its label, and bit 1 says that it closes a point. For each point,
/// writes the rows and the positive rows up to it, and returns the number of points.
int count_at_points(const std::uint32_t* flags, int count, std::uint32_t* rows,
                    std::uint32_t* positives);

/// Writes `256 * i + counts[i]` for each count that is not zero, and returns how many there are.
/// `count` is a multiple of 64.
int list_counts(const std::uint8_t* counts, int count, std::uint32_t* cells);

}  // namespace cumetrics::kernels::cpu
