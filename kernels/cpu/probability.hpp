#pragma once

#include <optional>

#include "kernels/cpu/confusion.hpp"
#include "kernels/math/probability.hpp"

namespace cumetrics::kernels::cpu {

/// The fields of a tile's `ProbabilityRow`s.
class ProbabilityTile {
 public:
  template <class Word>
  void prepare(const BinaryTile<Word>& tile, TermNeeds needs);

  /// Each row's term times its weight. The array lasts until the next call.
  const double* weighted(const Term& term);

  double sum(const Term& term);

 private:
  void compute_losses();
  [[nodiscard]] std::optional<double> total_loss() const;

  int count_ = 0;
  bool logits_ = false;
  bool has_losses_ = false;
  const double* weights_ = nullptr;
  const double* probabilities_ = nullptr;
  TileArray<double> labels_;
  TileArray<double> predicted_;
  TileArray<double> scores_;
  TileArray<double> from_logits_;
  TileArray<double> losses_;
  TileArray<double> terms_;
};

}  // namespace cumetrics::kernels::cpu
