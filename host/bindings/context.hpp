#pragma once

#include <nanobind/nanobind.h>

#include <cumetrics/cumetrics.hpp>

namespace cumetrics::bindings {

/// A context that computes without the GIL, and takes it back only to report progress.
class PythonContext {
 public:
  PythonContext(Backend backend, int threads)
      : context_({.backend = backend, .threads = threads, .progress = [this](double fraction) {
                    on_progress(fraction);
                  }}) {}

  Context& context() { return context_; }

  /// For the next call. `progress` is None or callable, and outlives that call.
  void report_to(nanobind::handle progress) { progress_ = progress; }

 private:
  void on_progress(double fraction) {
    const nanobind::gil_scoped_acquire locked;
    // A signal handler or the callback may itself evaluate something on this context.
    const nanobind::handle progress = progress_;
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
    if (progress && !progress.is_none()) progress(fraction);
    progress_ = progress;
  }

  Context context_;
  nanobind::handle progress_;
};

/// The lean calls behind `cumetrics.metrics`.
void bind_stand_in(nanobind::module_& module);

}  // namespace cumetrics::bindings
