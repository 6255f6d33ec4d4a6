#pragma once

#include <nanobind/nanobind.h>

#include <cumetrics/context.hpp>
#include <cumetrics/options.hpp>

// From Python's values to the options. Each throws `InputError` for a value of the wrong kind.
namespace cumetrics::bindings {

/// `options` is (task, its own options, metrics, missing, ci, sketch).
TaskOptions task_options(const nanobind::tuple& options, std::optional<ArrayView> cluster = {});

/// `ci` is None, a `DeLong` or a `Bootstrap`, whose clusters come apart as an array.
IntervalOptions interval_options(nanobind::handle ci, std::optional<ArrayView> cluster);

MetricNames metric_names(nanobind::handle names);
std::vector<Number> class_labels(nanobind::handle labels);
ContextOptions context_options(nanobind::handle backend, nanobind::handle threads);

}  // namespace cumetrics::bindings
