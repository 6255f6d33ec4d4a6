#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "support/column.hpp"

namespace cumetrics::testing {

/// True under the emulator, and where CUMETRICS_SMALL_TESTS=1 asks for sizes that a sanitizer can
/// afford.
bool small_tests();

inline std::size_t scaled(std::size_t full, std::size_t small) {
  return small_tests() ? small : full;
}

/// Row counts on both sides of the widths of vectors, warps, blocks and tiles.
std::vector<std::size_t> boundary_sizes();

/// Gives the same numbers with every standard library, which `<random>`'s distributions do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// In (0, 1).
  Real uniform();
  /// Bell-shaped, with mean 0 and variance 1.
  Real noise();
  /// A whole number in [0, count).
  Real below(std::uint64_t count) { return static_cast<Real>(engine_() % count); }

 private:
  std::mt19937_64 engine_;
};

enum class Scores {
  smooth,
  heavy_ties,
  /// Three values, each shared by a third of the rows, and a few others between them.
  long_ties,
  ascending,
  descending,
  all_equal,
  /// Nearly all rows differ only in the last bits.
  crowded,
  separable,
  rare_positives,
  signed_logits,
  /// Logits with infinities, both zeros and subnormal numbers among them.
  infinities,
  /// 64-bit integers that float64 cannot tell apart, of both signs.
  wide_integers,
};

inline constexpr std::array all_scores = {
    Scores::smooth,         Scores::heavy_ties,    Scores::long_ties,  Scores::ascending,
    Scores::descending,     Scores::all_equal,     Scores::crowded,    Scores::separable,
    Scores::rare_positives, Scores::signed_logits, Scores::infinities, Scores::wide_integers};

/// Whether the scores lie outside [0, 1].
inline bool are_logits(Scores scores) { return scores >= Scores::signed_logits; }

enum class Weights { none, smooth, tenths, some_zero, huge_range, near_1e200, near_1e_minus_200 };

inline constexpr std::array all_weights = {
    Weights::none,       Weights::smooth,     Weights::tenths,           Weights::some_zero,
    Weights::huge_range, Weights::near_1e200, Weights::near_1e_minus_200};

std::string name_of(Scores scores);
std::string name_of(Weights weights);

Column random_weights(std::size_t rows, Weights weights, std::uint64_t seed = 0);

/// Ids of both signs and of more than 32 bits, in no order, with about four rows to each.
Column random_clusters(std::size_t rows, std::uint64_t seed = 0);

/// One of `keys` for each row, in no order; the earlier keys get more rows.
Column uneven_keys(std::size_t rows, const Column& keys, std::uint64_t seed = 0);

/// Evenly spaced 64-bit integers.
Column sequence(std::size_t count, Real first = 0, Real step = 1);

/// The predictions, a little worse; those in [0, 1] stay there.
Column blurred(const Column& predictions, std::uint64_t seed);

Sample with_predictions(Sample sample, const Column& predictions);

struct BinaryRecipe {
  std::size_t rows = 0;
  Scores scores = Scores::smooth;
  Weights weights = Weights::none;
  DType dtype = DType::float32;
  std::uint64_t seed = 0;
};

/// Labels 0 and 1, with scores that predict them imperfectly.
Sample binary_sample(const BinaryRecipe& recipe);

struct RegressionRecipe {
  std::size_t rows = 0;
  Weights weights = Weights::none;
  DType dtype = DType::float64;
  /// Targets lie between `offset + scale` and `offset + 10 * scale`; errors are about `scale / 4`.
  Real offset = 0;
  Real scale = 1;
  std::size_t outputs = 1;
  std::uint64_t seed = 0;
};

Sample regression_sample(const RegressionRecipe& recipe);

/// The given rows of every column, in that order.
Sample take(const Sample& sample, const std::vector<std::size_t>& rows);
Sample shuffled(const Sample& sample);

using Names = std::vector<std::string>;

Names joined(const std::vector<Names>& lists);

/// The metrics of a family, with parameters.
Names threshold_metrics();
Names ranking_metrics();
Names probability_metrics();
Names binary_metrics();
Names skill_metrics();
Names group_metrics();
Names regression_metrics();
Names deviance_metrics();
Names gain_metrics();

}  // namespace cumetrics::testing
