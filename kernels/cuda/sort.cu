#include "kernels/cuda/sort.hpp"

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <optional>

namespace cumetrics::kernels::gpu {
namespace {

/// Up to this many ranges, a sort of each with the whole device beats one block for each.
constexpr std::size_t few_ranges = 4;

struct Span {
  std::int64_t begin;
  std::int64_t count;
};

/// Two distinct buffers for the items and two for the payload. CUB checks neither that they are
/// distinct nor the size of its storage, so both are settled here.
template <class Word>
class Sorter {
 public:
  Sorter(Device& device, const Buffer<Word>& items, const Buffer<std::uint64_t>& payload,
         std::int64_t count, int bits)
      : items{items, device.pool.take<Word>(count)},
        payload{payload, payload ? device.pool.take<std::uint64_t>(count) : nullptr},
        device_(device),
        bits_(bits) {}

  /// These two return which of the buffers holds the result.
  int sort_one(Span range) {
    using Sort = cub::DeviceRadixSort;
    return run(range.begin, [&](void* storage, std::size_t& bytes, auto& keys, auto& values) {
      return payload[0]
                 ? Sort::SortPairs(storage, bytes, keys, values, range.count, 0, bits_,
                                   device_.stream)
                 : Sort::SortKeys(storage, bytes, keys, range.count, 0, bits_, device_.stream);
    });
  }

  /// The ranges end below 2^31.
  int sort_many(const std::vector<Span>& ranges) {
    using Sort = cub::DeviceSegmentedRadixSort;
    std::vector<int> bounds;
    bounds.reserve(2 * ranges.size());
    for (const Span& range : ranges) bounds.push_back(static_cast<int>(range.begin));
    for (const Span& range : ranges) bounds.push_back(static_cast<int>(range.begin + range.count));
    const Buffer<int> placed = device_.upload(std::span<const int>(bounds));
    const auto count = static_cast<int>(ranges.size());
    const int* begins = placed.get();
    return run(0, [&](void* storage, std::size_t& bytes, auto& keys, auto& values) {
      return payload[0] ? Sort::SortPairs(storage, bytes, keys, values, bounds.back(), count,
                                          begins, begins + count, 0, bits_, device_.stream)
                        : Sort::SortKeys(storage, bytes, keys, bounds.back(), count, begins,
                                         begins + count, 0, bits_, device_.stream);
    });
  }

  void move(Span range, int to) {
    const auto copy = [&](const auto& buffers) {
      if (!buffers[0]) return;
      device_.copy(buffers[to].get() + range.begin, buffers[1 - to].get() + range.begin,
                   range.count * sizeof(*buffers[0].get()), cudaMemcpyDeviceToDevice);
    };
    copy(items);
    copy(payload);
  }

  const std::array<Buffer<Word>, 2> items;
  const std::array<Buffer<std::uint64_t>, 2> payload;

 private:
  template <class Sort>
  int run(std::int64_t begin, Sort sort) {
    const std::int64_t payload_begin = payload[0] ? begin : 0;
    cub::DoubleBuffer<Word> keys(items[0].get() + begin, items[1].get() + begin);
    cub::DoubleBuffer<std::uint64_t> values(payload[0].get() + payload_begin,
                                            payload[1].get() + payload_begin);
    std::size_t bytes = 0;
    check(sort(nullptr, bytes, keys, values), "sizing a sort");
    const auto storage = device_.pool.template take<std::byte>(static_cast<std::int64_t>(bytes));
    check(sort(storage.get(), bytes, keys, values), "sorting");
    return keys.selector;
  }

  Device& device_;
  int bits_;
};

}  // namespace

template <class Word>
void sort_ranges(Device& device, Buffer<Word>& items, Buffer<std::uint64_t>& payload,
                 std::span<const std::int64_t> bounds, int bits) {
  std::vector<Span> small;
  std::vector<Span> large;
  for (std::size_t i = 1; i < bounds.size(); ++i) {
    const Span range{bounds[i - 1], bounds[i] - bounds[i - 1]};
    const bool fits = range.count <= device.tuning.block_sort_rows && bounds[i] < std::int64_t{1}
                                                                                      << 31;
    if (range.count > 0) (fits ? small : large).push_back(range);
  }
  if (small.size() <= few_ranges) {
    large.insert(large.end(), small.begin(), small.end());
    small.clear();
  }
  std::sort(large.begin(), large.end(), [](Span a, Span b) { return a.count > b.count; });

  // Sorts may end in different buffers; the later ones then join the first.
  Sorter<Word> sorter(device, items, payload, bounds.back(), bits);
  std::optional<int> result;
  if (!small.empty()) result = sorter.sort_many(small);
  for (const Span& range : large) {
    const int own = sorter.sort_one(range);
    if (!result) result = own;
    if (own != *result) sorter.move(range, *result);
  }
  items = sorter.items[result.value_or(0)];
  payload = sorter.payload[result.value_or(0)];
}

template void sort_ranges(Device&, Buffer<std::uint32_t>&, Buffer<std::uint64_t>&,
                          std::span<const std::int64_t>, int);
template void sort_ranges(Device&, Buffer<std::uint64_t>&, Buffer<std::uint64_t>&,
                          std::span<const std::int64_t>, int);

}  // namespace cumetrics::kernels::gpu
