#include "host/core/parts.hpp"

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

Parts::Parts(const Table& table, Batch batch, kernels::BinaryRequest request)
    : executor_(table.executor), batch_(std::move(batch)), request_(std::move(request)) {
  request_.keep_units = table.resampled && (request_.keep_ranking || !request_.measures.empty());
  statistics_ = executor_->binary(batch_.segments, request_);
  for (kernels::BinaryStatistics& part : statistics_) {
    if (part.tally.rows.used > 0) continue;
    part.measures.resize(request_.measures.size());
    part.curve = {request_.curve, 1, kernels::allocate_result};
    part.curve.arrays().write_origin({});
  }
}

void Parts::set_units(const std::uint64_t* units) {
  units_ = units;
  for (std::size_t part = 0; request_.keep_units && part < statistics_.size(); ++part) {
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
    samples.sums_ = executor_->resample_terms(
        rows, rule, terms, units_ != nullptr ? units_ + batch_.starts[part] : nullptr, *draws);
  }
  if (!request_.measures.empty()) {
    kernels::ReplicateCurves curves =
        executor_->resample_curve(statistics.ranking, request_.measures, *draws);
    samples.measures_ = request_.measures.size();
    samples.all_ = std::move(curves.all);
    for (const double value : curves.values) samples.results_.push_back({value});
  }
  return samples;
}

}  // namespace cumetrics::core
