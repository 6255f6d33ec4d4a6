// What only the emulated device can show: when the host waits, and what the device holds.

#include <cuda_runtime_api.h>

#include "emulator/control.hpp"
#include "host/core/engine.hpp"
#include "support/streams.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_STREAM_SUITE(StreamingQueue, "cuda_device_shrunken");

using CudaStream = std::shared_ptr<CUstream_st>;

CudaStream non_blocking_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return {stream, cudaStreamDestroy};
}

/// Queues a copy over the elements of `to`.
void overwrite(const Array& to, const Array& from, const CudaStream& stream) {
  const ArrayView& view = to.view();
  cudaMemcpyAsync(const_cast<void*>(view.data), from.view().data, view.rows * view.stride,
                  cudaMemcpyDeviceToDevice, stream.get());
}

class DeviceCapacity {
 public:
  explicit DeviceCapacity(std::size_t bytes) { emulator::set_device_capacity(bytes); }
  DeviceCapacity(const DeviceCapacity&) = delete;
  DeviceCapacity& operator=(const DeviceCapacity&) = delete;
  ~DeviceCapacity() { emulator::set_device_capacity(emulator::default_device_capacity); }
};

TEST_P(StreamingQueue, UpdateNeverWaits) {
  for (const auto& [name, sample, options] : all_streams(200)) {
    SCOPED_TRACE(name);
    const Batch rows = batch(sample);
    Accumulator all = accumulator(options);
    emulator::reset_counters();
    for (int i = 0; i < 4; ++i) rows.add_to(all);
    all.reset();
    rows.add_to(all);
    const emulator::Counters cost = emulator::counters();
    EXPECT_EQ(cost.synchronisations, 0);
    EXPECT_EQ(cost.bytes_to_host, 0);
    // A copy from pageable memory may wait too.
    EXPECT_EQ(cost.bytes_to_device, 0);
    EXPECT_EQ(cost.frees, 0);
  }
}

TEST_P(StreamingQueue, ABatchIsOneLaunch) {
  const Batch rows = batch(binary_sample({100, Scores::smooth, Weights::smooth}));
  Accumulator all(BinaryOptions{}, context_options());
  // The fourth batch fits in the room that the third made.
  for (int i = 0; i < 3; ++i) rows.add_to(all);
  emulator::reset_counters();
  rows.add_to(all);
  EXPECT_EQ(emulator::counters().launches, 1);
  EXPECT_EQ(emulator::counters().bytes_to_device, 0);
}

TEST_P(StreamingQueue, ASecondEpochAllocatesNothing) {
  std::vector<Stream> streams = folded_streams(200);
  streams.push_back(kept_streams(200).front());
  streams.push_back(kept_streams(200).back());
  for (const auto& [name, sample, options] : streams) {
    const Batch rows = batch(sample);
    Accumulator all = accumulator(options);
    const auto epoch = [&] {
      emulator::reset_counters();
      all.reset();
      for (int i = 0; i < 4; ++i) rows.add_to(all);
      all.compute();
      return emulator::counters();
    };
    const emulator::Counters first = epoch();
    const emulator::Counters second = epoch();
    EXPECT_EQ(second.device_allocations, 0) << name;
    EXPECT_LE(second.peak_device_bytes, first.peak_device_bytes) << name;
  }
}

TEST_P(StreamingQueue, FollowsEachProducersStream) {
  for (const auto& [name, sample, options] : {folded_streams(900)[0], kept_streams(900)[0]}) {
    SCOPED_TRACE(name);
    const std::array producers = {non_blocking_stream(), non_blocking_stream()};
    // Each producer has one buffer, which it fills only when the stream gets that far.
    const Column stale = runs({{150, not_a_number}}).as(sample.predictions.dtype);
    const std::array buffers = {place(stale), place(stale)};
    std::vector<Array> scores;
    for (std::size_t begin = 0; begin < 900; begin += 150) {
      scores.push_back(place(rows_of(sample, begin, begin + 150).predictions));
    }
    const Array truth = place(sample.truth);
    cudaDeviceSynchronize();

    Accumulator all = accumulator(options);
    emulator::reset_counters();
    for (std::int64_t i = 0; i < std::ssize(scores); ++i) {
      overwrite(buffers[i % 2], scores[i], producers[i % 2]);
      all.use_stream(producers[i % 2].get());
      all.update(truth.view().range(150 * i, 150 * (i + 1)), buffers[i % 2].view());
    }
    EXPECT_EQ(emulator::counters().synchronisations, 0);
    expect_same_report(all.compute(), one_call(sample, options));
  }
}

TEST_P(StreamingQueue, MergeIsDoneWithTheOthersRowsWhenItReturns) {
  const auto [name, sample, options] = kept_streams(100)[0];
  const std::array streams = {non_blocking_stream(), non_blocking_stream()};
  const Batch rows = batch(sample);
  const Batch other_rows = batch(binary_sample({.rows = 100, .seed = 1}));
  cudaDeviceSynchronize();
  Accumulator all(options, {.threads = 1, .stream = streams[0].get()});
  Accumulator other(options, {.threads = 1, .stream = streams[1].get()});
  rows.add_to(other);
  all.merge(other);
  other.reset();
  other_rows.add_to(other);
  cudaStreamSynchronize(streams[1].get());
  expect_same_report(all.compute(), one_call(sample, options));
}

TEST_P(StreamingQueue, KeepsAnOwnerUntilItsBatchIsRead) {
  const Sample sample = binary_sample({50});
  const Array truth = place(sample.truth);
  const Array scores = place(sample.predictions);
  std::optional<Accumulator> all = accumulator(BinaryOptions{});
  const auto lend = [&] {
    const auto owner = std::make_shared<int>();
    all->update(truth.view(), scores.view(), {.owner = owner});
    return std::weak_ptr(owner);
  };
  const auto first = lend();
  const auto second = lend();
  all->reset();
  EXPECT_FALSE(first.expired() || second.expired());
  cudaDeviceSynchronize();
  const auto third = lend();
  EXPECT_TRUE(first.expired() && second.expired());
  EXPECT_FALSE(third.expired());
  all->compute();
  EXPECT_TRUE(third.expired());

  std::size_t waits_at_release = 0;
  all->update(truth.view(), scores.view(), {.owner = {&waits_at_release, [](std::size_t* waits) {
                                                        *waits =
                                                            emulator::counters().synchronisations;
                                                      }}});
  emulator::reset_counters();
  all.reset();
  EXPECT_EQ(waits_at_release, 1);
}

TEST_P(StreamingQueue, HostRowsLargerThanTheDeviceGoInPieces) {
  constexpr std::size_t rows = 12'000;
  for (const auto& [name, sample, options] :
       {Stream{"binary", binary_sample({rows, Scores::heavy_ties, Weights::tenths}),
               BinaryOptions{.metrics = {"roc_auc", "eer", "f1"}, .curves = {"roc"}}},
        Stream{"multiclass", multiclass_sample({rows, 8}),
               MulticlassOptions{.metrics = {"accuracy", "log_loss"}}},
        Stream{"regression", regression_sample({rows}),
               RegressionOptions{.metrics = {"r2", "median_ae"}}}}) {
    SCOPED_TRACE(name);
    const Report expected = one_call(sample, options);
    const Batch on_host(sample, Batch::all_on_host);
    const DeviceCapacity capacity(12 * rows);
    {
      Context small(context_options());
      small.engine().tuning = shrunken_tuning;
      const Report report = on_host.evaluate(small, options);
      EXPECT_EQ(report.backend, Backend::cuda);
      expect_same_report(report, expected);
    }
    Accumulator all = accumulator(options);
    for (std::size_t begin = 0; begin < rows; begin += 500) {
      Batch(rows_of(sample, begin, begin + 500), Batch::all_on_host).add_to(all);
    }
    expect_same_report(all.compute(), expected);
  }
}

TEST_P(StreamingQueue, PiecesNumberBadRowsAsOneCallDoes) {
  Sample sample = binary_sample({4000});
  const DeviceCapacity capacity(16'000);
  Context small(context_options());
  EXPECT_THROW(
      static_cast<void>(
          Batch(sample, Batch::all_on_host).evaluate(small, BinaryOptions{.ci = DeLong{}})),
      BackendError);
  sample.predictions.values[3000] = sample.predictions.values[3999] = not_a_number;
  expect_input_error(
      [&] {
        static_cast<void>(Batch(sample, Batch::all_on_host).evaluate(small, BinaryOptions{}));
      },
      {"2 NaN", "row 3000"});
}

}  // namespace
}  // namespace cumetrics::testing
