// Seeded mutation of what the library parses. CUMETRICS_FUZZ_ROUNDS asks for a longer run.

#include <bit>
#include <cstdlib>
#include <cstring>

#include "support/streams.hpp"
#include "survival/heap.hpp"

namespace cumetrics::testing {
namespace {

class Fuzz : public ::testing::Test {
 protected:
  void SetUp() override { heap::set_limit(64 << 20); }
  void TearDown() override {
    heap::set_limit(~std::size_t{0});
    EXPECT_FALSE(heap::clear_failure()) << "something asked for a huge allocation";
  }

  static std::size_t rounds(std::size_t usual) {
    const char* wanted = std::getenv("CUMETRICS_FUZZ_ROUNDS");
    return wanted != nullptr ? std::stoull(wanted) : usual;
  }

  std::size_t below(std::size_t count) { return static_cast<std::size_t>(random_.below(count)); }

  template <class Choices>
  const auto& one_of(const Choices& choices) {
    return choices[below(std::size(choices))];
  }

  /// Makes a few edits, each with one of `tokens`, a piece of `text` or a byte.
  void mutate(std::string& text, const Names& tokens) {
    for (std::size_t edits = 1 + below(3) / 2 + below(8) / 7; edits > 0; --edits) {
      const std::size_t at = below(text.size() + 1);
      const std::string piece = below(2) == 0   ? one_of(tokens)
                                : below(3) == 0 ? text.substr(below(text.size() + 1), below(25))
                                                : std::string(1, static_cast<char>(below(256)));
      const std::size_t kind = below(8);
      text.replace(at, kind == 0 ? 0 : piece.size(), kind == 1 ? "" : piece);
    }
  }

  /// Whether the call returns; it may throw only `InputError`.
  static bool accepts(const std::function<void()>& call) {
    try {
      call();
      return true;
    } catch (const InputError& error) {
      EXPECT_STRNE(error.what(), "");
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    return false;
  }

 private:
  Random random_{1};
};

TEST_F(Fuzz, MetricNames) {
  const Names tokens = {"@", "_macro", "_micro", "_weighted", "_samples", "[", "]", "-",
                        ".", "e9",     "e-320",  "nan",       "inf",      "0", "1", "99999"};
  const Names numbers = {"0",          "-0",     "1",      "-1",     "0.5",
                         "1e308",      "-1e308", "5e-324", "1e-300", "2147483648",
                         "4294967297", "1e19",   "1e5",    "inf",    "nan"};
  const std::vector<std::pair<Stream, Names>> tasks = {
      {{"", binary_sample({6}), BinaryOptions{}}, joined({binary_metrics(), skill_metrics()})},
      {{"", multiclass_sample({6, 3}), MulticlassOptions{}}, multiclass_metrics()},
      {{"", multilabel_sample({6, 2}), MultilabelOptions{}}, multilabel_metrics()},
      {{"", regression_sample({.rows = 6, .outputs = 2}), RegressionOptions{}},
       joined({regression_metrics(), deviance_metrics(), gain_metrics()})}};
  std::size_t accepted = 0;
  for (std::size_t round = 0; round < rounds(2000) && !HasFailure(); ++round) {
    const auto& task = one_of(tasks);
    std::string name = one_of(task.second);
    if (round % 2 == 0) {
      name = name.substr(0, name.find('@')) + "@" + one_of(numbers);
    } else {
      mutate(name, tokens);
    }
    SCOPED_TRACE(::testing::PrintToString(name));
    TaskOptions options = task.first.options;
    std::visit([&](auto& own) { own.metrics = Names{name}; }, options);
    EXPECT_EQ(same_metric(name, "roc_auc"), same_metric("roc_auc", name));
    accepted +=
        accepts([&] { EXPECT_FALSE(one_call(task.first.sample, options).metrics.empty()); });
  }
  EXPECT_GT(accepted, 20);
}

constexpr std::size_t header_bytes = 24;
constexpr std::size_t word_bytes = 8;

template <class T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A checkpoint with that body, written from docs/checkpoints.md.
std::string sealed(const std::string& body) {
  const std::string start = std::string("\x89") + "cumetrics\r\n" + bytes_of(std::uint32_t{1}) +
                            bytes_of(header_bytes + body.size() + word_bytes) + body;
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < start.size(); at += word_bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, &start[at], std::min(word_bytes, start.size() - at));
    sum = std::rotl((sum ^ word) * 0x9E3779B97F4A7C15, 29);
  }
  return start + bytes_of(sum);
}

/// A million replicates are a fair request.
bool is_slow(const TaskOptions& options) {
  return std::visit(
      [](const auto& own) {
        const auto* bootstrap = std::get_if<Bootstrap>(&own.ci);
        return bootstrap != nullptr && bootstrap->replicates > 100;
      },
      options);
}

TEST_F(Fuzz, Checkpoints) {
  Names tokens;
  for (const std::int64_t number : {0L, 1L, 2L, 3L, -1L, 5000L, 9'000'000L, 1L << 31, 1L << 59}) {
    tokens.push_back(bytes_of(number));
  }
  for (const Real number : {not_a_number, infinity, -1.0L, 0.5L, 1e300L, 1e-310L}) {
    tokens.push_back(bytes_of(static_cast<double>(number)));
  }
  for (char small = 0; small < 14; ++small) tokens.emplace_back(1, small);

  const ContextOptions context = {Backend::cpu, 1};
  std::vector<Stream> streams = all_streams(6);
  streams.push_back(
      {"sampled", regression_sample({6}), RegressionOptions{.metrics = {"mse"}, .sketch = true}});
  streams.push_back(
      {"short", multiclass_sample({.rows = 6, .dtype = DType::float16}), MulticlassOptions{}});
  Names bodies;
  for (const Stream& stream : streams) {
    Accumulator sound(stream.options, context);
    Batch(stream.sample, Batch::all_on_host).add_to(sound);
    const std::vector<std::byte> bytes = sound.serialize();
    bodies.emplace_back(reinterpret_cast<const char*>(&bytes[header_bytes]),
                        bytes.size() - header_bytes - word_bytes);
  }
  const auto open = [&](const std::string& body) {
    const std::string bytes = sealed(body);
    return Accumulator::deserialize(std::as_bytes(std::span(bytes)), context);
  };

  std::size_t computed = 0;
  for (std::size_t round = 0; round < rounds(6000) && !HasFailure(); ++round) {
    const std::size_t which = below(streams.size());
    SCOPED_TRACE(streams[which].name + " in round " + std::to_string(round));
    std::string body = bodies[which];
    mutate(body, tokens);
    std::optional<Accumulator> odd;
    if (!accepts([&] { odd = open(body); }) || is_slow(odd->options())) continue;
    computed += accepts([&] { odd->compute(); });
    Accumulator sound = open(bodies[which]);
    accepts([&] { sound.merge(*odd); });
    accepts([&] { sound.compute(); });
    accepts([&] { Batch(streams[which].sample, Batch::all_on_host).add_to(*odd); });
    accepts([&] { odd->merge(*odd); });
    accepts([&] { odd->compute(); });
  }
  EXPECT_GT(computed, 500);
}

}  // namespace
}  // namespace cumetrics::testing
