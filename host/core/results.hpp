#pragma once

#include <cumetrics/report.hpp>
#include <vector>

#include "host/core/catalog.hpp"

namespace cumetrics::core {

/// One metric in the data or in one replicate: a single value, or an average that members join.
class Result {
 public:
  void set(const Value& value);
  /// Returns what the member counts as.
  double add(const Value& member, double weight = 1);

  [[nodiscard]] double value(bool largest = false) const;
  [[nodiscard]] std::int64_t left_out() const { return left_out_; }
  /// `members` is the plural that names them. `scores` decodes a threshold.
  void describe(Metric& metric, std::string_view members, const kernels::Encoding& scores) const;

 private:
  long double sum_ = 0;
  long double weight_ = 0;
  double largest_ = -kernels::infinity;
  std::int64_t members_ = 0;
  std::int64_t left_out_ = 0;
  const char* reason_ = nullptr;
  /// Whether `reason_` is of a member that made the average NaN or infinite.
  bool spoiled_ = false;
  std::optional<kernels::OptionalKey> picked_;
};

/// One line of a report.
struct Slot {
  std::string name;
  const Definition* definition = nullptr;
  double parameter = 0;
  /// What it averages over, in the plural.
  std::string_view members = {};
  /// The class that it is of, if it is of one.
  std::optional<std::size_t> member = {};
};

/// A result for each slot, in the data itself or in each replicate of a batch.
class Results {
 public:
  /// Without `draws`, for the data itself; only then are averages' members kept.
  Results(std::size_t slots, const kernels::Draws* draws)
      : slots_(slots),
        count_(draws != nullptr ? draws->count : 1),
        results_(slots * count_),
        members_(draws != nullptr ? 0 : slots) {}

  [[nodiscard]] std::int64_t count() const { return count_; }
  Result& at(std::int64_t replicate, std::size_t slot) {
    return results_[replicate * slots_ + slot];
  }

  /// Takes the value of one class, output or matrix for the request in `slot`.
  void add_member(std::int64_t replicate, const Request& request, std::size_t member,
                  const Value& value, double support);

  /// The same for each replicate, with equal support.
  void add_all(const Request& request, std::size_t member, std::span<const Value> values) {
    for (std::int64_t r = 0; r < count_; ++r) add_member(r, request, member, values[r], 1);
  }

  /// The slot in the data itself.
  Metric metric(std::size_t index, const Slot& slot, const kernels::Encoding& scores);

 private:
  std::size_t slots_;
  std::int64_t count_;
  std::vector<Result> results_;
  std::vector<std::vector<double>> members_;
};

/// Gives each request its slot, or one for each of `class_names` if it is per class.
std::vector<Slot> assign_slots(std::vector<Request>& requests, std::string_view members,
                               std::span<const std::string> class_names = {});

}  // namespace cumetrics::core
