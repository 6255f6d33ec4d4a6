// The worked examples of each family pin the reference's metrics. These pin the rest of it.

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "reference/binary.hpp"
#include "reference/bootstrap.hpp"
#include "reference/interval.hpp"
#include "reference/regression.hpp"

namespace cumetrics::reference {
namespace {

void expect_equal(Real actual, Real expected) {
  EXPECT_NEAR(static_cast<double>(actual), static_cast<double>(expected), 1e-15);
}

TEST(Reference, OperatingPointsMergeTies) {
  const OperatingPoints points =
      operating_points({{false, 0.25, 4}, {true, 0.75, 1}, {true, 0.25, 3}, {false, 0.75, 2}});
  std::vector<Real> table;
  for (const auto& p : points) table.insert(table.end(), {p.threshold, p.tp, p.fp, p.tn, p.fn});
  EXPECT_EQ(table, (std::vector<Real>{infinity, 0, 0, 6, 4, 0.75, 1, 2, 4, 3, 0.25, 4, 6, 0, 0}));
}

TEST(Reference, UnknownNamesAreRefused) {
  EXPECT_THROW(binary({}, {"mse"}), std::invalid_argument);
  EXPECT_THROW(regression({}, {"roc_auc"}), std::invalid_argument);
}

TEST(Reference, PhiloxGivesTheKnownAnswersOfRandom123) {
  EXPECT_EQ(philox({0, 0, 0, 0}, 0), (PhiloxWords{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, ~0ULL),
            (PhiloxWords{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
            (PhiloxWords{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Reference, PoissonLanesFollowTheZeroBlock) {
  // The lanes read e8d5, ac4c, 6627, bc57, c58d, dbd8, e169 and 9b00.
  const std::vector<int> expected = {2, 1, 1, 1, 2, 2, 2, 1};
  for (std::uint32_t lane = 0; lane < 8; ++lane) {
    EXPECT_EQ(poisson_draw(0, 0, lane), expected[lane]) << lane;
  }
}

TEST(Reference, DrawsHaveMeanAndVarianceOne) {
  const std::vector<Member> rows = [] {
    std::vector<Member> members(100'000);
    for (std::int64_t unit = 0; Member & member : members) member.unit = unit++;
    return members;
  }();
  for (const Scheme scheme : {Scheme::poisson, Scheme::multinomial}) {
    const std::vector<int> counts = resample_counts(rows, scheme, 7, 11);
    EXPECT_NEAR(std::accumulate(counts.begin(), counts.end(), 0), 100'000, 1500);
    EXPECT_NEAR(static_cast<double>(sample_variance({counts.begin(), counts.end()})), 1, 0.03);
  }
}

TEST(Reference, StrataKeepTheirSizeAndClustersStayTogether) {
  const std::vector<Member> rows = {{5, true}, {-2, false}, {5, true}, {9, false}, {0, false}};
  for (std::uint32_t replicate = 0; replicate < 20; ++replicate) {
    const std::vector<int> draws = multinomial_draws(3, replicate, 4, {3});
    EXPECT_EQ(draws[0] + draws[1] + draws[2], 3);
    EXPECT_EQ(resample_counts(rows, Scheme::stratified, 3, replicate),
              (std::vector<int>{1, draws[0], 1, draws[2], draws[1]}));
  }
}

TEST(Reference, RowsAreReallyRepeated) {
  EXPECT_EQ(repeat_rows<int>({7, 8, 9}, {2, 0, 1}), (std::vector<int>{7, 7, 9}));
}

TEST(Reference, LimitsOfFiveReplicates) {
  const std::vector<Real> replicates = defined_replicates({8, 1, std::nan(""), 4, 0, 2});
  expect_equal(percentile_limits(replicates, 0.75).low, 0.5);
  expect_equal(percentile_limits(replicates, 0.75).high, 6);
  expect_equal(basic_limits(replicates, 2, 0.75).low, -2);
  expect_equal(basic_limits(replicates, 2, 0.75).high, 3.5);
  expect_equal(bca_limits(replicates, 2, {1, 2, 3}, 0.75).high, 6);
  expect_equal(sample_variance(replicates), 10);
  expect_equal(bootstrap_p_value(replicates), 4.0L / 6);
}

TEST(Reference, NormalLimitsAndPValues) {
  expect_equal(normal_limits(0, 1, 0.95L).high, 1.959963984540054L);
  expect_equal(normal_p_value(-2 * 1.959963984540054L, 2), 0.05L);
}

TEST(Reference, DeLongOnFourRows) {
  // The positives place at 3/4 and 1/2, and the negatives at 1/4 and 1.
  const BinaryRows rows = {{true, 0.8}, {false, 0.8}, {true, 0.4}, {false, 0.2}};
  const BinaryRows reversed = {{true, -0.8}, {false, -0.8}, {true, -0.4}, {false, -0.2}};
  expect_equal(delong_variance(rows), 5.0L / 32);
  expect_equal(delong_variance(rows, rows), 0);
  expect_equal(delong_variance(rows, reversed), 4 * 5.0L / 32);
}

}  // namespace
}  // namespace cumetrics::reference
