#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/load.hpp"
#include "kernels/cpu/workers.hpp"

namespace cumetrics::kernels::cpu {

/// One tile of one output. A row that is not used stays in place, with a weight of zero and values
/// on which every formula is finite.
class RegressionTile {
 public:
  explicit RegressionTile(unsigned needs) : needs_(needs) {}

  RowCounts read(const Rows& rows, std::int64_t begin, int size, Faults& faults);

  /// Null if every row has a weight of 1.
  [[nodiscard]] const double* weights() const { return weighted_ ? weights_.values : nullptr; }
  [[nodiscard]] const double* errors() const { return errors_; }

  /// `weights` may be null, as above.
  [[nodiscard]] RegressionSums sum(const double* weights) const;

 private:
  template <bool WithResidues>
  struct View;

  bool compute_errors();
  RowCounts screen_rows(const Rows& rows, std::int64_t begin, Faults& faults);

  unsigned needs_;
  int count_ = 0;
  bool weighted_ = false;
  bool with_residues_ = false;
  TileArray<double> targets_;
  TileArray<double> predictions_;
  TileArray<double> errors_;
  TileArray<double> weights_;
  TileArray<double> target_residues_;
  TileArray<double> prediction_residues_;
  TileArray<double> relative_;
  TileArray<double> logarithmic_;
};

}  // namespace cumetrics::kernels::cpu
