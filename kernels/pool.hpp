#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace cumetrics::kernels {

/// Uninitialised elements, on the host or a device.
template <class T>
using Buffer = std::shared_ptr<T[]>;

/// Keeps freed blocks for reuse: fresh pages and `cudaMalloc` both cost more than a pass over the
/// same bytes. It must outlive its buffers. Device blocks are reused without waiting, which is safe
/// because all work on them is queued on one stream.
class Pool {
 public:
  /// `allocate` returns null when memory is short; `out_of_memory` throws.
  struct Source {
    void* (*allocate)(std::size_t bytes);
    void (*release)(void* block);
    void (*out_of_memory)(std::size_t bytes);
  };

  explicit Pool(Source source) : source_(source) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { trim(0); }

  template <class T>
  Buffer<T> take(std::int64_t count) {
    const std::shared_ptr<void> block = take_bytes(static_cast<std::size_t>(count) * sizeof(T));
    return Buffer<T>(block, static_cast<T*>(block.get()));
  }

  /// Frees idle blocks, the largest first, until at most `bytes` are left.
  void trim(std::size_t bytes);

  /// While this is set, idle blocks are freed only by `trim` and when memory is short.
  bool holding = false;

 private:
  using Blocks = std::multimap<std::size_t, void*>;

  std::shared_ptr<void> take_bytes(std::size_t bytes);
  void release(Blocks::iterator block);

  Source source_;
  std::mutex mutex_;
  Blocks idle_;
  std::size_t idle_bytes_ = 0;
};

/// Aligned for vectors; a large block asks for huge pages.
Pool::Source host_memory();

/// Host memory for results, which outlive any pool.
Buffer<double> allocate_result(std::int64_t count);

}  // namespace cumetrics::kernels
