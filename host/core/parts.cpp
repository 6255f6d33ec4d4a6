#include "host/core/parts.hpp"

#include "host/core/ranks/score_ranges.hpp"

namespace cumetrics::core {
namespace {

/// In the order of `Confusion`'s members.
constexpr std::array<Term, 4> cell_terms = {{{Term::Kind::cell, 1, 1},
                                             {Term::Kind::cell, 0, 1},
                                             {Term::Kind::cell, 0, 0},
                                             {Term::Kind::cell, 1, 0}}};

}  // namespace

Evidence Samples::operator[](std::int64_t replicate) const {
  if (data_ != nullptr) {
    return {.cells = data_->tally.confusion,
            .terms = data_->terms,
            .all = data_->all,
            .unit = unit_,
            .results = data_->measures};
  }
  Evidence evidence{.unit = unit_,
                    .results = std::span(results_).subspan(replicate * measures_, measures_)};
  if (measures_ > 0) evidence.all = all_[replicate];
  if (sums_.empty()) return evidence;
  evidence.terms = std::span(sums_).subspan(replicate * terms_, terms_);
  const auto cells = evidence.terms.last(cell_terms.size());
  evidence.cells = {cells[0], cells[1], cells[2], cells[3]};
  return evidence;
}

void Parts::Batch::add_slices(const Table& table, const kernels::Rows& aligned,
                              const kernels::BinaryRule& rule) {
  for (std::size_t slice = 0; slice < table.slices(); ++slice) {
    segments.push_back({table.slice(aligned, slice), rule});
    starts.push_back(table.starts[slice]);
  }
}

Parts::Parts(const Table& table, std::string_view name, Batch batch, kernels::BinaryRequest request)
    : executor_(table.executor),
      ranks_(table.ranks),
      batch_(std::move(batch)),
      request_(std::move(request)) {
  request_.keep_units = table.resampled && (request_.keep_ranking || !request_.measures.empty());
  statistics_ = table.reader->binary(table, name, batch_.segments, request_);
  const bool walks = !request_.measures.empty() || request_.sketch || request_.keep_placements;
  if (ranks_ != nullptr && walks && !statistics_.empty()) {
    ranges_ = std::make_shared<ScoreRanges>(table, batch_.segments, request_, statistics_);
  }
  for (kernels::BinaryStatistics& part : statistics_) {
    if (part.tally.rows.used > 0) continue;
    part.measures.resize(request_.measures.size());
    part.curve = {request_.curve, 1, kernels::allocate_result};
    part.curve.arrays().write_origin({});
  }
}

void Parts::set_units(const std::uint64_t* units) {
  units_ = units;
  if (!request_.keep_units) return;
  if (ranges_) {
    std::vector<const std::uint64_t*> by_segment;
    by_segment.reserve(batch_.starts.size());
    for (const std::int64_t start : batch_.starts) by_segment.push_back(units + start);
    return ranges_->renumber(by_segment, statistics_);
  }
  for (std::size_t part = 0; part < statistics_.size(); ++part) {
    if (statistics_[part].tally.rows.used == 0) continue;
    executor_->renumber(statistics_[part].ranking, units + batch_.starts[part]);
  }
}

Samples Parts::sample(std::size_t part, const kernels::Draws* draws, bool with_sums) const {
  const kernels::BinaryStatistics& statistics = statistics_[part];
  const auto& [rows, rule] = batch_.segments[part];
  Samples samples;
  if (rows.weighted())
    samples.unit_ = 1 / kernels::weight_scale(kernels::total(statistics.tally.confusion));
  // Without rows, every resample is the input itself.
  if (draws == nullptr || statistics.tally.rows.used == 0) {
    samples.data_ = &statistics;
    return samples;
  }
  if (with_sums) {
    std::vector<Term> terms = request_.terms;
    terms.insert(terms.end(), cell_terms.begin(), cell_terms.end());
    samples.terms_ = terms.size();
    samples.sums_ = merged(
        ranks_,
        executor_->resample_terms(
            rows, rule, terms, units_ != nullptr ? units_ + batch_.starts[part] : nullptr, *draws));
  }
  if (!request_.measures.empty()) {
    kernels::ReplicateCurves curves =
        ranges_ ? ranges_->resample(statistics.ranking, request_.measures, *draws)
                : executor_->resample_curve(statistics.ranking, request_.measures, *draws);
    samples.measures_ = request_.measures.size();
    samples.all_ = std::move(curves.all);
    for (const double value : curves.values) samples.results_.push_back({value});
  }
  return samples;
}

}  // namespace cumetrics::core
