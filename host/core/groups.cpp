#include "host/core/groups.hpp"

#include <cumetrics/error.hpp>

#include "host/core/ranks/ranks.hpp"

namespace cumetrics::core {
namespace {

constexpr std::uint64_t half_word = std::uint64_t{1} << 32;

/// Values of 32 bits that order and tie as those of `view` do.
kernels::Column narrowed(kernels::Executor& executor, const ArrayView& view) {
  if (static_cast<std::uint64_t>(view.rows) >= half_word) {
    throw InputError("group_auc of 2^32 rows or more needs scores and ids of 32 bits or fewer");
  }
  const kernels::Column ranks = executor.rank(view, true, {.keep_ranks = true}).ranks;
  // With nothing but NaN there are no ranks, and no row is used.
  return ranks.view.data != nullptr ? ranks : kernels::Column{view};
}

/// Into the rows' own weights, which all ranks share.
void unscale(kernels::GroupSums& sums, const kernels::SortedRows<std::uint64_t>& sorted) {
  for (kernels::AucSum* sum : {&sums.by_rows, &sums.by_positives}) {
    *sum = {sum->auc * sorted.unit(), sum->weight * sorted.unit()};
  }
}

}  // namespace

Groups::Groups(const Table& table, kernels::BinaryRule rule)
    : executor_(*table.executor), ranks_(table.ranks) {
  const kernels::BinaryStatistics ids = executor_.rank(table.group, table.rows.drop_nan, {});
  refuse_faults(ids.faults, "group", "group");
  const kernels::Range<std::uint64_t> keys = ids.tally.score_keys;
  const bool narrow = keys.empty() || keys.high - keys.low < half_word;
  const ArrayView& scores = table.rows.prediction;
  const kernels::Column groups =
      narrow ? kernels::Column{table.group} : narrowed(executor_, table.group);
  const kernels::Column ranks =
      size_of(scores.dtype) < 8 ? kernels::Column{scores} : narrowed(executor_, scores);
  const kernels::Column both =
      executor_.group_scores(groups.view, narrow ? keys.low : 0, ranks.view);

  rule.scores = kernels::encoding_of(DType::uint64);
  Parts::Batch batch;
  batch.add_slices(table, table.with(table.rows.truth, both.view), rule);
  // Each group lies whole on one rank.
  Table own = table;
  own.reader = &Reader::direct();
  own.ranks = nullptr;
  parts_ = Parts(own, "groups", std::move(batch), {.keep_ranking = true});
  std::vector<kernels::SortedRows<std::uint64_t>> sorted;
  for (const kernels::BinaryStatistics& slice : parts_.statistics())
    sorted.push_back(slice.ranking.sorted);
  sums_ = executor_.sum_groups(sorted);
  for (std::size_t slice = 0; slice < sums_.size(); ++slice) unscale(sums_[slice], sorted[slice]);
  sums_ = merged(ranks_, std::move(sums_));
}

std::vector<kernels::GroupSums> Groups::sums(std::size_t slice, const kernels::Draws* draws) const {
  if (draws == nullptr) return {sums_[slice]};
  const kernels::Ranking& ranking = parts_[slice].ranking;
  std::vector<kernels::GroupSums> sums = executor_.resample_groups(ranking, *draws);
  for (kernels::GroupSums& own : sums) unscale(own, ranking.sorted);
  return merged(ranks_, std::move(sums));
}

}  // namespace cumetrics::core
