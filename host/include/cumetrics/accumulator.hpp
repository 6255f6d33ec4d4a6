#pragma once

#include <cumetrics/communicator.hpp>
#include <cumetrics/evaluate.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cumetrics {

namespace core {
class State;
}

/// A batch's other arrays. Each is in every batch or in none.
struct BatchExtras {
  std::optional<ArrayView> weights = {};
  std::optional<ArrayView> by = {};
  std::optional<ArrayView> group = {};
  /// What a bootstrap draws together.
  std::optional<ArrayView> cluster = {};
  /// Kept until a GPU has read the batch, for arrays whose memory is not ordered by the stream.
  std::shared_ptr<const void> owner = {};
};

struct ComputeOptions {
  /// Replaces the accumulator's own `ci`. It needs the rows, which are kept if that was given or if
  /// the metrics need them.
  IntervalOptions ci = {};
  /// Makes the call collective: every rank gets the result for all ranks' rows, or an exception.
  Communicator* communicator = nullptr;
  /// The order of the classes that hard labels turn out to have; any others follow, ascending.
  std::vector<Number> class_order = {};
};

/// Takes rows in batches, and gives what one call on all of them would. It copies what it keeps:
/// sums where the metrics allow, and otherwise the rows. It serves one call at a time, and a call
/// that throws leaves its rows as they were.
class Accumulator {
 public:
  /// `options` has no arrays; those come with each batch.
  explicit Accumulator(TaskOptions options, ContextOptions context = {});
  Accumulator(Accumulator&&) noexcept;
  Accumulator& operator=(Accumulator&&) noexcept;
  ~Accumulator();

  /// Once a batch has device arrays, the state lives on that GPU and this only queues work on the
  /// stream. Bad values then make `compute`, `merge` and `serialize` throw until `reset`. Messages
  /// number the batches from 0.
  void update(const ArrayView& y_true, const ArrayView& y_pred, const BatchExtras& extras = {});
  /// For `compare`; every batch has the same models in the same order.
  void update(const ArrayView& y_true, const std::vector<Model>& models,
              const BatchExtras& extras = {});

  /// Appends the rows of an accumulator that has the same options.
  void merge(Accumulator& other);

  /// The first model's report.
  Report compute(const ComputeOptions& options = {});
  Comparison compare(const ComputeOptions& options = {});

  /// Forgets the rows, and keeps the memory for the next ones.
  void reset();

  /// Queues later device work on `stream`, behind the work so far. The last stream must be alive.
  void use_stream(CUstream_st* stream);

  [[nodiscard]] const TaskOptions& options() const;
  /// Every row that was given, whether or not it is evaluated.
  [[nodiscard]] std::int64_t rows() const;
  [[nodiscard]] std::int64_t batches() const;
  /// The size of the state, without spare room or scratch.
  [[nodiscard]] std::int64_t bytes() const;

  /// The caller's own text, which a checkpoint carries.
  std::string notes;

  /// A checkpoint (docs/checkpoints.md), which any backend reads. The two that read throw
  /// `InputError` for anything else; the two with files also throw `std::system_error`.
  std::vector<std::byte> serialize();
  static Accumulator deserialize(std::span<const std::byte> bytes, ContextOptions context = {});
  /// Replaces the file in one step, or not at all.
  void save(const std::filesystem::path& path);
  static Accumulator load(const std::filesystem::path& path, ContextOptions context = {});

  /// The library's own handle.
  Engine& engine();

 private:
  std::unique_ptr<core::State> state_;
};

}  // namespace cumetrics
