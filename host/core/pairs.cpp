#include "host/core/pairs.hpp"

#include <algorithm>
#include <cmath>

#include "host/core/keys.hpp"

namespace cumetrics::core {

Pairs::Pairs(const Table& table, const CountedClasses& classes, std::span<const Request> requests)
    : table_(table), classes_(classes) {
  std::ranges::copy_if(requests, std::back_inserter(requests_),
                       [](auto& r) { return r.in(Family::pairs); });
  plan_ = Plan(requests_, [](const Request&) { return true; });
  for (std::size_t slice = 0; slice < table.slices(); ++slice) {
    const auto rows = rows_by_class(slice);
    for (std::size_t own = 0; own < rows.size(); ++own) {
      if (table.resampled) table.engine->report_progress(0);
      fans_.push_back(fan_of(own, rows));
    }
  }
}

std::vector<std::vector<std::uint64_t>> Pairs::rows_by_class(std::size_t slice) const {
  kernels::Executor& executor = *table_.executor;
  const std::int64_t start = table_.starts[slice];
  const ArrayView truth = classes_.truth.view.range(start, table_.starts[slice + 1]);
  const kernels::Partition partition = executor.partition(truth, true);
  const std::vector<Number> numbers = keys_of(executor, truth, partition);
  const kernels::Column order =
      executor.to_host({partition.order.get(), partition.starts.back(), truth.device});
  const auto* positions = static_cast<const std::uint64_t*>(order.view.data);

  std::vector<std::vector<std::uint64_t>> rows(classes_.indices.size());
  for (std::size_t key = 0; key < numbers.size(); ++key) {
    const auto found =
        std::lower_bound(classes_.indices.begin(), classes_.indices.end(), numbers[key]);
    if (found == classes_.indices.end() || *found != numbers[key]) continue;
    std::transform(positions + partition.starts[key], positions + partition.starts[key + 1],
                   std::back_inserter(rows[found - classes_.indices.begin()]),
                   [=](std::uint64_t position) { return position + start; });
  }
  return rows;
}

Pairs::Fan Pairs::fan_of(std::size_t own,
                         const std::vector<std::vector<std::uint64_t>>& rows) const {
  kernels::Executor& executor = *table_.executor;
  std::vector<std::uint64_t> positions;
  Table pairs = table_.over(table_.rows, {0});
  for (std::size_t other = 0; other < rows.size(); ++other) {
    if (other == own) continue;
    for (const std::size_t one : {own, other})
      positions.insert(positions.end(), rows[one].begin(), rows[one].end());
    pairs.starts.push_back(std::ssize(positions));
  }
  Fan fan{{}, place_vector(executor, std::move(positions)), {}};

  const auto gathered = [&](const ArrayView& view) {
    if (view.data == nullptr) return kernels::Column{view};
    return executor.gather(view, static_cast<const std::uint64_t*>(fan.positions.view.data),
                           pairs.starts.back());
  };
  const std::int32_t column = classes_.indices[own];
  const kernels::Column truth = gathered(classes_.truth.view);
  const kernels::Column scores = gathered(table_.rows.prediction.column(column));
  const kernels::Column weights = gathered(table_.rows.weights);
  const kernels::Column incomplete = gathered(table_.rows.incomplete);
  const kernels::Encoding labels = kernels::encoding_of(truth.view.dtype);
  Parts::Batch batch;
  batch.add_slices(pairs, {truth.view, scores.view, weights.view, incomplete.view, true},
                   {labels, kernels::encoding_of(scores.view.dtype), key_of(column, labels)});
  fan.parts = Parts(pairs, "pairs", std::move(batch), {.measures = plan_.measures});
  for (std::size_t pair = 0; pair < pairs.slices(); ++pair) {
    fan.values.push_back(auc(fan.parts.sample(pair, nullptr, false)[0]));
  }
  if (!table_.resampled) return {std::move(fan.values), {}, {}};
  return fan;
}

std::pair<Value, double> Pairs::auc(const Evidence& evidence) const {
  Value value = plan_.evaluate(requests_[0], evidence);
  if (value.reason != nullptr) value.reason = "a class has no rows";
  return {value, (evidence.all.tp + evidence.all.fp) * evidence.unit};
}

void Pairs::set_units(const std::uint64_t* units) {
  for (Fan& fan : fans_) {
    const kernels::Column own = table_.executor->gather(
        {units, table_.rows.count(), table_.rows.truth.device},
        static_cast<const std::uint64_t*>(fan.positions.view.data), fan.positions.view.rows);
    fan.parts.set_units(static_cast<const std::uint64_t*>(own.view.data));
  }
}

void Pairs::evaluate(std::size_t slice, const kernels::Draws* draws, Results& results) const {
  const std::size_t classes = classes_.indices.size();
  for (std::size_t a = 0; a < classes; ++a) {
    for (std::size_t b = a + 1; b < classes; ++b) {
      const std::array fans = {&fans_[slice * classes + a], &fans_[slice * classes + b]};
      const std::array places = {b - 1, a};
      std::array<Samples, 2> samples;
      for (int side = 0; draws != nullptr && side < 2; ++side) {
        samples[side] = fans[side]->parts.sample(places[side], draws, false);
      }
      for (std::int64_t replicate = 0; replicate < results.count(); ++replicate) {
        const auto of = [&](int side) {
          return draws != nullptr ? auc(samples[side][replicate])
                                  : fans[side]->values[places[side]];
        };
        auto [value, weight] = of(0);
        value.value = (value.value + of(1).first.value) / 2;
        for (const Request& request : requests_) {
          results.at(replicate, request.slot)
              .add(value, request.definition->name.ends_with("weighted") ? weight : 1);
        }
      }
    }
  }
}

}  // namespace cumetrics::core
