#pragma once

#include <nanobind/nanobind.h>

#include <cumetrics/cumetrics.hpp>

namespace cumetrics::bindings {

/// Takes the GIL back during a long computation, to handle signals and to report progress.
class ProgressRelay {
 public:
  ProgressRelay() = default;
  ProgressRelay(const ProgressRelay&) = delete;
  ProgressRelay& operator=(const ProgressRelay&) = delete;

  /// `options` with this as their callback.
  ContextOptions attached_to(ContextOptions options) {
    options.progress = [this](double fraction) { on_progress(fraction); };
    return options;
  }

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

  nanobind::handle progress_;
};

class PythonContext {
 public:
  explicit PythonContext(ContextOptions options)
      : context_(progress.attached_to(std::move(options))) {}

  Context& context() { return context_; }

  ProgressRelay progress;

 private:
  Context context_;
};

/// Keeps Python objects for C++, which may let go of them without the GIL.
template <class T, class... Arguments>
std::shared_ptr<T> make_held(Arguments&&... arguments) {
  return {new T(std::forward<Arguments>(arguments)...), [](T* held) {
            const nanobind::gil_scoped_acquire locked;
            delete held;
          }};
}

void bind_accumulator(nanobind::module_& module);

/// The lean calls behind `cumetrics.metrics`.
void bind_stand_in(nanobind::module_& module);

}  // namespace cumetrics::bindings
