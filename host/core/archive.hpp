#pragma once

#include <cmath>
#include <cstring>
#include <cumetrics/error.hpp>
#include <cumetrics/options.hpp>
#include <span>
#include <vector>

// Values as bytes, for checkpoints and for messages between ranks (docs/checkpoints.md). A struct
// either has a `fields(archive, value)` that lists its members, or is copied as it lies in memory.
namespace cumetrics::core {

using Bytes = std::vector<std::byte>;

[[noreturn]] inline void refuse_damaged() {
  throw InputError("the checkpoint is damaged: its parts do not fit together");
}

template <class T>
concept Sequence = requires(T value) {
  value.resize(0);
};

template <class T>
concept Optional = requires(T value) {
  value.has_value();
};

template <class T>
concept Variant = requires(T value) {
  value.valueless_by_exception();
};

template <class T>
concept Map = requires {
  typename T::mapped_type;
};

template <class T, class Archive>
concept Listed = requires(T value, Archive archive) {
  fields(archive, value);
};

template <class T, class Archive>
concept Plain = std::is_trivially_copyable_v<T> && !Listed<T, Archive> && !Optional<T> &&
                !Variant<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, Number>;

class Writer {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }

  void raw(const void* data, std::size_t size) {
    const auto* first = static_cast<const std::byte*>(data);
    if (size > 0) bytes.insert(bytes.end(), first, first + size);
  }

  Bytes bytes;

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (Plain<T, Writer> || std::is_same_v<T, bool>) {
      raw(&value, sizeof value);
    } else if constexpr (std::is_same_v<T, Number>) {
      const auto rounded = static_cast<double>(value);
      (*this)(rounded, std::isfinite(rounded) ? static_cast<double>(value - rounded) : 0);
    } else if constexpr (Optional<T>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (Variant<T>) {
      put(static_cast<std::uint8_t>(value.index()));
      std::visit([this](const auto& held) { put(held); }, value);
    } else if constexpr (Map<T>) {
      put(std::uint64_t{value.size()});
      for (const auto& [key, mapped] : value) (*this)(key, mapped);
    } else if constexpr (Sequence<T>) {
      put(std::uint64_t{value.size()});
      if constexpr (Plain<typename T::value_type, Writer>) {
        raw(value.data(), value.size() * sizeof(value[0]));
      } else {
        for (const auto& element : value) put(element);
      }
    } else {
      fields(*this, const_cast<T&>(value));
    }
  }
};

/// Throws `InputError` where the bytes run out or name no alternative.
class Parser {
 public:
  explicit Parser(std::span<const std::byte> bytes) : rest(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  std::span<const std::byte> take(std::uint64_t count, std::uint64_t size = 1) {
    if (size > 0 && count > rest.size() / size) refuse_damaged();
    const std::span<const std::byte> taken = rest.first(count * size);
    rest = rest.subspan(taken.size());
    return taken;
  }

  std::span<const std::byte> rest;

 private:
  template <std::size_t Index = 0, class T>
  void get_alternative(T& value, std::size_t index) {
    if constexpr (Index == std::variant_size_v<T>) {
      refuse_damaged();
    } else if (index == Index) {
      get(value.template emplace<Index>());
    } else {
      get_alternative<Index + 1>(value, index);
    }
  }

  template <class T>
  void get(T& value) {
    if constexpr (Plain<T, Parser>) {
      std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_same_v<T, bool>) {
      value = next<std::uint8_t>() != 0;
    } else if constexpr (std::is_same_v<T, Number>) {
      value = next<double>();
      value += next<double>();
    } else if constexpr (Optional<T>) {
      if (next<bool>()) value.emplace(next<typename T::value_type>());
    } else if constexpr (Variant<T>) {
      get_alternative(value, next<std::uint8_t>());
    } else if constexpr (Map<T>) {
      for (auto count = next<std::uint64_t>(); count > 0; --count) {
        get(value[next<typename T::key_type>()]);
      }
    } else if constexpr (Sequence<T>) {
      using Element = typename T::value_type;
      const auto count = next<std::uint64_t>();
      if constexpr (Plain<Element, Parser>) {
        const std::span<const std::byte> bytes = take(count, sizeof(Element));
        value.resize(count);
        if (count > 0) std::memcpy(static_cast<void*>(value.data()), bytes.data(), bytes.size());
      } else {
        while (value.size() < count) value.push_back(next<Element>());
      }
    } else {
      fields(*this, value);
    }
  }
};

template <class Archive>
void fields(Archive&, std::monostate&) {}

template <class Archive>
void fields(Archive& archive, Bootstrap& ci) {
  archive(ci.replicates, ci.level, ci.method, ci.resampling, ci.stratified, ci.seed);
}

template <class... T>
Bytes to_bytes(const T&... values) {
  Writer writer;
  writer(values...);
  return std::move(writer.bytes);
}

}  // namespace cumetrics::core
