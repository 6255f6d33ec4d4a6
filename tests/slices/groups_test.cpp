#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(SlicesGroups);

BinaryOptions over_groups() { return {.metrics = joined({group_metrics(), {"roc_auc"}})}; }

TEST_P(SlicesGroups, AGroupOfOneClassIsLeftOut) {
  const Report report = expect_binary(
      {.truth = {1, 0, 0, 0}, .predictions = {0.9, 0.1, 0.3, 0.95}, .group = {0, 0, 1, 1}},
      {{"group_auc", 1}});
  EXPECT_EQ(report.at("group_auc").left_out, 1);
  expect_binary({.truth = {1, 0}, .predictions = {0.9, 0.1}, .group = {0, 1}},
                {{"group_auc", not_a_number}});
}

TEST_P(SlicesGroups, ThreeWaysToWeighGroups) {
  // Group 7 has AUC 1, and group -1 has AUC 1/6.
  expect_binary(
      {.truth = {1, 1, 0, 1, 0, 1},
       .predictions = {5, 4, 4, 3, 4, 2},
       .group = {7, -1, 7, -1, -1, -1}},
      {{"group_auc", 4.0 / 9}, {"group_auc_by_positives", 0.375}, {"group_auc_equal", 7.0 / 12}});
}

TEST_P(SlicesGroups, TiesEndWithTheGroup) {
  expect_binary({.truth = {1, 0, 1, 0, 1, 0},
                 .predictions = {2, 1, 1, 0.0, -0.0, 0.0},
                 .group = {0, 0, 1, 1, 2, 2}},
                {{"group_auc", 5.0 / 6}});
}

TEST_P(SlicesGroups, ManySmallGroups) {
  const std::size_t rows = scaled(5000, 1100);
  for (const BinaryRecipe& recipe :
       std::vector<BinaryRecipe>{{rows},
                                 {rows, Scores::infinities, Weights::some_zero},
                                 {rows, Scores::crowded, Weights::none, DType::float64},
                                 {rows, Scores::wide_integers, Weights::smooth}}) {
    SCOPED_TRACE(name_of(recipe.scores));
    Sample sample = binary_sample(recipe);
    const bool dense = recipe.scores == Scores::smooth || recipe.scores == Scores::wide_integers;
    sample.group =
        dense ? uneven_keys(rows, sequence(rows / 5).as(DType::int32)) : random_clusters(rows);
    check_binary(sample, over_groups());
  }
}

TEST_P(SlicesGroups, GiantGroupsAmongSmallOnes) {
  const std::size_t rows = scaled(20'001, 5001);
  for (const BinaryRecipe& recipe : std::vector<BinaryRecipe>{
           {rows}, {rows, Scores::long_ties, Weights::tenths, DType::float64}}) {
    SCOPED_TRACE(name_of(recipe.scores));
    Sample sample = binary_sample(recipe);
    sample.group = uneven_keys(rows, {{20, 3}, DType::int16});
    for (std::size_t row = 0; row < 200; ++row) sample.group.values[row] = row % 40;
    check_binary(sample, over_groups());
  }
}

TEST_P(SlicesGroups, OneGroupOfMoreThanAChunkIsThePlainAuc) {
  const std::size_t rows = scaled(70'001, 2049);
  Sample sample = binary_sample({rows, Scores::heavy_ties});
  sample.group = runs({{rows, 4}}).as(DType::uint8);
  const Report report = binary(sample, over_groups());
  for (const std::string& name : group_metrics()) {
    expect_close(report.at(name).value, report.at("roc_auc").value, name);
  }
}

TEST_P(SlicesGroups, AGroupTooLightForFloat64IsUndefined) {
  const std::vector labels = {1, 0, 1, 0};
  const std::vector scores = {0.9, 0.1, 0.1, 0.9};
  const std::vector groups = {0, 0, 1, 1};
  const auto with_weight = [&](double light) {
    const std::vector weights = {1., 1., light, light};
    return cumetrics::binary(context(), labels, scores,
                             {.metrics = {"group_auc_equal"}, .weights = weights, .group = groups})
        .metrics[0];
  };
  EXPECT_DOUBLE_EQ(with_weight(1e-100).value, 0.5);
  EXPECT_EQ(with_weight(1e-170).reason, "the weights differ too widely for float64");
}

TEST_P(SlicesGroups, IdsOfEveryKind) {
  Sample sample = binary_sample({130, Scores::smooth, Weights::none, DType::float16});
  for (const Column& ids : std::vector<Column>{{{0x1p63L - 1, -0x1p63L, 0x1p63L - 2}, DType::int64},
                                               {{0x1p64L - 1, 0, 0x1p64L - 2}, DType::uint64},
                                               {0.0, 0.5, -0.0, -1e300}}) {
    SCOPED_TRACE(name_of(ids.dtype));
    sample.group = uneven_keys(130, ids);
    sample.group.layout = Layout::gapped;
    check_binary(sample, over_groups());
  }
}

TEST_P(SlicesGroups, GroupsJoinTheDefaultSetAndWorkInSlices) {
  Sample sample = binary_sample({300, Scores::heavy_ties});
  sample.group = uneven_keys(300, sequence(20), 1);
  sample.by = uneven_keys(300, sequence(3));
  EXPECT_GT(check_binary(sample).at("group_auc").value, 0.5);
}

TEST_P(SlicesGroups, BadGroupsAreErrors) {
  Sample sample = {{1, 0, 1, 0}, {0.8, 0.8, 0.4, 0.2}};
  expect_binary_error(sample, {.metrics = Names{"group_auc"}}, {"group"});
  sample.group = {1, 1, 2};
  expect_binary_error(sample, {}, {"group", "3", "4"});
  sample.group = {1, not_a_number, 1, 1};
  expect_binary_error(sample, {}, {"group", "row 1"});
  EXPECT_EQ(expect_binary(sample, {{"group_auc", 1}}, {.missing = Missing::drop}).dropped, 1);
}

}  // namespace
}  // namespace cumetrics::testing
