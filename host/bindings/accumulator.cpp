#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "host/bindings/arrays.hpp"
#include "host/bindings/communicator.hpp"
#include "host/bindings/context.hpp"
#include "host/bindings/options.hpp"
#include "host/bindings/results.hpp"

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

/// A mutex that refuses the thread that holds it, as from a callback or a signal handler.
class Turn {
 public:
  void lock() {
    refuse_holder();
    mutex_.lock();
    holder_ = std::this_thread::get_id();
  }
  bool try_lock() {
    refuse_holder();
    if (!mutex_.try_lock()) return false;
    holder_ = std::this_thread::get_id();
    return true;
  }
  void unlock() {
    holder_ = std::thread::id();
    mutex_.unlock();
  }

 private:
  void refuse_holder() const {
    if (holder_ != std::this_thread::get_id()) return;
    throw std::runtime_error("the accumulator is in the middle of another call");
  }

  std::mutex mutex_;
  std::atomic<std::thread::id> holder_;
};

/// Threads take turns, and wait without the GIL.
class PythonAccumulator {
 public:
  template <class Make>
  PythonAccumulator(ContextOptions options, const Make& make)
      : accumulator_(make(progress_.attached_to(std::move(options)))) {}

  template <class Body>
  auto use(Body body) {
    const nb::gil_scoped_release unlocked;
    const std::lock_guard guard(turn_);
    return body(accumulator_);
  }

  /// `extras` is None or (weights, by, group, cluster). With `hold`, a GPU may read the arrays
  /// after their owner has let go of them.
  void update(nb::handle y_true, nb::handle y_pred, nb::handle extras,
              std::optional<std::uintptr_t> stream, bool hold) {
    Borrowed brief;
    const std::shared_ptr<Borrowed> held = hold ? make_held<Borrowed>() : nullptr;
    Borrowed& arrays = hold ? *held : brief;
    const ArrayView truth = arrays.view(y_true, "y_true");
    const std::vector<Model> models = arrays.models(y_pred, accumulator_.options());
    BatchExtras others{.owner = held};
    if (!extras.is_none()) {
      others = {arrays.optional_view(extras[0], "weights"), arrays.optional_view(extras[1], "by"),
                arrays.optional_view(extras[2], "group"),
                arrays.optional_view(extras[3], "cluster"), held};
    }
    use([&](Accumulator& own) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has a stream's handle as an integer.
      if (stream) own.use_stream(reinterpret_cast<CUstream_st*>(*stream));
      own.update(truth, models, others);
    });
  }

  void merge(PythonAccumulator& other) {
    if (&other == this) return use([](Accumulator& own) { own.merge(own); });
    const nb::gil_scoped_release unlocked;
    const std::scoped_lock both(turn_, other.turn_);
    accumulator_.merge(other.accumulator_);
  }

  /// The models' names, and then what `Context.evaluate` returns.
  nb::tuple compute(nb::handle ci, nb::handle cluster, nb::handle class_order,
                    nb::handle communicator, nb::handle progress) {
    Borrowed arrays;
    std::optional<PythonCommunicator> ranks;
    if (!communicator.is_none()) ranks.emplace(communicator);
    const ComputeOptions options{interval_options(ci, arrays.optional_view(cluster, "cluster")),
                                 ranks ? &*ranks : nullptr, class_labels(class_order)};
    const Comparison result = use([&](Accumulator& own) {
      progress_.report_to(progress);
      return own.compare(options);
    });
    return nb::make_tuple(result.models, to_python(result));
  }

  /// What Python needs to know of the options, which may have come from a checkpoint.
  [[nodiscard]] nb::dict describe() const {
    const TaskOptions& options = accumulator_.options();
    nb::dict fields;
    fields["task"] =
        std::array{"binary", "multiclass", "multilabel", "regression"}.at(options.index());
    const auto label = [](std::optional<Number> number) {
      return number ? label_to_python(*number) : nb::none();
    };
    std::visit(
        [&](const auto& own) {
          fields["by_default"] = !own.metrics;
          fields["resampled"] = std::holds_alternative<Bootstrap>(own.ci);
          if constexpr (requires { own.positive; })
            fields["positive"] = label(own.positive.value_or(1));
          if constexpr (requires { own.ignore; }) fields["ignore"] = label(own.ignore);
        },
        options);
    return fields;
  }

 private:
  ProgressRelay progress_;
  Accumulator accumulator_;
  Turn turn_;
};

template <class Make>
std::unique_ptr<PythonAccumulator> make_accumulator(nb::handle backend, nb::handle threads,
                                                    const Make& make) {
  const ContextOptions options = context_options(backend, threads);
  const nb::gil_scoped_release unlocked;
  return std::make_unique<PythonAccumulator>(options, make);
}

void raise_os_error(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
  }
}

template <auto Getter>
std::int64_t count(PythonAccumulator& self) {
  return self.use([](Accumulator& own) { return (own.*Getter)(); });
}

}  // namespace

void bind_accumulator(nb::module_& module) {
  using Self = PythonAccumulator;
  nb::register_exception_translator(raise_os_error);
  nb::class_<Self>(module, "Accumulator")
      .def_static(
          "make",
          [](const nb::tuple& settings, nb::handle backend, nb::handle threads) {
            return make_accumulator(backend, threads,
                                    [options = task_options(settings)](auto context) {
                                      return Accumulator(options, std::move(context));
                                    });
          },
          "options"_a, "backend"_a.none(), "threads"_a.none())
      .def_static(
          "load",
          [](const std::filesystem::path& path, nb::handle backend, nb::handle threads) {
            return make_accumulator(backend, threads, [&](auto context) {
              return Accumulator::load(path, std::move(context));
            });
          },
          "path"_a, "backend"_a.none(), "threads"_a.none())
      .def_static(
          "from_bytes",
          [](nb::handle buffer, nb::handle backend, nb::handle threads) {
            const Message message = message_of(buffer);
            return make_accumulator(backend, threads, [&](auto context) {
              return Accumulator::deserialize(message.bytes, std::move(context));
            });
          },
          "buffer"_a, "backend"_a.none(), "threads"_a.none())
      .def("update", &Self::update, "y_true"_a, "y_pred"_a, "extras"_a.none(), "stream"_a.none(),
           "hold"_a)
      .def("merge", &Self::merge)
      .def("compute", &Self::compute, "ci"_a.none(), "cluster"_a.none(), "class_order"_a,
           "communicator"_a.none(), "progress"_a.none())
      .def("reset", [](Self& self) { self.use([](Accumulator& own) { own.reset(); }); })
      .def("describe", &Self::describe)
      .def("rows", count<&Accumulator::rows>)
      .def("batches", count<&Accumulator::batches>)
      .def("bytes", count<&Accumulator::bytes>)
      .def("notes",
           [](Self& self) {
             const std::string notes = self.use([](Accumulator& own) { return own.notes; });
             return nb::bytes(notes.data(), notes.size());
           })
      .def("to_bytes",
           [](Self& self, const std::string& notes) {
             const auto bytes = self.use([&](Accumulator& own) {
               own.notes = notes;
               return std::make_shared<const std::vector<std::byte>>(own.serialize());
             });
             return to_numpy({*bytes, bytes});
           })
      .def("save", [](Self& self, const std::filesystem::path& path, const std::string& notes) {
        self.use([&](Accumulator& own) {
          own.notes = notes;
          own.save(path);
        });
      });
}

}  // namespace cumetrics::bindings
