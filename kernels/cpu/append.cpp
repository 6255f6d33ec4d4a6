// Copies of an accumulator's batches.

#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/load.hpp"
#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// Writes `value(i)` to `out[i * step]`.
template <class T, class Value>
void store(T* out, std::int64_t step, int count, Value value) {
  if (step == 1) return tabulate(out, count, value);
  for (int i = 0; i < count; ++i) out[i * step] = static_cast<T>(value(i));
}

template <class Word>
void code_tile(const ArrayView& from, std::int64_t first, int count, const Intake& intake,
               DType dtype, std::byte* out, std::int64_t step) {
  TileArray<Word> keys;
  load_keys<Word>(from, first, count, keys);
  const auto code = [intake, key = keys.values](int i) { return intake.code_of(key[i]); };
  if (dtype == DType::int8) return store(reinterpret_cast<std::uint8_t*>(out), step, count, code);
  store(reinterpret_cast<std::uint16_t*>(out), step, count,
        [=](int i) { return half_of_code(code(i)); });
}

/// `from` is one column, and `step` the elements from one of its rows to the next in `out`.
void copy_tile(const Transfer& transfer, const ArrayView& from, std::int64_t first, int count,
               const Intake& intake, std::byte* out, std::int64_t step) {
  const DType dtype = transfer.dtype;
  if (transfer.role == Transfer::Role::indicators) {
    return size_of(from.dtype) == 8
               ? code_tile<std::uint64_t>(from, first, count, intake, dtype, out, step)
               : code_tile<std::uint32_t>(from, first, count, intake, dtype, out, step);
  }
  const auto* in = static_cast<const std::byte*>(from.range(first, first + count).data);
  with_element_of(dtype, [&]<class T>(T) {
    T* values = reinterpret_cast<T*>(out);
    if (dtype != from.dtype) {
      TileArray<double> wide;
      load_values(from, first, count, wide);
      for (int i = 0; i < count; ++i) values[i * step] = widened_bits(wide[i], dtype);
    } else if (step == 1 && from.stride == sizeof(T)) {
      std::memcpy(values, in, count * sizeof(T));
    } else {
      for (int i = 0; i < count; ++i) values[i * step] = Elements<T>{in + i * from.stride}[0];
    }
  });
}

}  // namespace

void CpuExecutor::append(std::span<const Transfer> transfers, const Intake& intake) {
  for (const Transfer& transfer : transfers) {
    ArrayView from = transfer.from;
    if (from.columns > 1 && from.stride == from.columns * from.column_stride) {
      from.rows *= from.columns;
      from.stride = from.column_stride;
      from.columns = 1;
    }
    workers.for_each_range(from.rows, [&](std::int64_t begin, std::int64_t end) {
      for_each_tile(begin, end, [&](std::int64_t first, int count) {
        for (std::int64_t j = 0; j < from.columns; ++j) {
          copy_tile(transfer, from.column(j), first, count, intake,
                    transfer.to + (first * from.columns + j) * size_of(transfer.dtype),
                    from.columns);
        }
      });
    });
  }
}

}  // namespace cumetrics::kernels::cpu
