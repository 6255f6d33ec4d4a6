#include "host/core/results.hpp"

#include <algorithm>
#include <cmath>

#include "host/core/keys.hpp"

namespace cumetrics::core {

void Result::set(const Value& value) {
  sum_ = largest_ = value.value;
  weight_ = 1;
  reason_ = value.reason;
  left_out_ = value.left_out;
  if (value.picked != nullptr) picked_ = value.picked->at;
}

double Result::add(const Value& member, double weight) {
  ++members_;
  const bool is_undefined = std::isnan(member.value);
  if (is_undefined && member.in_average == InAverage::left_out) {
    ++left_out_;
    if (!spoiled_) reason_ = member.reason != nullptr ? member.reason : "the value is NaN";
    return undefined;
  }
  const double value = is_undefined && member.in_average == InAverage::zero ? 0 : member.value;
  if (weight == 0) return value;
  if (!std::isfinite(value)) {
    spoiled_ = true;
    reason_ = member.reason;
  }
  sum_ += static_cast<long double>(weight) * value;
  weight_ += weight;
  largest_ = std::max(largest_, value);
  return value;
}

double Result::value(bool largest) const {
  if (weight_ == 0 || std::isnan(static_cast<double>(sum_))) return undefined;
  return largest ? largest_ : static_cast<double>(sum_ / weight_);
}

void Result::describe(Metric& metric, std::string_view members,
                      const kernels::Encoding& scores) const {
  metric.left_out = left_out_;
  if (picked_)
    metric.threshold = picked_->present ? number_of_key(picked_->key, scores) : kernels::infinity;
  if (!std::isfinite(metric.value)) {
    metric.reason = reason_ != nullptr ? reason_ : no_positives;
  } else if (left_out_ > 0 && members_ == 0) {
    metric.reason = "leaves out " + std::string(reason_) + ": " + std::to_string(left_out_);
  } else if (left_out_ > 0) {
    metric.reason = "leaves out " + std::to_string(left_out_) + " of " + std::to_string(members_) +
                    " " + std::string(members) + ", where " + reason_;
  }
}

void Results::add_member(std::int64_t replicate, const Request& request, std::size_t member,
                         const Value& value, double support) {
  if (request.averaging == Averaging::none) return at(replicate, request.slot).set(value);
  if (request.averaging == Averaging::per_class) {
    return at(replicate, request.slot + member).set(value);
  }
  const double counted = at(replicate, request.slot)
                             .add(value, request.averaging == Averaging::weighted ? support : 1);
  if (!members_.empty()) members_[request.slot].push_back(counted);
}

Metric Results::metric(std::size_t index, const Slot& slot, const kernels::Encoding& scores) {
  Metric metric{slot.name, at(0, index).value(slot.definition->largest_over_outputs)};
  at(0, index).describe(metric, slot.members, scores);
  metric.members = std::move(members_[index]);
  return metric;
}

std::vector<Slot> assign_slots(std::vector<Request>& requests, std::string_view members,
                               std::span<const std::string> class_names) {
  std::vector<Slot> slots;
  slots.reserve(requests.size());
  for (Request& request : requests) {
    request.slot = slots.size();
    if (request.averaging != Averaging::per_class) {
      const bool of_pairs = request.definition->family == Family::pairs;
      slots.push_back(
          {request.name, request.definition, request.parameter, of_pairs ? "pairs" : members});
      continue;
    }
    for (const std::string& name : class_names) {
      slots.push_back({request.name + "[" + name + "]",
                       request.definition,
                       request.parameter,
                       {},
                       slots.size() - request.slot});
    }
  }
  return slots;
}

}  // namespace cumetrics::core
