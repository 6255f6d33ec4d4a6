// The format is in docs/checkpoints.md. Whatever changes these bytes needs a new version, and a
// reader for the old one.

#include <algorithm>
#include <bit>
#include <cumetrics/accumulator.hpp>

#include "host/core/streaming/files.hpp"
#include "host/core/streaming/state.hpp"
#include "host/core/text.hpp"

namespace cumetrics {
namespace {

using namespace core;

constexpr std::uint32_t version = 1;

struct Header {
  std::array<char, 12> magic = {'\x89', 'c', 'u', 'm', 'e', 't', 'r', 'i', 'c', 's', '\r', '\n'};
  std::uint32_t format = version;
  /// Of the whole checkpoint.
  std::uint64_t bytes = 0;
};

// These are stored as they lie in memory.
static_assert(sizeof(Header) == 24 && sizeof(kernels::BinaryTally) == 112 &&
              sizeof(kernels::Point) == 24 && sizeof(kernels::RegressionTally) == 168 &&
              sizeof(kernels::RowCounts) == 24 && sizeof(DeLong) == 8);

/// Each step can be undone, so a change within any one word always shows.
std::uint64_t checksum(std::span<const std::byte> bytes) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof sum) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    sum = std::rotl((sum ^ word) * 0x9E3779B97F4A7C15, 29);
  }
  return sum;
}

/// `start` is the beginning of something `size` bytes long.
void check_header(std::span<const std::byte> start, std::uint64_t size) {
  Header header;
  const auto magic = std::as_bytes(std::span(header.magic));
  const std::size_t seen = std::min(start.size(), magic.size());
  if (size == 0) throw InputError("the checkpoint is empty");
  if (!std::ranges::equal(start.first(seen), magic.first(seen))) {
    throw InputError("this is not a cumetrics checkpoint");
  }
  const std::string truncated =
      "the checkpoint is truncated: it has " + counted(static_cast<std::int64_t>(size), "byte");
  if (size < sizeof header + sizeof(std::uint64_t)) throw InputError(truncated);
  Parser{start}(header);
  if (header.format != version) {
    throw InputError("the checkpoint has format version " + std::to_string(header.format) +
                     ", and this cumetrics reads version " + std::to_string(version) +
                     "; upgrade cumetrics");
  }
  if (size < header.bytes) throw InputError(truncated + " of " + std::to_string(header.bytes));
  if (size > header.bytes)
    throw InputError("the checkpoint is damaged: it has bytes after its end");
}

bool is_sound(const TaskOptions& options) {
  const auto within = [](auto value, auto last) {
    return value >= decltype(value){} && value <= last;
  };
  const auto* bootstrap = std::get_if<Bootstrap>(&ci_of(options));
  return std::visit([&](const auto& own) { return within(own.missing, Missing::drop); }, options) &&
         (bootstrap == nullptr || (within(bootstrap->method, Method::bca) &&
                                   within(bootstrap->resampling, Resampling::poisson)));
}

void check_outline(const Outline& outline, Task task) {
  const auto is_odd = [](const Shape& shape) {
    return shape.dtype > DType::float64 || shape.columns < 0;
  };
  if ((outline.rows | outline.batches) >> 60 != 0 || outline.models.empty() ||
      outline.shapes.size() != first_model + outline.models.size() ||
      std::ranges::any_of(outline.shapes, is_odd)) {
    refuse_damaged();
  }
  check_shapes(task, NamedViews(outline.empty_views(), outline.models).arrays);
}

/// Whether a ledger of `bytes` could stand for rows of that outline.
bool could_be_folded(const Recipe& recipe, Outline outline, std::int64_t bytes) {
  for (Shape& shape : outline.shapes) {
    // Each column has at least a count, which keeps a small file from asking for much memory.
    if (shape.columns > bytes / std::int64_t{sizeof(double)}) return false;
    // Wide integers may have come after the first fold.
    shape.dtype = DType::float64;
  }
  return outline.rows > 0 && recipe.can_fold(outline);
}

}  // namespace

std::vector<std::byte> Accumulator::serialize() {
  state_->settle();
  std::vector<ArrayView> rows = state_->kept_rows();
  std::vector<kernels::Column> copies;
  for (ArrayView& view : rows) {
    if (view.columns > 0) view = copies.emplace_back(engine().place(engine().cpu(), view)).view;
  }
  Writer writer;
  writer(Header(), notes, state_->recipe.options, state_->outline, state_->ledger);
  write_rows(writer, rows);
  const Header header{.bytes = writer.bytes.size() + sizeof(std::uint64_t)};
  std::memcpy(writer.bytes.data(), &header, sizeof header);
  writer(checksum(writer.bytes));
  return std::move(writer.bytes);
}

Accumulator Accumulator::deserialize(std::span<const std::byte> bytes, ContextOptions context) {
  check_header(bytes, bytes.size());
  const std::span<const std::byte> body = bytes.first(bytes.size() - sizeof(std::uint64_t));
  if (checksum(body) != Parser(bytes.subspan(body.size())).next<std::uint64_t>()) {
    throw InputError("the checkpoint is damaged: its checksum is wrong");
  }

  Parser parser(body.subspan(sizeof(Header)));
  std::string notes;
  TaskOptions options;
  Outline outline;
  Ledger ledger;
  parser(notes, options, outline, ledger);
  if (!is_sound(options)) refuse_damaged();
  Accumulator result(std::move(options), std::move(context));
  const Recipe& recipe = result.state_->recipe;
  check_outline(outline, recipe.task);
  check_entries(ledger);
  const std::vector<ArrayView> rows = read_rows(parser, outline.shapes);
  const bool fits = ledger.empty() ? rows[truth_field].rows == outline.rows
                                   : rows[truth_field].rows == 0 &&
                                         could_be_folded(recipe, outline, std::ssize(body));
  if (!fits || !parser.rest.empty()) refuse_damaged();
  result.state_->add(outline, ledger, rows, host);
  result.notes = std::move(notes);
  return result;
}

void Accumulator::save(const std::filesystem::path& path) { replace_file(path, serialize()); }

Accumulator Accumulator::load(const std::filesystem::path& path, ContextOptions context) {
  try {
    const InputFile file(path);
    // A large file of another kind is refused without being read.
    check_header(file.read(sizeof(Header)), file.size());
    return deserialize(file.read(file.size()), std::move(context));
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

}  // namespace cumetrics
