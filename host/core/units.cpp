#include "host/core/units.hpp"

#include <cumetrics/error.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/core/keys.hpp"
#include "host/core/ranks/ranks.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

/// From here a Poisson resample's size varies by under 0.4%, and it needs no table of counts.
constexpr std::int64_t poisson_from_units = 100'000;

/// A cluster keeps its Poisson draws whatever the dtype of the ids.
std::uint64_t id_of(Number id) {
  if (id == std::floor(id) && id >= -0x1p63 && id < 0x1p63) return static_cast<std::int64_t>(id);
  return std::bit_cast<std::uint64_t>(static_cast<double>(id));
}

/// The units before they are numbered for the draws.
struct Census {
  /// Each used row's index into the other two.
  std::vector<std::uint64_t> of_rows;
  std::vector<std::int32_t> classes;
  /// Empty where the units are rows.
  std::vector<std::uint64_t> ids;
  /// The ids' sort keys, which fall.
  std::vector<std::uint64_t> keys = {};
};

Census census_of_rows(std::span<const std::int32_t> classes) {
  Census census;
  census.of_rows.reserve(classes.size());
  for (const std::int32_t row_class : classes) {
    census.of_rows.push_back(census.classes.size());
    if (row_class != unused_row) census.classes.push_back(row_class);
  }
  return census;
}

[[noreturn]] void refuse_mixed(const std::string& where) {
  throw InputError("cluster has an id with rows of different classes" + where +
                   ", so the bootstrap cannot be stratified");
}

/// By ascending id, so that the order of the rows does not matter.
Census census_of_clusters(const Inputs& inputs, std::span<const std::int32_t> classes,
                          bool stratified) {
  kernels::Executor& executor = inputs.executor();
  ArrayView ids = inputs.cluster();
  if (ids.dtype == DType::uint64) ids.dtype = DType::int64;
  const auto ranked = executor.rank(ids, inputs.table(0).rows.drop_nan, {.keep_units = true});
  refuse_faults(ranked.faults, "cluster", "cluster");

  kernels::SortedRows<std::uint64_t> sorted = ranked.ranking.sorted;
  const auto items = executor.to_host({sorted.items, sorted.count, ids.device});
  const auto units = executor.to_host({ranked.ranking.units.get(), sorted.count, ids.device});
  sorted.items = static_cast<const std::uint64_t*>(items.view.data);
  const auto* positions = static_cast<const std::uint64_t*>(units.view.data);

  Census census{std::vector<std::uint64_t>(classes.size()), {}, {}};
  std::uint64_t key = 0;
  for (std::int64_t i = sorted.count - 1; i >= 0; --i) {
    const std::int32_t row_class = classes[positions[i]];
    if (row_class == unused_row) continue;
    if (census.ids.empty() || sorted.key(i) != key) {
      key = sorted.key(i);
      census.ids.push_back(id_of(number_of_key(key, sorted.encoding)));
      census.keys.push_back(key);
      census.classes.push_back(row_class);
    }
    if (stratified && row_class != census.classes.back()) {
      refuse_mixed(", one of them row " + std::to_string(positions[i]));
    }
    census.of_rows[positions[i]] = census.ids.size() - 1;
  }
  return census;
}

/// Makes the units those of all the ranks. Each holds a few bytes for every unit, which for rows is
/// less than the multinomial's table.
void join_rows(Ranks& ranks, Census& census) {
  const auto by_rank = ranks.gather(census.classes);
  census.classes.clear();
  for (int rank = 0; rank < ranks.size; ++rank) {
    if (rank == ranks.rank) {
      for (std::uint64_t& unit : census.of_rows) unit += census.classes.size();
    }
    census.classes.insert(census.classes.end(), by_rank[rank].begin(), by_rank[rank].end());
  }
}

void join_clusters(Ranks& ranks, Census& census, bool stratified) {
  struct Cluster {
    std::uint64_t key;
    std::uint64_t id;
    std::int64_t row_class;
  };
  std::vector<Cluster> all;
  all.reserve(census.ids.size());
  for (std::size_t i = 0; i < census.ids.size(); ++i) {
    all.push_back({census.keys[i], census.ids[i], census.classes[i]});
  }
  const auto by_rank = ranks.gather(std::exchange(all, {}));
  for (const auto& own : by_rank) all.insert(all.end(), own.begin(), own.end());
  std::ranges::sort(all, std::greater(), &Cluster::key);

  Census joint{std::move(census.of_rows), {}, {}};
  std::vector<std::uint64_t> places;
  for (const auto& [key, id, row_class] : all) {
    if (!joint.keys.empty() && key == joint.keys.back()) {
      if (stratified && row_class != joint.classes.back()) refuse_mixed(" on different ranks");
      continue;
    }
    if (places.size() < census.keys.size() && census.keys[places.size()] == key) {
      places.push_back(joint.keys.size());
    }
    joint.keys.push_back(key);
    joint.ids.push_back(id);
    joint.classes.push_back(static_cast<std::int32_t>(row_class));
  }
  for (std::uint64_t& unit : joint.of_rows) unit = places.empty() ? 0 : places[unit];
  census = std::move(joint);
}

Resampling resolve(const Bootstrap& options, std::int64_t units) {
  const bool poisson = options.resampling == Resampling::automatic
                           ? !options.stratified && units >= poisson_from_units
                           : options.resampling == Resampling::poisson;
  if (!poisson && units >= std::int64_t{1} << 32) {
    throw InputError("multinomial resampling takes fewer than 2^32 units; use Poisson resampling");
  }
  return poisson ? Resampling::poisson : Resampling::multinomial;
}

/// Numbers the units class by class, or all as one, and returns the bounds of the strata that have
/// any.
std::vector<std::uint32_t> number_by_class(const std::vector<std::int32_t>& classes,
                                           bool stratified, std::vector<std::uint64_t>& numbers) {
  const auto stratum = [=](std::int32_t unit_class) { return stratified ? unit_class : 0; };
  std::vector<std::uint32_t> next(stratum(std::ranges::max(classes)) + 1);
  for (const std::int32_t unit : classes) ++next[stratum(unit)];
  std::vector<std::uint32_t> bounds = {0};
  for (std::uint32_t& start : next) {
    const std::uint32_t size = std::exchange(start, bounds.back());
    if (size > 0) bounds.push_back(start + size);
  }
  numbers.clear();
  for (const std::int32_t unit : classes) numbers.push_back(next[stratum(unit)]++);
  return bounds;
}

}  // namespace

Units find_units(const Inputs& inputs, const Evaluation& evaluation, const Bootstrap& options,
                 bool explicit_positions) {
  const std::int64_t rows = evaluation.table.rows.count();
  const std::int64_t used = evaluation.reports[0].rows;
  const bool clustered = inputs.cluster().data != nullptr;
  Ranks* ranks = evaluation.table.ranks;
  const std::vector<std::int64_t> by_rank =
      ranks != nullptr ? ranks->gather(rows) : std::vector{rows};
  const std::int64_t all_rows = std::reduce(by_rank.begin(), by_rank.end());
  Units units;
  units.rows = std::ranges::max(by_rank);
  if (!clustered || used == 0) {
    units.resampling = resolve(options, used);
    const bool by_position = units.resampling == Resampling::poisson || used == 0;
    if (by_position || (used == all_rows && !options.stratified)) {
      units.strata.units = all_rows;
      units.bounds = {0, static_cast<std::uint32_t>(all_rows)};
      if (!explicit_positions && ranks == nullptr) return units;
      std::vector<std::uint64_t> positions(rows);
      std::iota(
          positions.begin(), positions.end(),
          std::reduce(by_rank.begin(), by_rank.begin() + (ranks != nullptr ? ranks->rank : 0)));
      units.of_rows = place_vector(inputs.executor(), std::move(positions));
      return units;
    }
  }

  kernels::Executor& executor = inputs.executor();
  const std::vector<std::int32_t> classes = evaluation.classes();
  Census census =
      clustered ? census_of_clusters(inputs, classes, options.stratified) : census_of_rows(classes);
  if (ranks != nullptr && clustered) join_clusters(*ranks, census, options.stratified);
  if (ranks != nullptr && !clustered) join_rows(*ranks, census);
  units.clusters = std::ssize(census.ids);
  units.resampling = resolve(options, std::ssize(census.classes));
  std::vector<std::uint64_t> numbers = std::move(census.ids);
  if (units.resampling == Resampling::multinomial) {
    units.bounds = number_by_class(census.classes, options.stratified, numbers);
    units.strata = {units.bounds.back(), units.bounds.size() == 3 ? units.bounds[1] : 0};
  }

  for (std::int64_t row = 0; row < rows; ++row) {
    census.of_rows[row] = classes[row] != unused_row ? numbers[census.of_rows[row]] : 0;
  }
  units.of_rows = place_vector(executor, std::move(census.of_rows));
  return units;
}

}  // namespace cumetrics::core
