#pragma once

#include "host/core/inputs.hpp"

namespace cumetrics::core {

/// Evaluates `arrays`; the arrays in `options` are not read. There are no reports unless the
/// venue's reader wants them.
Comparison evaluate(const Venue& venue, const Arrays& arrays, const BinaryOptions& options);
Comparison evaluate(const Venue& venue, const Arrays& arrays, const MulticlassOptions& options);
Comparison evaluate(const Venue& venue, const Arrays& arrays, const MultilabelOptions& options);
Comparison evaluate(const Venue& venue, const Arrays& arrays, const RegressionOptions& options);

inline Comparison evaluate(const Venue& venue, const Arrays& arrays, const TaskOptions& options) {
  return std::visit([&](const auto& own) { return evaluate(venue, arrays, own); }, options);
}

/// Throws `InputError` unless there are some, with distinct names.
std::span<const Model> checked(const std::vector<Model>& models);

/// Bounds the scratch that a context keeps after a call.
class TrimOnExit {
 public:
  explicit TrimOnExit(Engine& engine) : engine_(engine) {}
  TrimOnExit(const TrimOnExit&) = delete;
  TrimOnExit& operator=(const TrimOnExit&) = delete;
  ~TrimOnExit() { engine_.trim(kept_scratch); }

 private:
  /// For each backend: enough for the AUC of 1e8 rows.
  static constexpr std::size_t kept_scratch = std::size_t{1} << 30;

  Engine& engine_;
};

}  // namespace cumetrics::core
