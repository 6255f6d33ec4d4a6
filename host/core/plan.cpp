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

void Plan::include(const Request& request) {
  const Definition& definition = *request.definition;
  std::vector<Measure> own;
  own.reserve(definition.measures.size());
  for (const Measure::Kind kind : definition.measures) own.push_back({kind, request.parameter});
  entries_[{&definition, request.parameter}] = {
      definition.terms && (request.of_rows() || !definition.of_rows)
          ? include(terms, definition.terms(request.parameter))
          : Slice{},
      include(measures, own)};
}

Value Plan::evaluate(const Request& request, Evidence whole) const {
  const auto [term, measure] = entries_.at({request.definition, request.parameter});
  whole.parameter = request.parameter;
  whole.terms = whole.terms.subspan(term.first, term.count);
  whole.measures = std::span(measures).subspan(measure.first, measure.count);
  whole.results = whole.results.subspan(measure.first, measure.count);
  return request.definition->formula(whole);
}

}  // namespace cumetrics::core
