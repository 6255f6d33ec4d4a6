#include "reference/value.hpp"

#include <cmath>

namespace cumetrics::reference {

Request::Request(const std::string& text) : name(text.substr(0, text.find('@'))) {
  if (name.size() < text.size()) parameter = std::stold(text.substr(name.size() + 1));
}

void Mean::add(Real term, Real weight) {
  if (std::isnan(term)) {
    ++left_out_;
  } else if (weight > 0) {
    sum_ += weight * term;
    weight_ += weight;
  }
}

Value Mean::result() const { return {.value = ratio(sum_, weight_), .left_out = left_out_}; }

}  // namespace cumetrics::reference
