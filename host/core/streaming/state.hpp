#pragma once

#include <cumetrics/accumulator.hpp>

#include "host/core/streaming/backlog.hpp"
#include "host/core/streaming/screen.hpp"

namespace cumetrics::core {

/// What an accumulator holds. Batches are appended to the sheet. Where the metrics allow, the sheet
/// is folded into the ledger whenever it fills, so that a small batch costs only a check and a
/// copy; otherwise it keeps every row.
class State {
 public:
  State(TaskOptions options, ContextOptions context);
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  void update(const Arrays& batch, std::shared_ptr<const void> owner);
  /// Appends rows whose labels are coded, and those that `folded` stands for. On a GPU, the state
  /// must be settled.
  void add(const Outline& theirs, const Ledger& folded, std::span<const ArrayView> rows, int place);
  Comparison compute(const ComputeOptions& options);
  void reset();

  /// Waits for any GPU and throws what it found. Afterwards every row is in the ledger, or else
  /// every row is in the sheet.
  void settle();
  /// The same, with every row in the ledger.
  void fold();

  /// Whether rows of that outline are folded, not kept.
  [[nodiscard]] bool folds(const Outline& of) const;
  /// The options for evaluating kept rows. Throws `InputError` if `ci` needs rows that are gone.
  [[nodiscard]] TaskOptions options_with(const IntervalOptions& ci, bool folded) const;
  /// Gives reports the settings that coding and folding hid.
  void restore_settings(Comparison& result, Backend backend) const;
  [[nodiscard]] std::vector<ArrayView> kept_rows() const;
  [[nodiscard]] std::int64_t bytes() const;
  Engine& engine() { return context_.engine(); }

 private:
  Context context_;

 public:
  const Recipe recipe;
  Outline outline;
  Ledger ledger;
  /// Where the sheet lives, or would.
  int device = host;

 private:
  void take(const Arrays& batch, std::shared_ptr<const void> owner);
  void take_on_host(const Arrays& batch, Outline own);
  void take_on_device(const Arrays& batch, const Outline& own, int place);
  void collect();
  void fold_sheet();
  [[nodiscard]] std::int64_t fold_bytes();
  void release_batches(bool wait);

  Sheet sheet_;
  Backlog backlog_;
  std::optional<Screen> screen_;
  /// Batches that the GPU may still be reading, and how to ask.
  std::deque<std::pair<std::shared_ptr<const void>, std::function<bool(bool)>>> borrowed_;
};

}  // namespace cumetrics::core
