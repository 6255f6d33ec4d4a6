#include "host/core/ranks/routes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "host/core/keys.hpp"

namespace cumetrics::core {
namespace {

/// Samples for each range, from each rank.
constexpr std::int64_t oversampling = 32;

/// Where a row sorts. Equal scores order as in one sort, negatives first, and then by the rank that
/// they come from, so that a common score can spread over several ranges.
struct Place {
  std::uint64_t key;
  std::uint64_t tie;

  auto operator<=>(const Place&) const = default;
};

struct Sample {
  Place place;
  /// The rows that it stands for.
  double rows;
};

/// One segment's used rows.
class Source {
 public:
  Source(kernels::Executor& executor, const kernels::BinarySegment& segment, int rank,
         bool whole_ties)
      : segment_(segment),
        classes_(executor.classes(segment.rows, segment.rule)),
        rank_(rank),
        whole_ties_(whole_ties) {}

  [[nodiscard]] std::int64_t rows() const { return segment_.rows.count(); }
  /// A `RowClass`.
  [[nodiscard]] std::int8_t label(std::int64_t row) const {
    return static_cast<const std::int8_t*>(classes_.view.data)[row];
  }
  [[nodiscard]] Place place(std::int64_t row) const {
    return {kernels::sort_key(bits_at(segment_.rows.prediction, row), segment_.rule.scores),
            whole_ties_ ? 0 : static_cast<std::uint64_t>(label(row)) << 32 | rank_};
  }

  [[nodiscard]] std::vector<Sample> sample(int ranks) const {
    const std::int64_t spacing = std::max<std::int64_t>(rows() / (oversampling * ranks), 8) | 1;
    std::vector<Sample> samples;
    for (std::int64_t row = 0; row < rows(); row += spacing) {
      if (label(row) != unused_row) samples.push_back({place(row), static_cast<double>(spacing)});
    }
    return samples;
  }

  /// Calls `body(row, rank that it goes to)`.
  template <class Body>
  void for_each_row(std::span<const Place> splitters, Body body) const {
    for (std::int64_t row = 0; row < rows(); ++row) {
      if (label(row) == unused_row) continue;
      const Place own = place(row);
      std::size_t rank = 0;
      // Comparisons of shuffled rows cannot be predicted, so this search has no branch on them.
      for (std::size_t count = splitters.size(); count > 1; count -= count / 2) {
        const Place& other = splitters[rank + count / 2];
        const bool reached =
            (other.key < own.key) | ((other.key == own.key) & (other.tie <= own.tie));
        rank += reached ? count / 2 : 0;
      }
      body(row, rank);
    }
  }

 private:
  const kernels::BinarySegment& segment_;
  kernels::Column classes_;
  std::uint64_t rank_;
  bool whole_ties_;
};

/// The first place of each rank's range.
std::vector<Place> splitters_of(std::vector<Sample> samples, int ranks) {
  std::ranges::sort(samples, {}, &Sample::place);
  double all = 0;
  for (const Sample& sample : samples) all += sample.rows;
  std::vector<Place> splitters = {{0, 0}};
  double before = 0;
  for (const Sample& sample : samples) {
    while (before * ranks >= all * static_cast<double>(splitters.size())) {
      splitters.push_back(sample.place);
    }
    before += sample.rows;
  }
  return splitters;
}

/// A record is a row's score, its label and any weight.
std::int64_t record_bytes(const kernels::Rows& rows) {
  return size_of(rows.prediction.dtype) + 1 + (rows.weighted() ? 8 : 0);
}

}  // namespace

Routes::Routes(Ranks& ranks, kernels::Executor& executor,
               std::span<const kernels::BinarySegment> segments, bool whole_ties, bool remember)
    : ranks_(ranks), sent_(ranks.size) {
  std::vector<Source> sources;
  std::vector<std::vector<Sample>> samples;
  for (const kernels::BinarySegment& segment : segments) {
    samples.push_back(
        sources.emplace_back(executor, segment, ranks.rank, whole_ties).sample(ranks.size));
    input_rows_.push_back(segment.rows.count());
  }
  const auto gathered = ranks.gather(samples);

  std::vector<std::vector<Place>> splitters;
  std::vector<std::vector<std::int64_t>> counts(ranks.size,
                                                std::vector<std::int64_t>(segments.size()));
  for (std::size_t s = 0; s < segments.size(); ++s) {
    std::vector<Sample> all;
    for (const auto& own : gathered) all.insert(all.end(), own[s].begin(), own[s].end());
    sources[s].for_each_row(splitters.emplace_back(splitters_of(std::move(all), ranks.size)),
                            [&](std::int64_t, std::size_t rank) { ++counts[rank][s]; });
  }

  const std::int64_t record = record_bytes(segments[0].rows);
  std::vector<Bytes> messages;
  std::vector<std::byte*> next;
  for (int rank = 0; rank < ranks.size; ++rank) {
    Bytes& message = messages.emplace_back(to_bytes(counts[rank]));
    const std::size_t header = message.size();
    message.resize(header + record * std::reduce(counts[rank].begin(), counts[rank].end()));
    next.push_back(message.data() + header);
    sent_[rank].resize(remember ? segments.size() : 0);
  }
  for (std::size_t s = 0; s < segments.size(); ++s) {
    const kernels::Rows& rows = segments[s].rows;
    kernels::with_element_of(rows.prediction.dtype, [&](auto score) {
      sources[s].for_each_row(splitters[s], [&](std::int64_t row, std::size_t rank) {
        std::byte* out = std::exchange(next[rank], next[rank] + record);
        std::memcpy(out, rows.prediction.range(row, row + 1).data, sizeof score);
        out[sizeof score] = static_cast<std::byte>(sources[s].label(row));
        if (rows.weighted()) {
          const double weight = double_at(rows.weights, row);
          std::memcpy(out + sizeof score + 1, &weight, sizeof weight);
        }
        if (remember) sent_[rank][s].push_back(row);
      });
    });
  }
  sources.clear();
  executor.trim(0);
  unpack(ranks.exchange(std::move(messages)), segments[0]);
}

void Routes::unpack(std::span<const Message> messages, const kernels::BinarySegment& like) {
  std::vector<Parser> parsers;
  for (const Message& message : messages) {
    received_.push_back(parsers.emplace_back(message.bytes).next<std::vector<std::int64_t>>());
  }
  for (std::size_t s = 0; s < input_rows_.size(); ++s) {
    starts.push_back(starts.back());
    for (const auto& counts : received_) starts.back() += counts.at(s);
  }

  // One spare element gives an empty array an address.
  const DType dtype = like.rows.prediction.dtype;
  const std::int64_t record = record_bytes(like.rows);
  scores_.resize((starts.back() + 1) * size_of(dtype));
  labels_.resize(starts.back() + 1);
  weights_.resize(like.rows.weighted() ? labels_.size() : 0);
  const kernels::Encoding labels = kernels::encoding_of(DType::uint8);
  const kernels::Rows all{labels_, {scores_.data(), dtype, starts.back()}, weights_};
  for (std::size_t s = 0; s < input_rows_.size(); ++s) {
    std::int64_t row = starts[s];
    for (std::size_t rank = 0; rank < parsers.size(); ++rank) {
      const std::span<const std::byte> records = parsers[rank].take(received_[rank][s], record);
      kernels::with_element_of(dtype, [&](auto score) {
        for (std::size_t at = 0; at < records.size(); at += record, ++row) {
          std::memcpy(&scores_[row * sizeof score], &records[at], sizeof score);
          labels_[row] = static_cast<std::uint8_t>(records[at + sizeof score]);
          if (all.weighted()) std::memcpy(&weights_[row], &records[at + sizeof score + 1], 8);
        }
      });
    }
    arrived.push_back(
        {all.range(starts[s], starts[s + 1]), {labels, like.rule.scores, key_of(1, labels)}});
  }
}

void Routes::release() {
  arrived.clear();
  scores_ = Bytes();
  labels_ = std::vector<std::uint8_t>();
  weights_ = std::vector<double>();
}

std::vector<std::uint64_t> Routes::send(std::span<const std::uint64_t* const> by_segment) {
  std::vector<Bytes> messages;
  for (const auto& to_rank : sent_) {
    Writer writer;
    for (std::size_t s = 0; s < to_rank.size(); ++s) {
      for (const std::int64_t row : to_rank[s]) writer(by_segment[s][row]);
    }
    messages.push_back(std::move(writer.bytes));
  }
  const std::vector<Message> answers = ranks_.exchange(std::move(messages));
  std::vector<Parser> parsers;
  parsers.reserve(answers.size());
  for (const Message& message : answers) parsers.emplace_back(message.bytes);
  std::vector<std::uint64_t> values;
  values.reserve(starts.back());
  for (std::size_t s = 0; s < by_segment.size(); ++s) {
    for (std::size_t rank = 0; rank < parsers.size(); ++rank) {
      for (std::int64_t i = 0; i < received_[rank][s]; ++i) {
        values.push_back(parsers[rank].next<std::uint64_t>());
      }
    }
  }
  return values;
}

std::vector<std::vector<double>> Routes::send_back(std::span<const double* const> by_segment) {
  std::vector<const double*> next(by_segment.begin(), by_segment.end());
  std::vector<Bytes> messages;
  for (const auto& from_rank : received_) {
    Writer writer;
    for (std::size_t s = 0; s < next.size(); ++s) {
      writer.raw(std::exchange(next[s], next[s] + from_rank[s]), from_rank[s] * sizeof(double));
    }
    messages.push_back(std::move(writer.bytes));
  }
  const std::vector<Message> answers = ranks_.exchange(std::move(messages));
  std::vector<std::vector<double>> values;
  values.reserve(input_rows_.size());
  for (const std::int64_t rows : input_rows_) values.emplace_back(rows, undefined);
  for (std::size_t rank = 0; rank < answers.size(); ++rank) {
    Parser parser(answers[rank].bytes);
    for (std::size_t s = 0; s < values.size(); ++s) {
      for (const std::int64_t row : sent_[rank][s]) parser(values[s][row]);
    }
  }
  return values;
}

}  // namespace cumetrics::core
