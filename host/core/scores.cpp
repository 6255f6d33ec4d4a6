#include "host/core/scores.hpp"

#include <cmath>
#include <cumetrics/error.hpp>

#include "host/core/keys.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {

Number assumed_threshold(std::optional<Number> threshold, bool logits) {
  if (threshold && std::isnan(*threshold)) throw InputError("threshold is NaN");
  return threshold.value_or(logits ? 0 : 0.5);
}

ScoreRange::ScoreRange(kernels::Range<std::uint64_t> keys, const kernels::Encoding& encoding,
                       std::optional<Number> threshold, bool logits)
    : lowest_(keys.empty() ? 0 : number_of_key(keys.high, encoding)),
      highest_(keys.empty() ? 0 : number_of_key(keys.low, encoding)),
      probabilities_(logits || (lowest_ >= 0 && highest_ <= 1)) {
  if (probabilities_ || threshold) threshold_ = assumed_threshold(threshold, logits);
}

void ScoreRange::keep_supported(std::vector<Request>& requests, bool named,
                                const std::string& argument) const {
  std::erase_if(requests, [&](const Request& request) {
    const Demand demand = request.definition->demand;
    const bool at_threshold = demand == Demand::threshold;
    if (at_threshold ? threshold_.has_value() : probabilities_ || demand != Demand::probabilities) {
      return false;
    }
    if (!named) return true;
    throw InputError(request.name + (at_threshold ? " needs a threshold" : " needs probabilities") +
                     ", and " + argument + " runs from " + text_of(lowest_) + " to " +
                     text_of(highest_) + ", outside [0, 1]; use " +
                     (at_threshold ? "threshold=..., or " : "") +
                     "logits=True if the scores are logits");
  });
}

}  // namespace cumetrics::core
