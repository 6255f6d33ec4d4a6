#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>

#include "support/streams.hpp"

namespace cumetrics::testing {
namespace {

/// Where threads that stand for ranks leave their messages.
class PostOffice {
 public:
  explicit PostOffice(std::size_t ranks) : received(ranks), queues_(ranks * ranks) {}

  std::vector<Message> exchange(std::size_t rank, std::vector<Message> to_each) {
    const std::size_t ranks = received.size();
    std::unique_lock lock(mutex_);
    for (std::size_t to = 0; to < ranks; ++to) queues_[to * ranks + rank].push_back(to_each.at(to));
    posted_.notify_all();
    for (std::size_t from = 0; from < ranks; ++from) {
      std::vector<Message>& queue = queues_[rank * ranks + from];
      if (!posted_.wait_for(lock, std::chrono::seconds(60), [&] { return !queue.empty(); })) {
        throw std::logic_error("a rank was left waiting");
      }
      to_each[from] = queue.front();
      queue.erase(queue.begin());
      if (from != rank) received[rank] += to_each[from].bytes.size();
    }
    return to_each;
  }

  /// By rank: the bytes that came from the others.
  std::vector<std::size_t> received;

 private:
  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<std::vector<Message>> queues_;
};

class ThreadCommunicator final : public Communicator {
 public:
  ThreadCommunicator(PostOffice& office, std::size_t rank) : office_(office), rank_(rank) {}

  [[nodiscard]] int rank() const override { return static_cast<int>(rank_); }
  [[nodiscard]] int size() const override { return static_cast<int>(office_.received.size()); }
  std::vector<Message> all_gather(Message own) override {
    return all_to_all(std::vector(office_.received.size(), own));
  }
  std::vector<Message> all_to_all(std::vector<Message> to_each) override {
    return office_.exchange(rank_, std::move(to_each));
  }

 private:
  PostOffice& office_;
  std::size_t rank_;
};

struct Outcome {
  std::vector<std::future<Report>> reports;
  std::vector<std::size_t> received;
};

Outcome compute_together(std::vector<Accumulator>& ranks) {
  PostOffice office(ranks.size());
  Outcome outcome;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    outcome.reports.push_back(std::async(std::launch::async, [&, rank] {
      ThreadCommunicator communicator(office, rank);
      return ranks[rank].compute({.communicator = &communicator});
    }));
  }
  for (const auto& report : outcome.reports) report.wait();
  outcome.received = office.received;
  return outcome;
}

class Ranks : public StreamTest {
 protected:
  [[nodiscard]] std::vector<Accumulator> spread(const TaskOptions& options,
                                                const std::vector<Sample>& shards) const {
    std::vector<Accumulator> ranks;
    ranks.reserve(shards.size());
    for (const Sample& shard : shards) ranks.push_back(fed(options, split(shard, 2)));
    return ranks;
  }

  void expect_one_call(const Stream& stream, const std::vector<Sample>& shards) const {
    SCOPED_TRACE(stream.name + " on " + std::to_string(shards.size()) + " ranks");
    const Report expected = one_call(stream.sample, stream.options);
    std::vector<Accumulator> ranks = spread(stream.options, shards);
    for (auto& report : compute_together(ranks).reports) expect_same_report(report.get(), expected);
  }
};

INSTANTIATE_TEST_SUITE_P(, Ranks, ::testing::ValuesIn(stream_variants()),
                         ::testing::PrintToStringParamName());

TEST_P(Ranks, UnevenAndEmptyShardsGiveOneCall) {
  const std::vector<std::size_t> sizes = GetParam().backend == Backend::cuda
                                             ? std::vector<std::size_t>{3}
                                             : std::vector<std::size_t>{1, 2, 3, 5};
  std::uint64_t seed = 0;
  for (const Stream& stream : all_streams(scaled(5000, 400))) {
    for (const std::size_t size : sizes)
      expect_one_call(stream, split(stream.sample, size, ++seed));
  }
}

TEST_P(Ranks, TiesMaySpanRanks) {
  const Bootstrap poisson = {.replicates = 8, .resampling = Resampling::poisson};
  const BinaryOptions options = {.metrics = ranking_metrics(), .ci = poisson};
  for (const Scores scores : all_scores) {
    const Sample sample = binary_sample({scaled(9000, 600), scores});
    expect_one_call({name_of(scores), sample, options}, split(sample, 5, 1));
    expect_one_call({name_of(scores), sample, BinaryOptions{.ci = DeLong{}}}, split(sample, 3, 2));
  }
}

TEST_P(Ranks, MayOutnumberTheRows) {
  for (const Stream& stream : kept_streams(2)) expect_one_call(stream, split(stream.sample, 4));
}

TEST_P(Ranks, MayDifferInDtype) {
  Sample sample = binary_sample({.rows = 500, .dtype = DType::float16});
  std::vector<Sample> shards = split(sample, 2);
  shards[1].predictions = shards[1].predictions.as(DType::float64);
  expect_one_call({"folded and kept", sample, BinaryOptions{}}, shards);
  shards[0].predictions = shards[0].predictions.as(DType::float32);
  expect_one_call({"both kept", sample, BinaryOptions{}}, shards);
}

TEST_P(Ranks, NoneReceivesAllTheRows) {
  constexpr std::size_t rows = 40'000;
  for (const Scores scores : {Scores::smooth, Scores::ascending, Scores::all_equal}) {
    const Sample sample = binary_sample({rows, scores});
    std::vector<Sample> shards;
    for (std::size_t begin = 0; begin < rows; begin += rows / 4) {
      shards.push_back(rows_of(sample, begin, begin + rows / 4));
    }
    std::vector<Accumulator> ranks = spread(BinaryOptions{.metrics = {"roc_auc"}}, shards);
    Outcome outcome = compute_together(ranks);
    EXPECT_EQ(outcome.reports[0].get().rows, rows);
    // A row is 5 bytes. Gathering would bring three quarters of them, and an even share is one.
    EXPECT_LT(std::ranges::max(outcome.received), 5 * rows / 2) << name_of(scores);
  }
}

TEST_P(Ranks, ADisagreementReachesAll) {
  const Sample sample = binary_sample({100});
  const BinaryOptions options = {.metrics = {"roc_auc"}};
  std::vector<Accumulator> ranks = spread(options, {sample, sample, sample});
  const auto expect_refusal = [&](const Names& phrases) {
    for (auto& report : compute_together(ranks).reports) {
      expect_input_error([&] { report.get(); }, phrases);
    }
  };
  ranks[2] = fed(BinaryOptions{.metrics = {"eer"}}, {sample});
  expect_refusal({"rank 2", "metrics"});
  ranks[2] = fed(options, {binary_sample({100, Scores::smooth, Weights::smooth})});
  expect_refusal({"rank 2", "weights"});
  if (GetParam().device_inputs) {
    ranks[2] = fed(options, {sample, {{1, 0}, {0.5, not_a_number}}});
    expect_refusal({"batch 1", "NaN"});
  }
  ranks[2] = accumulator(options);
  for (auto& report : compute_together(ranks).reports) EXPECT_EQ(report.get().rows, 200);
}

TEST_P(Ranks, AFailureAtAnyReportOfProgressReachesAll) {
  const Sample sample = binary_sample({100});
  const BinaryOptions options = {.metrics = {"eer"}, .ci = Bootstrap{.replicates = 400}};
  std::vector<Accumulator> ranks = spread(options, {sample, sample, sample});
  int calls_left = -1;
  ContextOptions failing = context_options();
  failing.progress = [&](double) {
    if (calls_left-- == 0) throw std::runtime_error("the disk is on fire");
  };
  ranks[1] = tuned(Accumulator(options, failing));
  batch(sample).add_to(ranks[1]);
  for (int calls = 0;; ++calls) {
    calls_left = calls;
    Outcome outcome = compute_together(ranks);
    if (calls_left >= 0) {
      EXPECT_GT(calls, 1);
      EXPECT_EQ(outcome.reports[0].get().rows, 300);
      return;
    }
    for (auto& report : outcome.reports) {
      try {
        report.get();
        ADD_FAILURE() << "a rank missed the failure at call " << calls;
      } catch (const std::runtime_error& error) {
        EXPECT_TRUE(std::string_view(error.what()).ends_with("on fire")) << error.what();
      }
    }
  }
}

}  // namespace
}  // namespace cumetrics::testing
