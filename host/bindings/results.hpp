#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cumetrics/report.hpp>

namespace cumetrics::bindings {

/// In the order of their enumerations.
inline constexpr std::array method_names = {"percentile", "basic", "bca"};
inline constexpr std::array resampling_names = {"auto", "multinomial", "poisson"};
inline constexpr std::array missing_names = {"error", "drop"};

/// Plain Python data, which pickles: a dictionary for each report, and one for each difference in
/// both orders. Curves are shared, not copied.
nanobind::tuple to_python(const Comparison& comparison);

nanobind::dict to_python(const Report& report);

/// An int if it is whole, and otherwise a float.
nanobind::object label_to_python(Number label);

}  // namespace cumetrics::bindings
