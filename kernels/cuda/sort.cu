#include <cub/device/device_radix_sort.cuh>

#include "kernels/cuda/operations.hpp"

namespace cumetrics::kernels::gpu {
namespace {

/// Sorts a range between two distinct buffers, and returns which of them holds the result.
/// CUB checks neither that they are distinct nor the size of its storage, so both are settled here.
template <class Word>
int sort_range(Device& device, const std::array<Buffer<Word>, 2>& items,
               const std::array<Buffer<std::uint64_t>, 2>& payload, std::int64_t begin,
               std::int64_t count, int bits) {
  const std::int64_t payload_begin = payload[0] ? begin : 0;
  cub::DoubleBuffer<Word> keys(items[0].get() + begin, items[1].get() + begin);
  cub::DoubleBuffer<std::uint64_t> values(payload[0].get() + payload_begin,
                                          payload[1].get() + payload_begin);
  std::size_t bytes = 0;
  const auto sort = [&](void* storage) {
    using cub::DeviceRadixSort;
    check(payload[0]
              ? DeviceRadixSort::SortPairs(storage, bytes, keys, values, count, 0, bits,
                                           device.stream)
              : DeviceRadixSort::SortKeys(storage, bytes, keys, count, 0, bits, device.stream),
          "sorting");
  };
  sort(nullptr);
  sort(device.pool.take<std::byte>(static_cast<std::int64_t>(bytes)).get());
  return keys.selector;
}

template <class T>
void move_range(Device& device, const std::array<Buffer<T>, 2>& buffers, int to, std::int64_t begin,
                std::int64_t count) {
  if (!buffers[0]) return;
  device.copy(buffers[to].get() + begin, buffers[1 - to].get() + begin, count * sizeof(T),
              cudaMemcpyDeviceToDevice);
}

}  // namespace

template <class Word>
void sort_halves(Device& device, Buffer<Word>& items, Buffer<std::uint64_t>& payload,
                 std::int64_t split, std::int64_t count, int bits) {
  const std::array item_buffers = {items, device.pool.take<Word>(count)};
  const std::array payload_buffers = {
      payload, payload ? device.pool.take<std::uint64_t>(count) : Buffer<std::uint64_t>()};

  // The halves may end in different buffers; the smaller then joins the larger.
  const bool first_is_larger = split >= count - split;
  const std::int64_t small_count = smaller(split, count - split);
  const std::int64_t small_begin = first_is_larger ? split : 0;
  const int result = sort_range(device, item_buffers, payload_buffers, first_is_larger ? 0 : split,
                                count - small_count, bits);
  if (small_count > 0 &&
      sort_range(device, item_buffers, payload_buffers, small_begin, small_count, bits) != result) {
    move_range(device, item_buffers, result, small_begin, small_count);
    move_range(device, payload_buffers, result, small_begin, small_count);
  }
  items = item_buffers[result];
  payload = payload_buffers[result];
}

template void sort_halves(Device&, Buffer<std::uint32_t>&, Buffer<std::uint64_t>&, std::int64_t,
                          std::int64_t, int);
template void sort_halves(Device&, Buffer<std::uint64_t>&, Buffer<std::uint64_t>&, std::int64_t,
                          std::int64_t, int);

}  // namespace cumetrics::kernels::gpu
