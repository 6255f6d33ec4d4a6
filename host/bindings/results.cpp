#include "host/bindings/results.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cmath>

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;

/// A float, or an int where a float would round it.
nb::object to_python(Number number) {
  const auto rounded = static_cast<double>(number);
  if (rounded == number) return nb::float_(rounded);
  if (number < 0) return nb::int_(static_cast<std::int64_t>(number));
  return nb::int_(static_cast<std::uint64_t>(number));
}

/// The elements are float64 or are made of them.
template <class Values>
nb::object to_numpy(const Values& values) {
  auto* kept = new Values(values);
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<Values*>(held); });
  // NumPy wants an address even for no elements.
  const void* data = kept->empty() ? static_cast<const void*>(kept) : kept->data();
  const std::size_t size = kept->size() * sizeof(*kept->data()) / sizeof(double);
  return nb::cast(nb::ndarray<nb::numpy, const double>(data, {size}, owner));
}

void add_interval(nb::dict& fields, const std::optional<Interval>& interval) {
  if (!interval) return;
  fields["low"] = interval->low;
  fields["high"] = interval->high;
  fields["standard_error"] = interval->standard_error;
  fields["degenerate"] = interval->degenerate;
  if (!interval->reason.empty()) fields["interval_reason"] = interval->reason;
  if (interval->replicates.empty()) return;
  fields["undefined_replicates"] = interval->undefined_replicates;
  fields["replicates"] = to_numpy(interval->replicates);
}

nb::dict to_python(const Metric& metric) {
  nb::dict fields;
  fields["value"] = metric.value;
  if (!metric.reason.empty()) fields["reason"] = metric.reason;
  if (metric.threshold) fields["threshold"] = to_python(*metric.threshold);
  if (!metric.members.empty()) fields["members"] = to_numpy(metric.members);
  if (!metric.members.empty() || metric.left_out > 0) fields["left_out"] = metric.left_out;
  add_interval(fields, metric.interval);
  return fields;
}

/// Each curve is its arrays and its reason.
nb::dict to_python(const std::map<std::string, Curve, std::less<>>& curves) {
  nb::dict result;
  for (const auto& [name, curve] : curves) {
    nb::dict arrays;
    for (const auto& [key, series] : curve.arrays) arrays[key.c_str()] = to_numpy(series);
    result[nb::cast(name)] = nb::make_tuple(arrays, curve.reason);
  }
  return result;
}

nb::dict interval_settings(const Settings& settings) {
  nb::dict ci;
  if (const auto* bootstrap = std::get_if<Bootstrap>(&settings.ci)) {
    ci["kind"] = "bootstrap";
    ci["level"] = bootstrap->level;
    ci["replicates"] = bootstrap->replicates;
    ci["method"] = method_names.at(static_cast<int>(bootstrap->method));
    ci["resampling"] = resampling_names.at(static_cast<int>(bootstrap->resampling));
    ci["stratified"] = bootstrap->stratified;
    ci["seed"] = bootstrap->seed;
    if (settings.clusters > 0) ci["clusters"] = settings.clusters;
  } else {
    ci["kind"] = "delong";
    ci["level"] = std::get<DeLong>(settings.ci).level;
  }
  return ci;
}

nb::dict settings_of(const Report& report) {
  const Settings& settings = report.settings;
  nb::dict fields;
  fields["backend"] = name_of(report.backend);
  fields["weighted"] = settings.weighted;
  fields["missing"] = missing_names.at(static_cast<int>(settings.missing));
  if (report.task == "multiclass") fields["logits"] = settings.logits;
  if (report.task == "binary" || report.task == "multilabel") {
    fields["threshold"] = settings.threshold ? to_python(*settings.threshold) : nb::none();
    fields["logits"] = settings.logits;
  }
  if (!std::holds_alternative<std::monostate>(settings.ci))
    fields["ci"] = interval_settings(settings);
  return fields;
}

nb::list confusion_matrix(const Confusion& cells, bool weighted) {
  nb::list matrix;
  for (const auto& row : {std::array{cells.tn, cells.fp}, std::array{cells.fn, cells.tp}}) {
    nb::list entries;
    for (const double cell : row) {
      entries.append(weighted ? nb::cast(cell) : nb::cast(static_cast<std::int64_t>(cell)));
    }
    matrix.append(entries);
  }
  return matrix;
}

nb::dict to_python(const Difference& difference) {
  nb::dict fields;
  fields["a"] = difference.a;
  fields["b"] = difference.b;
  if (difference.slice) fields["slice"] = label_to_python(*difference.slice);
  fields["metric"] = difference.metric;
  fields["value"] = difference.value;
  if (!difference.reason.empty()) fields["reason"] = difference.reason;
  add_interval(fields, difference.interval);
  if (difference.interval) fields["p_value"] = difference.p_value;
  return fields;
}

}  // namespace

nb::object label_to_python(Number label) {
  if (label != std::floor(label) || label < -0x1p63L || label >= 0x1p64L) {
    return nb::float_(static_cast<double>(label));
  }
  if (label < 0) return nb::int_(static_cast<std::int64_t>(label));
  return nb::int_(static_cast<std::uint64_t>(label));
}

nb::dict to_python(const Report& report) {
  nb::dict metrics;
  for (const Metric& metric : report.metrics) metrics[nb::cast(metric.name)] = to_python(metric);
  nb::dict fields;
  fields["task"] = report.task;
  fields["rows"] = report.rows;
  fields["dropped"] = report.dropped;
  fields["ignored"] = report.ignored;
  fields["metrics"] = metrics;
  if (report.confusion) {
    fields["confusion_matrix"] = confusion_matrix(*report.confusion, report.settings.weighted);
  }
  fields["settings"] = settings_of(report);
  if (!report.curves.empty()) fields["curves"] = to_python(report.curves);
  if (!report.bands.empty()) fields["bands"] = to_python(report.bands);
  if (!report.sketches.empty()) fields["sketches"] = to_python(report.sketches);
  if (!report.classes.empty()) {
    nb::list classes;
    for (const Number label : report.classes) classes.append(label_to_python(label));
    fields["classes"] = classes;
  }
  if (!report.class_confusion.empty()) fields["class_counts"] = to_numpy(report.class_confusion);
  if (!report.confusion_matrix.empty()) fields["matrix"] = to_numpy(report.confusion_matrix);
  if (!report.slices.empty()) {
    nb::list slices;
    for (const Slice& slice : report.slices) {
      slices.append(nb::make_tuple(label_to_python(slice.key), to_python(slice.report)));
    }
    fields["slices"] = slices;
  }
  return fields;
}

nb::tuple to_python(const Comparison& comparison) {
  nb::list reports;
  nb::list differences;
  nb::list reversed;
  for (const Report& report : comparison.reports) reports.append(to_python(report));
  for (const Difference& difference : comparison.differences) {
    differences.append(to_python(difference));
    reversed.append(to_python(difference.reversed()));
  }
  return nb::make_tuple(reports, differences, reversed);
}

}  // namespace cumetrics::bindings
