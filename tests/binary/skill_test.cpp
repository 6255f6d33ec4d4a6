#include <cmath>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BinarySkill);

TEST_P(BinarySkill, FourRows) {
  expect_binary({{1, 0, 1, 0}, {0.75, 0.5, 0.5, 0.25}},
                {{"hinge_loss", 0.875},
                 {"positive_likelihood_ratio", 2},
                 {"negative_likelihood_ratio", 0},
                 {"d2_brier", 0.375},
                 {"d2_log_loss", 1 - std::log(9.0 / 64) / std::log(1.0 / 16)}},
                {.curves = {"counts"}});
}

TEST_P(BinarySkill, HingeLossTakesAnyScores) {
  expect_binary({{1, -1, 1, -1}, {3, 2, -0.5, -7}}, {{"hinge_loss", 1.125}});
}

TEST_P(BinarySkill, OneClassGivesNoBaseline) {
  expect_binary({{1, 1}, {0.75, 0.25}}, {{"d2_brier", not_a_number},
                                         {"d2_log_loss", not_a_number},
                                         {"positive_likelihood_ratio", not_a_number},
                                         {"negative_likelihood_ratio", not_a_number}});
}

TEST_P(BinarySkill, EqualsTheReference) {
  for (const Scores scores : {Scores::heavy_ties, Scores::signed_logits}) {
    for (const Weights weights : {Weights::none, Weights::smooth}) {
      SCOPED_TRACE(name_of(scores) + ", " + name_of(weights));
      check_binary(
          binary_sample({scaled(5000, 1100), scores, weights}),
          {.metrics = skill_metrics(), .curves = {"counts"}, .logits = are_logits(scores)});
    }
  }
}

}  // namespace
}  // namespace cumetrics::testing
