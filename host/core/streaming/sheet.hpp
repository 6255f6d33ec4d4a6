#pragma once

#include <cstdlib>

#include "host/core/archive.hpp"
#include "host/core/streaming/outline.hpp"

namespace cumetrics::core {

/// The rows that an accumulator holds: one dense, growing array for each `Field`, all on the host
/// or all on one GPU. A call that throws leaves the rows as they were.
class Sheet {
 public:
  /// How a batch is to be coded and checked; by default it is only copied.
  struct Reception {
    kernels::Intake intake = {};
    std::vector<kernels::Transfer::Role> roles = {};
  };

  /// Appends arrays from anywhere. The sheet first moves to `device` and widens to the outline's
  /// shapes; `InputError` if that would round an integer.
  void append(Engine& engine, int device, const Outline& outline, Task task,
              std::span<const ArrayView> views, const Reception& reception);

  /// Keeps the memory.
  void clear() { rows_ = 0; }

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t bytes() const;
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }
  /// There is a row.
  [[nodiscard]] std::vector<ArrayView> views() const;

 private:
  struct Block {
    /// `realloc` moves a large block's pages, so growing neither copies nor needs room for two.
    std::unique_ptr<void, void (*)(void*)> on_host{nullptr, std::free};
    kernels::Buffer<std::byte> on_device;
    std::int64_t capacity = 0;

    [[nodiscard]] std::byte* data() const {
      return on_device ? on_device.get() : static_cast<std::byte*>(on_host.get());
    }
  };

  void reserve(Engine& engine, Block& block, std::int64_t used, std::int64_t bytes) const;

  int device_ = host;
  std::int64_t rows_ = 0;
  std::vector<Shape> shapes_;
  std::vector<Block> blocks_;
};

/// The number of rows, and then each array. They are dense and in host memory.
void write_rows(Writer& writer, std::span<const ArrayView> views);
/// Views of the parser's own bytes.
std::vector<ArrayView> read_rows(Parser& parser, std::span<const Shape> shapes);

}  // namespace cumetrics::core
