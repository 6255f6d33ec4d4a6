#include "host/core/streaming/sheet.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "host/core/keys.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

constexpr std::int64_t huge_block = 4 << 20;

/// For the block's whole mapping, which `realloc` could not move if it were split.
void ask_for_huge_pages(void* block) {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(block) % getpagesize();
  madvise(static_cast<std::byte*>(block) - offset, offset + malloc_usable_size(block),
          MADV_HUGEPAGE);
}

ArrayView dense_view(const void* data, Shape shape, std::int64_t rows, int device) {
  ArrayView view(shape.columns > 0 ? data : nullptr, shape.dtype, rows, device);
  view.stride = shape.row_bytes();
  view.columns = shape.columns;
  view.column_stride = size_of(shape.dtype);
  return view;
}

void check_fits_float64(kernels::Executor& executor, const ArrayView& view,
                        const std::string& argument) {
  for (std::int64_t j = 0; j < view.columns; ++j) {
    const auto keys = executor.rank(view.column(j), false, {}).tally.score_keys;
    for (const std::uint64_t key : {keys.low, keys.high}) {
      const Number value = number_of_key(key, kernels::encoding_of(view.dtype));
      if (std::abs(value) <= 0x1p53) continue;
      throw InputError(argument + " has the integer " + text_of(value) +
                       " and, in other rows, another dtype, and no dtype holds both exactly; give "
                       "every batch the same one");
    }
  }
}

}  // namespace

void Sheet::reserve(Engine& engine, Block& block, std::int64_t used, std::int64_t bytes) const {
  if (bytes <= block.capacity) return;
  const std::int64_t capacity = std::max(bytes, 2 * block.capacity);
  if (device_ == host) {
    void* const old = block.on_host.release();
    void* const grown = std::realloc(old, capacity);
    block.on_host.reset(grown != nullptr ? grown : old);
    if (grown == nullptr) throw std::bad_alloc();
    if (capacity >= huge_block) ask_for_huge_pages(grown);
  } else {
    kernels::DeviceExecutor& executor = engine.cuda(device_);
    kernels::Buffer<std::byte> grown = executor.allocate(capacity, false);
    // Blocks come in whole words.
    const kernels::Transfer copy{
        {block.data(), DType::uint64, kernels::divide_up(used, 8), device_},
        grown.get(),
        DType::uint64};
    if (used > 0) executor.append({&copy, 1}, {});
    block.on_device = std::move(grown);
  }
  block.capacity = capacity;
}

void Sheet::append(Engine& engine, int device, const Outline& outline, Task task,
                   std::span<const ArrayView> views, const Reception& reception) {
  if (rows_ > 0 && (device != device_ || outline.shapes != shapes_)) {
    Sheet moved;
    moved.append(engine, device, outline, task, this->views(), {});
    moved.append(engine, device, outline, task, views, reception);
    *this = std::move(moved);
    return;
  }
  if (rows_ == 0) {
    if (device != device_) blocks_.clear();
    device_ = device;
    shapes_ = outline.shapes;
    blocks_.resize(shapes_.size());
  }
  const std::int64_t more = views.empty() ? 0 : views[truth_field].rows;
  if (more == 0) return;

  kernels::Executor& executor =
      device == host ? engine.cpu() : static_cast<kernels::Executor&>(engine.cuda(device));
  const std::shared_ptr<void> on_device = executor.enter();
  std::vector<kernels::Column> placed;
  std::vector<kernels::Transfer> transfers;
  transfers.reserve(views.size());
  for (std::size_t field = 0; field < views.size(); ++field) {
    if (shapes_[field].columns == 0) continue;
    ArrayView from = views[field];
    if (from.device != device && from.device != host) {
      from = placed.emplace_back(engine.place(engine.cpu(), from)).view;
    }
    if (from.device != device) from = placed.emplace_back(executor.place(from)).view;
    const DType dtype = shapes_[field].dtype;
    if (kernels::has_residue(from.dtype) && dtype == DType::float64) {
      check_fits_float64(executor, from, outline.argument(task, field));
    }
    const std::int64_t width = shapes_[field].row_bytes();
    reserve(engine, blocks_[field], rows_ * width,
            kernels::divide_up((rows_ + more) * width, 8) * 8);
    transfers.push_back({from, blocks_[field].data() + rows_ * width, dtype});
    if (!reception.roles.empty()) transfers.back().role = reception.roles[field];
  }
  executor.append(transfers, reception.intake);
  rows_ += more;
}

std::int64_t Sheet::bytes() const {
  std::int64_t width = 0;
  for (const Shape& shape : shapes_) width += shape.row_bytes();
  return rows_ * width;
}

std::vector<ArrayView> Sheet::views() const {
  std::vector<ArrayView> views;
  views.reserve(shapes_.size());
  for (std::size_t field = 0; field < shapes_.size(); ++field) {
    views.push_back(dense_view(blocks_[field].data(), shapes_[field], rows_, device_));
  }
  return views;
}

void write_rows(Writer& writer, std::span<const ArrayView> views) {
  writer(views.empty() ? 0 : views[truth_field].rows);
  std::size_t bytes = writer.bytes.size();
  for (const ArrayView& view : views) bytes += view.rows * view.columns * size_of(view.dtype);
  // The room for a checksum saves copying the whole.
  writer.bytes.reserve(bytes + sizeof(std::uint64_t));
  for (const ArrayView& view : views) {
    writer.raw(view.data, view.rows * view.columns * size_of(view.dtype));
  }
}

std::vector<ArrayView> read_rows(Parser& parser, std::span<const Shape> shapes) {
  const auto rows = parser.next<std::int64_t>();
  if (rows < 0) refuse_damaged();
  std::vector<ArrayView> views;
  for (const Shape& shape : shapes) {
    views.push_back(dense_view(parser.take(rows, shape.row_bytes()).data(), shape, rows, host));
  }
  return views;
}

}  // namespace cumetrics::core
