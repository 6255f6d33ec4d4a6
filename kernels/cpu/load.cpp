#include "kernels/cpu/load.hpp"

#include <type_traits>

#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {
namespace {

template <DType Type>
using Bits =
    std::conditional_t<size_of(Type) <= 2,
                       std::conditional_t<size_of(Type) == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<size_of(Type) == 4, std::uint32_t, std::uint64_t>>;

/// The tile where it lies or, if it is strided, copied to `spare`.
template <class T>
Elements<T> contiguous(const ArrayView& view, std::int64_t begin, int count, TileArray<T>& spare) {
  const std::int64_t stride = view.stride;
  const std::byte* first = static_cast<const std::byte*>(view.data) + begin * stride;
  if (stride == sizeof(T)) {
    // The processor's own prefetching stalls while a tile is worked on in the cache.
    const std::int64_t ahead = smaller<std::int64_t>(count, view.rows - begin - count) * stride;
    for (std::int64_t byte = 0; byte < ahead; byte += 64) {
      __builtin_prefetch(first + count * stride + byte);
    }
    return {first};
  }
  for (int i = 0; i < count; ++i) spare[i] = Elements<T>{first + i * stride}[0];
  return {reinterpret_cast<const std::byte*>(spare.values)};
}

}  // namespace

template <class Word>
Range<std::uint64_t> load_keys(const ArrayView& view, std::int64_t begin, int count, Word* keys) {
  Range<Word> range;
  with_constant<dtype_count>(view.dtype, [&]<class Type>(Type) {
    if constexpr (size_of(Type::value) <= sizeof(Word)) {
      TileArray<Bits<Type::value>> spare;
      const auto elements = contiguous(view, begin, count, spare);
      range = vectorized([=] {
        constexpr Encoding encoding = encoding_of(Type::value);
        Word* __restrict out = keys;
        Range<Word> seen;
        for (int i = 0; i < count; ++i) {
          const Word key = sort_key<Word>(elements[i], encoding);
          out[i] = key;
          seen = merge(seen, {key, key});
        }
        return seen;
      });
    }
  });
  return {range.low, range.high};
}

void load_values(const ArrayView& view, std::int64_t begin, int count, double* values,
                 double* residues) {
  with_constant<dtype_count>(view.dtype, [&]<class Type>(Type) {
    TileArray<Bits<Type::value>> spare;
    const auto elements = contiguous(view, begin, count, spare);
    tabulate(values, count, [=](int i) { return decode(elements[i], Type::value).value; });
    if constexpr (has_residue(Type::value)) {
      if (residues == nullptr) return;
      tabulate(residues, count, [=](int i) { return decode(elements[i], Type::value).residue; });
    }
  });
}

std::optional<bool> load_errors(const Rows& rows, std::int64_t begin, int count, double* targets,
                                double* predictions, double* errors) {
  std::optional<bool> finite;
  with_constant<dtype_count>(rows.truth.dtype, [&]<class Type>(Type) {
    if constexpr (encoding_of(Type::value).kind == Encoding::Kind::floating) {
      if (rows.prediction.dtype != Type::value) return;
      TileArray<Bits<Type::value>> spare[2];
      finite = vectorized([=, truth = contiguous(rows.truth, begin, count, spare[0]),
                           predicted = contiguous(rows.prediction, begin, count, spare[1])] {
        FiniteCheck check;
#pragma GCC ivdep
        for (int i = 0; i < count; ++i) {
          const double target = targets[i] = decode(truth[i], Type::value).value;
          const double prediction = predictions[i] = decode(predicted[i], Type::value).value;
          check.add(errors[i] = target - prediction);
        }
        return check.passed();
      });
    }
  });
  return finite;
}

Range<double> load_weights(const ArrayView& view, std::int64_t begin, int count, double* weights) {
  load_values(view, begin, count, weights);
  return range_of_weights(weights, count);
}

bool any_incomplete(const Rows& rows, std::int64_t begin, int count) {
  const std::uint8_t* flags = incomplete_flags(rows, begin);
  return flags != nullptr && range_of(flags, count).high != 0;
}

Range<double> range_of_weights(const double* weights, int count) {
  // Positive numbers order as their bits do, and everything else lies outside them.
  const Range<std::int64_t> bits = vectorized([=] {
    Range<std::int64_t> seen;
    for (int i = 0; i < count; ++i) {
      const auto weight = bits_as<std::int64_t>(weights[i]);
      seen = merge(seen, {weight, weight});
    }
    return seen;
  });
  if (bits.low <= 0 || bits.high >= bits_as<std::int64_t>(infinity)) return {};
  return {bits_as<double>(bits.low), bits_as<double>(bits.high)};
}

bool load_classes(const ArrayView& view, std::int64_t begin, int count, const CellRule& rule,
                  std::int32_t* classes) {
  const Encoding encoding = encoding_of(view.dtype);
  // Integers from 0 are their own classes, and a negative one has bits beyond any class.
  if (encoding.kind == Encoding::Kind::integer && rule.first == 0) {
    std::uint64_t highest = 0;
    with_element_of(view.dtype, [&]<class T>(T) {
      const auto ignored = static_cast<T>(
          magnitude(rule.ignore) < 0x1p53 ? static_cast<std::int64_t>(rule.ignore) : 0);
      const bool ignores = decode(ignored, view.dtype).value == rule.ignore;
      TileArray<T> spare;
      const Elements<T> elements = contiguous(view, begin, count, spare);
      const auto convert = [=, skipped = rule.classes](auto is_ignored) {
        return vectorized([=] {
          std::int32_t* __restrict out = classes;
          T seen = 0;
          for (int i = 0; i < count; ++i) {
            const T label = elements[i];
            const auto kept = static_cast<T>(T{is_ignored(label)} - 1);
            seen = larger<T>(seen, label & kept);
            out[i] = static_cast<std::int32_t>(label & kept) + is_ignored(label) * skipped;
          }
          return seen;
        });
      };
      highest = ignores ? convert([=](T label) { return label == ignored; })
                        : convert([](T) { return false; });
    });
    return highest < static_cast<std::uint64_t>(rule.classes) && highest <= encoding.flip;
  }
  TileArray<double> values;
  load_values(view, begin, count, values);
  return vectorized([=, label = values.values] {
    std::int32_t signs = 0;
    for (int i = 0; i < count; ++i) {
      const std::int32_t own = rule.class_of(label[i]);
      signs |= classes[i] = label[i] == rule.ignore ? rule.classes : own;
    }
    return signs >= 0;
  });
}

template <class Word>
void decode_keys(DType dtype, const Word* keys, int count, double* values) {
  with_constant<dtype_count>(dtype, [&]<class Type>(Type) {
    if constexpr (size_of(Type::value) <= sizeof(Word)) {
      tabulate(values, count, [=](int i) {
        constexpr Encoding encoding = encoding_of(Type::value);
        return value_of_key(keys[i], encoding);
      });
    }
  });
}

template Range<std::uint64_t> load_keys(const ArrayView&, std::int64_t, int, std::uint32_t*);
template Range<std::uint64_t> load_keys(const ArrayView&, std::int64_t, int, std::uint64_t*);
template void decode_keys(DType, const std::uint32_t*, int, double*);
template void decode_keys(DType, const std::uint64_t*, int, double*);

}  // namespace cumetrics::kernels::cpu
