#include "kernels/cpu/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// More buckets would leave the pieces that are gathered from each chunk too short.
constexpr std::int64_t most_buckets = 256;
constexpr std::int64_t samples_per_bucket = 32;
/// Where counting stops being faster than VQSort, and where its table leaves the caches.
constexpr std::uint64_t keys_per_counted_row = 12;
constexpr std::uint64_t most_counted_keys = 1 << 21;

}  // namespace

template <class Word>
void sort_words(Word* words, std::int64_t count) {
  thread_local const hwy::Sorter vqsort;
  vqsort(words, count, hwy::SortAscending());
}

template <class Word>
std::vector<Word> sorted_sample(const ArrayView& scores, std::int64_t size) {
  // An odd spacing does not fall in step with rows that repeat in twos, fours or batches.
  ArrayView spaced = scores;
  const std::int64_t spacing = larger<std::int64_t>(1, scores.rows / size) | 1;
  spaced.stride *= spacing;
  spaced.rows = divide_up(scores.rows, spacing);
  std::vector<Word> sample(spaced.rows);
  for_each_tile(0, spaced.rows, [&](std::int64_t begin, int count) {
    load_keys(spaced, begin, count, sample.data() + begin);
  });
  sort_words(sample.data(), spaced.rows);
  return sample;
}

template void sort_words(std::uint64_t*, std::int64_t);
template std::vector<std::uint64_t> sorted_sample(const ArrayView&, std::int64_t);

void sort_with_payload(std::uint64_t* items, std::uint64_t* payload, std::int64_t count,
                       std::uint64_t* spare) {
  if (std::is_sorted(items, items + count)) return;
  const int index_bits = std::bit_width(static_cast<std::uint64_t>(count - 1));
  const int dropped_bits = vectorized([=] {
    Range<std::uint64_t> range;
    for (std::int64_t i = 0; i < count; ++i) range = merge(range, {items[i], items[i]});
    const int shift = larger<int>(0, std::bit_width(range.high - range.low) + index_bits - 64);
    for (std::int64_t i = 0; i < count; ++i) {
      spare[i] = (items[i] - range.low) >> shift << index_bits | i;
    }
    return shift;
  });
  sort_words(spare, count);

  const std::uint64_t index_mask = (std::uint64_t{1} << index_bits) - 1;
  std::uint64_t* unsorted = spare + count;
  for (std::uint64_t* values : {items, payload}) {
    std::copy_n(values, count, unsorted);
    for (std::int64_t i = 0; i < count; ++i) values[i] = unsorted[spare[i] & index_mask];
  }

  for (std::int64_t begin = 0, end = 1; dropped_bits > 0 && begin < count; begin = end++) {
    while (end < count && (spare[end] ^ spare[begin]) <= index_mask) ++end;
    if (end - begin == 1 || std::is_sorted(items + begin, items + end)) continue;
    std::vector<std::uint64_t> own_spare(2 * (end - begin));
    sort_with_payload(items + begin, payload + begin, end - begin, own_spare.data());
  }
}

template <class Word>
Sorter<Word>::Sorter(Workers& workers, const ArrayView& scores, bool with_payload)
    : workers_(workers),
      chunks_(workers.chunks(scores.rows)),
      chunk_stride_(smaller(scores.rows, workers.tuning.chunk_rows) + overrun),
      keys_(workers.pool.take<Word>(chunks_ * chunk_stride_)),
      payload_(with_payload ? workers.pool.take<std::uint64_t>(chunks_ * chunk_stride_) : nullptr) {
  choose_splitters(scores);
  bounds_.resize(bounds_of(chunks_, 0));
}

template <class Word>
void Sorter<Word>::choose_splitters(const ArrayView& scores) {
  splitters_ = {top_bit<Word>};
  const std::int64_t wanted = smaller(most_buckets, scores.rows / workers_.tuning.bucket_rows);
  if (wanted < 2) return;

  const std::vector<Word> sample = sorted_sample<Word>(scores, wanted * samples_per_bucket);
  const auto quantile = [&](std::int64_t bucket) {
    return sample[bucket * sample.size() / wanted];
  };
  for (std::int64_t bucket = 1; bucket < wanted; ++bucket) {
    splitters_.push_back(quantile(bucket));
    // A common score gets a bucket to itself, which needs no sorting.
    if (quantile(bucket) == quantile(bucket - 1)) splitters_.push_back(quantile(bucket) + 1);
  }
  std::ranges::sort(splitters_);
  splitters_.erase(std::unique(splitters_.begin(), splitters_.end()), splitters_.end());
}

template <class Word>
Sorter<Word>::Chunk::Chunk(Sorter& sorter, std::int64_t index)
    : sorter_(sorter),
      index_(index),
      keys_(sorter.keys_.get() + index * sorter.chunk_stride_),
      payload_(sorter.payload_ ? sorter.payload_.get() + index * sorter.chunk_stride_ : nullptr),
      spare_keys_(sorter.workers_.pool.template take<Word>(sorter.chunk_stride_)),
      spare_payload_(payload_ != nullptr
                         ? sorter.workers_.pool.template take<std::uint64_t>(sorter.chunk_stride_)
                         : nullptr) {}

template <class Word>
void Sorter<Word>::Chunk::add(const BinaryTile<Word>& tile, const std::uint64_t* payload) {
  if (payload_ != nullptr) {
    split_by_mark(payload, tile.labels, tile.count, payload_ + negatives_,
                  spare_payload_.get() + positives_);
  }
  const int added = split_by_mark(tile.keys.values, tile.labels, tile.count, keys_ + negatives_,
                                  spare_keys_.get() + positives_);
  positives_ += added;
  negatives_ += tile.count - added;
}

template <class Word>
void Sorter<Word>::Chunk::finish() {
  std::copy_n(spare_keys_.get(), positives_, keys_ + negatives_);
  if (payload_ != nullptr) std::copy_n(spare_payload_.get(), positives_, payload_ + negatives_);
  const int buckets = sorter_.buckets();
  distribute(0, negatives_, 0, buckets, &sorter_.bounds_[sorter_.bounds_of(index_, 0)]);
  distribute(negatives_, negatives_ + positives_, 0, buckets,
             &sorter_.bounds_[sorter_.bounds_of(index_, 1)]);
}

template <class Word>
void Sorter<Word>::Chunk::distribute(std::int64_t begin, std::int64_t end, int first_bucket,
                                     int end_bucket, std::uint32_t* bounds) {
  if (end_bucket - first_bucket == 1 || begin == end) {
    std::fill(bounds + first_bucket, bounds + end_bucket, begin);
    bounds[end_bucket] = end;
    return;
  }
  const int middle_bucket = std::midpoint(first_bucket, end_bucket);
  const Word pivot = sorter_.splitters_[middle_bucket - 1];
  if constexpr (sizeof(Word) == 8) {
    if (payload_ != nullptr) {
      partition_payload(keys_ + begin, payload_ + begin, end - begin, pivot, spare_payload_.get());
    }
  }
  const std::int64_t middle =
      begin + partition(keys_ + begin, end - begin, pivot, spare_keys_.get());
  distribute(begin, middle, first_bucket, middle_bucket, bounds);
  distribute(middle, end, middle_bucket, end_bucket, bounds);
}

template <class Word>
template <class Body>
void Sorter<Word>::for_each_piece(int bucket, Body body) const {
  for (int label = 0; label < 2; ++label) {
    const auto piece = [&](std::int64_t chunk) {
      const std::uint32_t* bounds = &bounds_[bounds_of(chunk, label) + bucket];
      return std::pair<std::int64_t, std::int64_t>{chunk * chunk_stride_ + bounds[0],
                                                   bounds[1] - bounds[0]};
    };
    for (std::int64_t chunk = 0; chunk < chunks_; ++chunk) {
      // Pieces are too short for the processor to see the next one coming.
      const auto [ahead, size] = piece(smaller(chunk + 2, chunks_ - 1));
      for (std::int64_t i = 0; i < smaller<std::int64_t>(size, 512); i += 64 / sizeof(Word)) {
        __builtin_prefetch(&keys_[ahead + i]);
      }
      const auto [begin, count] = piece(chunk);
      body(begin, count, label != 0);
    }
  }
}

template <class Word>
void Sorter<Word>::gather(int bucket, Word* items, std::uint64_t* payload) const {
  vectorized([=, this]() mutable {
    for_each_piece(bucket, [&](std::int64_t begin, std::int64_t count, bool label) {
      const Word* __restrict keys = keys_.get() + begin;
      for (std::int64_t i = 0; i < count; ++i) items[i] = pack(keys[i], label);
      items += count;
      if (payload != nullptr) payload = std::copy_n(payload_.get() + begin, count, payload);
    });
  });
}

/// Millions of float32 scores take a good share of the values between their extremes, and a byte
/// for each possible item then beats comparing them. Fails if they are sparse, or a byte overflows.
template <class Word>
bool Sorter<Word>::sort_by_counting(int bucket, Range<Word> keys, std::span<Word> items) const {
  constexpr int block = 4096;
  const Word span = keys.high - keys.low;
  if (span >= most_counted_keys || span >= keys_per_counted_row * items.size()) return false;
  const std::int64_t size = divide_up(2 * (span + 1), 64) * 64;
  const auto table = workers_.pool.take<std::uint8_t>(std::bit_ceil<std::uint64_t>(size));
  std::fill_n(table.get(), size, 0);
  for_each_piece(bucket, [&](std::int64_t begin, std::int64_t count, bool label) {
    std::uint8_t* __restrict counts = table.get() + (label ? 1 : 0);
    const Word* own = keys_.get() + begin;
    const Word low = keys.low;
#pragma GCC unroll 8
    for (std::int64_t i = 0; i < count; ++i) ++counts[std::size_t{2} * (own[i] - low)];
  });

  Word* out = items.data();
  Word* const end = out + items.size();
  std::uint32_t cells[block + overrun];
  for (std::int64_t first = 0; first < size; first += block) {
    const int found = list_counts(
        &table[first], static_cast<int>(smaller<std::int64_t>(block, size - first)), cells);
    out = vectorized(
        [=, listed = +cells, base = static_cast<Word>(pack(keys.low, false) + first)]() mutable {
          for (int i = 0; i < found; ++i) {
            const Word item = base + (listed[i] >> 8);
            const std::uint32_t times = listed[i] & 0xff;
            // Writing too many, for the next to overwrite, needs no branch on how many.
            if (times <= 8 && end - out >= 8) [[likely]] {
              for (int k = 0; k < 8; ++k) out[k] = item;
            } else {
              std::fill_n(out, times, item);
            }
            out += times;
          }
          return out;
        });
  }
  return out == end;
}

template <class Word>
typename Sorter<Word>::Result Sorter<Word>::sort(Range<std::uint64_t> keys,
                                                 const Matters& matters) {
  std::array<std::vector<std::int64_t>, 2> before;
  for (int label = 0; label < 2; ++label) {
    before[label].resize(buckets() + 1);
    for (std::int64_t chunk = 0; chunk < chunks_; ++chunk) {
      const std::uint32_t* bounds = &bounds_[bounds_of(chunk, label)];
      for (int bucket = 0; bucket <= buckets(); ++bucket)
        before[label][bucket] += bounds[bucket] - bounds[0];
    }
  }
  const auto start = [&](std::int64_t bucket) { return before[0][bucket] + before[1][bucket]; };
  const auto point = [&](std::int64_t bucket) {
    return Counts{static_cast<double>(before[1][bucket]), static_cast<double>(before[0][bucket])};
  };
  Pool& pool = workers_.pool;
  const std::int64_t count = start(buckets());
  const Result result{pool.take<Word>(count), payload_ ? pool.take<std::uint64_t>(count) : nullptr,
                      count,
                      start(std::ranges::find(splitters_, top_bit<Word>) - splitters_.begin() + 1)};

  const auto sort_bucket = [&](std::int64_t bucket) {
    const std::int64_t size = start(bucket + 1) - start(bucket);
    if (size == 0) return;
    Word* items = result.items.get() + start(bucket);
    std::uint64_t* payload = payload_ ? result.payload.get() + start(bucket) : nullptr;
    Range<Word> own{static_cast<Word>(keys.low), static_cast<Word>(keys.high)};
    if (bucket > 0) own.low = larger(own.low, splitters_[bucket - 1]);
    if (bucket + 1 < buckets()) own.high = smaller<Word>(own.high, splitters_[bucket] - 1);
    if (own.low == own.high && payload == nullptr) {
      // One score may have most of the rows.
      const std::int64_t negatives = before[0][bucket + 1] - before[0][bucket];
      return workers_.for_each_range(size, [&](std::int64_t begin, std::int64_t end) {
        const std::int64_t middle = std::clamp(negatives, begin, end);
        std::fill(items + begin, items + middle, pack(own.low, false));
        std::fill(items + middle, items + end, pack(own.low, true));
      });
    }
    const bool needed =
        own.low < own.high && (!matters || matters(point(bucket), point(bucket + 1)));
    if (needed && payload == nullptr &&
        sort_by_counting(static_cast<int>(bucket), own, {items, items + size}))
      return;
    gather(static_cast<int>(bucket), items, payload);
    if (!needed) return;
    if (payload == nullptr) {
      sort_words(items, size);
    } else if constexpr (sizeof(Word) == 8) {
      const auto spare_size = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(2 * size));
      sort_with_payload(items, payload, size, pool.take<std::uint64_t>(spare_size).get());
    }
  };
  if (count < workers_.tuning.bucket_rows) {
    for (int bucket = 0; bucket < buckets(); ++bucket) sort_bucket(bucket);
  } else {
    workers_.for_each(buckets(), sort_bucket);
  }
  return result;
}

template class Sorter<std::uint32_t>;
template class Sorter<std::uint64_t>;

}  // namespace cumetrics::kernels::cpu
