#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "support/streams.hpp"

namespace cumetrics::testing {
namespace {

namespace fs = std::filesystem;

CUMETRICS_STREAM_SUITE(StreamingStoredCheckpoints);

/// What the file of that name was made from, in one batch and with the notes "version 1". These
/// files are never made again: they stand for those that users have.
struct Stored {
  Stream stream;
  Known known;
};

std::vector<Stored> stored_checkpoints() {
  const Column truth = Column{1, 0, 1, 0}.as(DType::int64);
  const Column scores = {0.75, 0.75, 0.375, 0.25};
  const Column classes = Column{0, 1, 2, 2}.as(DType::int32);
  const Column probabilities =
      matrix(3, {0.5, 0.25, 0.25, 0.25, 0.5, 0.25, 0, 0.25, 0.75, 0.5, 0.125, 0.375});
  const Sample labels = {matrix(2, {0, 1, 1, 1, 1, 0}),
                         matrix(2, {0.25, 0.75, 0.5, 0.25, 1, 0}).as(DType::bfloat16)};
  const Sample values = {{1, 2, 4}, {2, 5, 4}};
  const Bootstrap bootstrap = {.replicates = 5, .resampling = Resampling::poisson, .seed = 3};
  return {
      {{"binary_rows", {truth, scores.as(DType::float32)}, BinaryOptions{}}, {"roc_auc", 0.625}},
      {{"binary_every_array",
        {{5, 2, 5, 2, 9},
         {3, 3, 0, -1, 8},
         {1, 3, 1, 1, 1},
         {1, 2, 1, 2, 3},
         {1, 2, 1, 2, 3},
         {7, 7, 8, 8, 8}},
        BinaryOptions{.metrics = {"fp", "roc_auc"},
                      .curves = {"counts"},
                      .positive = 5,
                      .ignore = 9,
                      .threshold = 1,
                      .logits = true,
                      .missing = Missing::drop,
                      .ci = bootstrap}},
       {"fp", 3}},
      {{"binary_defaults", {truth, scores.as(DType::float16)}, BinaryOptions{}},
       {"roc_auc", 0.625}},
      {{"binary_terms",
        {truth, scores, {1, 3, 1, 1}},
        BinaryOptions{.metrics = joined({{"fp"}, probability_metrics()})}},
       {"fp", 3}},
      {{"multiclass_labels", {classes, {0, 1, 2, 0}}, MulticlassOptions{}}, {"accuracy", 0.75}},
      {{"multiclass_margins",
        {classes, {0, 1, 2, 0}},
        MulticlassOptions{.classes = {2, 1, 0}, .confusion_matrix = false}},
       {"accuracy", 0.75}},
      {{"multiclass_defaults", {classes, probabilities.as(DType::float16)}, MulticlassOptions{}},
       {"accuracy", 0.75}},
      {{"multilabel_defaults", labels, MultilabelOptions{}}, {"hamming_loss", 1.0L / 6}},
      {{"regression_defaults", values, RegressionOptions{}}, {"mae", 4.0L / 3}},
      {{"regression_sums", values,
        RegressionOptions{.metrics = {"mae", "r2", "pearson", "gamma_deviance"}, .sketch = true}},
       {"mae", 4.0L / 3}},
  };
}

TEST_P(StreamingStoredCheckpoints, Version1OpensAndTakesMoreRows) {
  for (const auto& [stream, known] : stored_checkpoints()) {
    SCOPED_TRACE(stream.name);
    const fs::path path = fs::path(CUMETRICS_STORED_CHECKPOINTS) / (stream.name + ".v1");
    Accumulator stored = tuned(Accumulator::load(path, context_options()));
    EXPECT_EQ(stored.notes, "version 1");
    const Report report = stored.compute();
    expect_close(report.at(known.metric).value, known.value, known.metric);
    expect_same_report(report, one_call(stream.sample, stream.options));

    batch(stream.sample).add_to(stored);
    Accumulator fresh = fed(stream.options, {stream.sample});
    fresh.merge(stored);
    expect_same_report(fresh.compute(),
                       fed(stream.options, std::vector(3, stream.sample)).compute());
  }
}

class CheckpointFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = ::testing::TempDir() + "cumetrics-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
    add_rows();
  }
  void TearDown() override { fs::remove_all(folder); }

  void add_rows() { Batch(binary_sample({20}), Batch::all_on_host).add_to(accumulator); }
  [[nodiscard]] std::ptrdiff_t files() const {
    return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
  }
  static void expect_refused(std::span<const std::byte> bytes, const std::string& phrase) {
    expect_input_error([&] { Accumulator::deserialize(bytes); }, {phrase});
  }

  fs::path folder;
  Accumulator accumulator{BinaryOptions{}};
};

TEST_F(CheckpointFiles, EveryTruncationIsRefused) {
  std::vector<std::byte> bytes = accumulator.serialize();
  expect_refused({}, "empty");
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    expect_refused(std::span(bytes).first(size), "truncated");
  }
  bytes.emplace_back();
  expect_refused(bytes, "after its end");
}

TEST_F(CheckpointFiles, EveryFlippedBitIsRefused) {
  const std::vector<std::byte> sound = accumulator.serialize();
  for (std::size_t bit = 0; bit < 8 * sound.size(); ++bit) {
    std::vector<std::byte> bytes = sound;
    const std::size_t at = bit / 8;
    bytes[at] ^= std::byte{1} << bit % 8;
    expect_refused(bytes, at < 12   ? "not a cumetrics checkpoint"
                          : at < 16 ? "version"
                          : at < 24 ? "the checkpoint is"
                                    : "checksum");
  }
}

TEST_F(CheckpointFiles, ANewerVersionAsksForAnUpgrade) {
  std::vector<std::byte> bytes = accumulator.serialize();
  bytes[12] = std::byte{2};
  expect_input_error([&] { Accumulator::deserialize(bytes); }, {"version 2", "upgrade"});
}

TEST_F(CheckpointFiles, OtherFilesAreRefusedByName) {
  std::ofstream(folder / "scores.csv") << "label,score\n1,0.5\n";
  expect_input_error([&] { Accumulator::load(folder / "scores.csv"); },
                     {"scores.csv", "not a cumetrics checkpoint"});
  EXPECT_THROW(Accumulator::load(folder / "absent"), std::system_error);
  EXPECT_THROW(Accumulator::load(folder), std::system_error);
}

TEST_F(CheckpointFiles, SavingKeepsLinksAndPermissions) {
  accumulator.save(folder / "state");
  fs::permissions(folder / "state", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("state", folder / "latest");
  add_rows();
  accumulator.save(folder / "latest");
  EXPECT_EQ(Accumulator::load(folder / "state").rows(), 40);
  EXPECT_TRUE(fs::is_symlink(folder / "latest"));
  EXPECT_EQ(fs::status(folder / "state").permissions() & fs::perms::others_read, fs::perms::none);
  EXPECT_EQ(files(), 2);
}

TEST_F(CheckpointFiles, AFailedSaveLeavesTheOldFile) {
  accumulator.save(folder / "state");
  add_rows();
  EXPECT_THROW(accumulator.save(folder / "absent" / "state"), std::system_error);

  // A limit on the size of files stands in for a full disk.
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight = {100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(accumulator.save(folder / "state"), std::system_error);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(Accumulator::load(folder / "state").rows(), 20);
  EXPECT_EQ(files(), 1);
}

}  // namespace
}  // namespace cumetrics::testing
