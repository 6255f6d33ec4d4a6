#include <cmath>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BinaryProbability);

TEST_P(BinaryProbability, FourRows) {
  const double log_loss = std::log(32.0 / 3) / 4;
  expect_binary({{1, 0, 1, 0}, {0.5, 0.25, 1, 0.75}},
                {{"log_loss", log_loss},
                 {"log_loss@0.3", -std::log(0.5 * 0.7 * 0.7 * 0.3) / 4},
                 {"normalized_entropy", log_loss / std::log(2.0)},
                 {"brier", 7.0 / 32},
                 {"calibration_ratio", 1.25},
                 {"ece@2", 1.0 / 8},
                 {"ece@4", 3.0 / 8}});
}

TEST_P(BinaryProbability, Weights) {
  const double entropy = -0.75 * std::log(0.75) - 0.25 * std::log(0.25);
  expect_binary({{1, 0}, {0.75, 0.75}, {3, 1}}, {{"log_loss", entropy},
                                                 {"normalized_entropy", 1},
                                                 {"brier", 3.0 / 16},
                                                 {"calibration_ratio", 1},
                                                 {"ece", 0}});
}

TEST_P(BinaryProbability, ACertainMissIsInfiniteUnlessClipped) {
  for (const Real label : {0, 1}) {
    const Report report =
        expect_binary({{label, label}, {0, 1}},
                      {{"log_loss", infinity}, {"log_loss@1e-15", -std::log(1e-15) / 2}});
    EXPECT_NE(report.at("log_loss").reason.find("log_loss@"), std::string::npos);
  }
}

TEST_P(BinaryProbability, ACertainMissOfWeightZeroChangesNothing) {
  expect_binary({{1, 0, 1}, {0, 1, 0.5}, {0, 0, 2}}, {{"log_loss", std::log(2.0)}});
}

TEST_P(BinaryProbability, TinyProbabilitiesKeepTheirLogarithm) {
  expect_binary({{1, 1}, {1e-300, 0x1p-1074}},
                {{"log_loss", (300 * std::log(10.0) + 1074 * std::log(2.0)) / 2}});
  expect_binary({{1}, {{0x1p-149}, DType::float32}}, {{"log_loss", 149 * std::log(2.0)}});
}

TEST_P(BinaryProbability, LogitsDoNotSaturate) {
  const BinaryOptions logits = {.logits = true};
  expect_binary(
      {{1, 0}, {0, std::log(3.0)}},
      {{"log_loss", std::log(8.0) / 2}, {"brier", 13.0 / 32}, {"calibration_ratio", 1.25}}, logits);
  expect_binary({{1, 0, 1, 0}, {-1000, 50, 1e300, -infinity}},
                {{"log_loss", 262.5}, {"brier", 0.5}, {"log_loss@1e-15", -std::log(1e-15) / 2}},
                logits);
  expect_binary({{0, 1}, {infinity, 0}}, {{"log_loss", infinity}, {"brier", 0.625}}, logits);
}

TEST_P(BinaryProbability, ARareClassKeepsItsEntropy) {
  for (const Real rare : {0, 1}) {
    check_binary({{rare, 1 - rare}, {0.5, 0.5}, {1e-9, 1}}, {.metrics = probability_metrics()});
  }
}

TEST_P(BinaryProbability, OneClass) {
  expect_binary({{0, 0}, {0.5, 0.5}},
                {{"normalized_entropy", not_a_number}, {"calibration_ratio", not_a_number}});
  expect_binary({{1, 1}, {0.5, 0.5}},
                {{"normalized_entropy", not_a_number}, {"calibration_ratio", 0.5}});
}

TEST_P(BinaryProbability, BinsAreClosedOnTheLeft) {
  // A row in the wrong bin changes the sum, because neighbouring bins err in opposite directions.
  for (const int bins : {1, 3, 10, 15, 49, 100}) {
    std::vector<Real> labels;
    std::vector<Real> scores;
    for (int bin = 0; bin < bins; ++bin) {
      const double low = static_cast<double>(bin) / bins;
      const double high = static_cast<double>(bin + 1) / bins;
      scores.insert(scores.end(), {low, bin + 1 == bins ? high : std::nextafter(high, 0.0)});
      labels.insert(labels.end(), 2, bin % 2);
    }
    for (const DType dtype : {DType::float32, DType::float64}) {
      check_binary({labels, {scores, dtype}}, {.metrics = Names{"ece@" + std::to_string(bins)}});
    }
  }
}

TEST_P(BinaryProbability, SeveralParametersInOneRequest) {
  check_binary(binary_sample({.rows = 700}),
               {.metrics = Names{"ece", "ece@7", "ece@200", "log_loss@0.2", "log_loss@0.05"}});
}

}  // namespace
}  // namespace cumetrics::testing
