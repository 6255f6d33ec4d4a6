#include "host/core/plan.hpp"

#include <algorithm>

namespace cumetrics::core {

template <class T>
Plan::Slice Plan::include(std::vector<T>& all, const std::vector<T>& own) {
  const auto found = std::search(all.begin(), all.end(), own.begin(), own.end());
  const Slice slice{static_cast<std::size_t>(found - all.begin()), own.size()};
  if (found == all.end()) all.insert(all.end(), own.begin(), own.end());
  return slice;
}

Plan::Plan(std::vector<Request> wanted) : requests(std::move(wanted)) {
  for (const auto& [name, definition, parameter] : requests) {
    std::vector<Measure> own;
    for (const Measure::Kind kind : definition->measures) own.push_back({kind, parameter});
    measure_slices_.push_back(include(measures, own));
    term_slices_.push_back(definition->terms ? include(terms, definition->terms(parameter))
                                             : Slice{});
    regression_needs |= definition->needs;
  }
}

Value Plan::evaluate(std::size_t index, Evidence whole) const {
  const Slice term = term_slices_[index];
  const Slice measure = measure_slices_[index];
  whole.parameter = requests[index].parameter;
  whole.terms = whole.terms.subspan(term.first, term.count);
  whole.measures = std::span(measures).subspan(measure.first, measure.count);
  whole.results = whole.results.subspan(measure.first, measure.count);
  return requests[index].definition->formula(whole);
}

}  // namespace cumetrics::core
