#include "host/core/evaluation.hpp"

namespace cumetrics::core {

Report& Evaluation::start_report(Task task, const kernels::RowCounts& counts) {
  Report& report = reports.emplace_back();
  report.task = name_of(task);
  report.backend = table.executor->backend();
  report.rows = counts.used;
  report.dropped = counts.dropped;
  report.ignored = counts.ignored;
  report.settings.weighted = table.rows.weighted();
  report.settings.missing = table.rows.drop_nan ? Missing::drop : Missing::error;
  return report;
}

void Evaluation::fill_reports(std::size_t reported) {
  const kernels::Encoding scores = kernels::encoding_of(table.rows.prediction.dtype);
  for (std::size_t slice = 0; slice < reports.size(); ++slice) {
    Results results(slots.size(), nullptr);
    evaluate(slice, nullptr, results);
    std::vector<double>& own = values.emplace_back();
    reports[slice].metrics.reserve(reported);
    for (std::size_t i = 0; i < slots.size(); ++i) {
      Metric metric = results.metric(i, slots[i], scores);
      if (reports[slice].rows == 0 && !metric.reason.empty()) metric.reason = no_rows;
      own.push_back(metric.value);
      if (i < reported) reports[slice].metrics.push_back(std::move(metric));
    }
  }
}

void Evaluation::resample(std::size_t slice, const kernels::Draws& draws,
                          Replicates& replicates) const {
  Results results(slots.size(), &draws);
  evaluate(slice, &draws, results);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    for (std::int64_t replicate = 0; replicate < draws.count; ++replicate) {
      replicates[i].push_back(
          results.at(replicate, i).value(slots[i].definition->largest_over_outputs));
    }
  }
}

std::optional<Share> Subject::share(std::size_t index) const {
  const Slot& slot = evaluation->slots[index];
  const kernels::BinaryTally* tally =
      slot.definition->share ? evaluation->tally_of(slice, slot) : nullptr;
  if (tally == nullptr) return {};
  return slot.definition->share(slot.parameter, values()[index],
                                {static_cast<double>(tally->positive_rows),
                                 static_cast<double>(tally->rows.used - tally->positive_rows)});
}

}  // namespace cumetrics::core
