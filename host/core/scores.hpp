#pragma once

#include <cumetrics/options.hpp>

#include "host/core/catalog.hpp"

namespace cumetrics::core {

/// What is known of binary scores once they have all been read.
class ScoreRange {
 public:
  ScoreRange(kernels::Range<std::uint64_t> keys, const kernels::Encoding& encoding,
             std::optional<Number> threshold, bool logits);

  /// Absent if none was given and the scores have no default.
  [[nodiscard]] std::optional<Number> threshold() const { return threshold_; }

  /// Removes the requests that the scores do not support; if the user `named` them, that is an
  /// error.
  void keep_supported(std::vector<Request>& requests, bool named,
                      const std::string& argument) const;

 private:
  Number lowest_;
  Number highest_;
  bool probabilities_;
  std::optional<Number> threshold_;
};

/// The one that applies if the scores turn out to be probabilities or are logits.
Number assumed_threshold(std::optional<Number> threshold, bool logits);

}  // namespace cumetrics::core
