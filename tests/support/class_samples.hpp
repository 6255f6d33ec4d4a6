#pragma once

#include <cstddef>
#include <cstdint>

#include "support/samples.hpp"

namespace cumetrics::testing {

enum class Outputs {
  probabilities,
  /// Probabilities in eighths, with many ties within rows and within columns.
  eighths,
  logits,
  labels,
};

std::string name_of(Outputs outputs);

struct ClassRecipe {
  std::size_t rows = 0;
  std::size_t classes = 4;
  Outputs outputs = Outputs::probabilities;
  Weights weights = Weights::none;
  DType dtype = DType::float32;
  std::uint64_t seed = 0;
};

/// Labels from 0, the lower ones more common, with outputs that predict them imperfectly.
Sample multiclass_sample(const ClassRecipe& recipe);

/// Labels 0 and 1 in every column, with outputs that predict them imperfectly.
Sample multilabel_sample(const ClassRecipe& recipe);

/// Each value replaced by the one of `labels` at that position.
Column relabelled(const Column& column, const Column& labels);

/// The macro, micro and weighted form of each name.
Names averaged(const Names& names);

/// What hard labels give, what any scores add, and what probabilities add to that.
Names multiclass_label_metrics();
Names multiclass_score_metrics();
Names multiclass_metrics();

Names multilabel_row_metrics();
Names multilabel_metrics();

}  // namespace cumetrics::testing
