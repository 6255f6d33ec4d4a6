#include "kernels/pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace cumetrics::kernels {
namespace {

constexpr std::size_t granule = 256;
constexpr std::size_t huge_page = std::size_t{2} << 20;

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (std::max<std::size_t>(bytes, 1) + unit - 1) / unit * unit;
}

void* allocate_host(std::size_t bytes) {
  const std::size_t alignment = bytes >= 2 * huge_page ? huge_page : granule;
  void* block = std::aligned_alloc(alignment, round_up(bytes, alignment));
#ifdef MADV_HUGEPAGE
  if (block != nullptr && alignment == huge_page) madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

}  // namespace

std::shared_ptr<void> Pool::take_bytes(std::size_t bytes) {
  bytes = round_up(bytes, granule);
  std::unique_lock lock(mutex_);
  auto fit = idle_.lower_bound(bytes);
  if (fit == idle_.end() || fit->first > 2 * bytes) {
    // Blocks that a growing input has left behind would otherwise pile up.
    for (auto old = idle_.lower_bound(bytes / 4); !holding && old != fit;) release(old++);
    fit = idle_.emplace(bytes, nullptr);
    fit->second = source_.allocate(bytes);
    idle_bytes_ += bytes;
    if (fit->second == nullptr) {
      while (idle_.size() > 1) release(idle_.begin() == fit ? std::next(fit) : idle_.begin());
      fit->second = source_.allocate(bytes);
    }
    if (fit->second == nullptr) {
      release(fit);
      source_.out_of_memory(bytes);
    }
  }
  idle_bytes_ -= fit->first;
  void* block = fit->second;
  // The deleter keeps the map's node, so giving a block back cannot fail.
  auto give_back = [this, node = idle_.extract(fit)](void*) mutable {
    const std::lock_guard guard(mutex_);
    idle_bytes_ += node.key();
    idle_.insert(std::move(node));
  };
  lock.unlock();
  return {block, std::move(give_back)};
}

void Pool::release(Blocks::iterator block) {
  if (block->second != nullptr) source_.release(block->second);
  idle_bytes_ -= block->first;
  idle_.erase(block);
}

void Pool::trim(std::size_t bytes) {
  const std::lock_guard guard(mutex_);
  while (idle_bytes_ > bytes) release(std::prev(idle_.end()));
}

Pool::Source host_memory() {
  return {allocate_host, std::free, [](std::size_t) { throw std::bad_alloc(); }};
}

Buffer<double> allocate_result(std::int64_t count) {
  auto* block = static_cast<double*>(allocate_host(count * sizeof(double)));
  if (block == nullptr) throw std::bad_alloc();
  return {block, std::free};
}

}  // namespace cumetrics::kernels
