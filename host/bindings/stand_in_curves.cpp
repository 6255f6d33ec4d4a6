#include <algorithm>

#include "host/bindings/arrays.hpp"
#include "host/bindings/context.hpp"
#include "host/bindings/stand_in.hpp"

// The "counts" curve in the orders, and with the end points, that scikit-learn gives its curves.
namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using Vector = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// By falling threshold, from the origin at -1 to the last point at `size - 1`.
class CountsCurve {
 public:
  CountsCurve(PythonContext& context, nb::handle y_true, nb::handle y_score, nb::handle weights,
              nb::handle positive) {
    Borrowed arrays;
    const ArrayView truth = arrays.view(y_true, "y_true");
    const ArrayView scores = arrays.view(y_score, "y_score");
    const BinaryOptions options{.metrics = std::vector<std::string>{},
                                .curves = {"counts"},
                                .weights = arrays.optional_view(weights, "sample_weight"),
                                .positive = label_from_python(positive)};
    const Report report =
        without_gil([&] { return binary(context.context(), truth, scores, options); });
    const Curve& curve = report.curve("counts");
    tp_ = curve.at("tp");
    fp_ = curve.at("fp");
    thresholds_ = curve.at("thresholds");
  }

  [[nodiscard]] std::int64_t last() const { return std::ssize(tp_) - 1; }
  [[nodiscard]] double tp(std::int64_t i) const { return i < 0 ? 0 : tp_[i]; }
  [[nodiscard]] double fp(std::int64_t i) const { return i < 0 ? 0 : fp_[i]; }
  [[nodiscard]] double threshold(std::int64_t i) const {
    return i < 0 ? std::numeric_limits<double>::infinity() : thresholds_[i];
  }
  [[nodiscard]] double positives() const { return tp(last()); }
  [[nodiscard]] double negatives() const { return fp(last()); }

  /// Whether the steps into and out of an inner point are the same.
  [[nodiscard]] bool is_midway(std::int64_t i) const {
    return tp(i + 1) - tp(i) == tp(i) - tp(i - 1) && fp(i + 1) - fp(i) == fp(i) - fp(i - 1);
  }
  /// Whether neither step at an inner point finds a positive.
  [[nodiscard]] bool is_level(std::int64_t i) const { return tp(i - 1) == tp(i + 1); }

 private:
  Series tp_;
  Series fp_;
  Series thresholds_;
};

/// The arrays of `point(i)` for each i that `keeps` from `first` to `last`, which may be lower.
template <class Keeps, class Point>
nb::list tabulate(std::int64_t first, std::int64_t last, Keeps keeps, Point point) {
  const std::int64_t step = last < first ? -1 : 1;
  std::size_t count = 0;
  for (std::int64_t i = first; i != last + step; i += step) count += keeps(i);

  std::array<double*, std::tuple_size_v<decltype(point(0))>> next = {};
  nb::list arrays;
  for (double*& start : next) {
    const NewArray array({count});
    start = array.data();
    arrays.append(array.array());
  }
  for (std::int64_t i = first; i != last + step; i += step) {
    if (!keeps(i)) continue;
    const auto values = point(i);
    for (std::size_t column = 0; column < next.size(); ++column) *next[column]++ = values[column];
  }
  return arrays;
}

nb::list cells(const CountsCurve& c) {
  return tabulate(
      0, c.last(), [](std::int64_t) { return true; },
      [&](std::int64_t i) {
        return std::array{c.negatives() - c.fp(i), c.fp(i), c.positives() - c.tp(i), c.tp(i),
                          c.threshold(i)};
      });
}

nb::list roc(const CountsCurve& c, bool thin) {
  return tabulate(
      -1, c.last(),
      [&](std::int64_t i) { return !thin || i <= 0 || i == c.last() || !c.is_midway(i); },
      [&](std::int64_t i) {
        return std::array{c.fp(i) / c.negatives(), c.tp(i) / c.positives(), c.threshold(i)};
      });
}

nb::list precision_recall(const CountsCurve& c, bool thin) {
  return tabulate(
      c.last(), -1,
      [&](std::int64_t i) { return !thin || i <= 0 || i == c.last() || !c.is_level(i); },
      [&](std::int64_t i) {
        if (i < 0) return std::array{1., 0., c.threshold(i)};
        return std::array{c.tp(i) / (c.tp(i) + c.fp(i)),
                          c.positives() > 0 ? c.tp(i) / c.positives() : 1, c.threshold(i)};
      });
}

/// From the first point that misses no positive to the last that has no false alarm.
nb::list detection_error(const CountsCurve& c, bool thin) {
  const auto keeps = [&](std::int64_t i) {
    return !thin || i < 0 || i == c.last() || !c.is_level(i);
  };
  std::int64_t clean = -1;
  for (std::int64_t i = 0; i <= c.last() && c.fp(i) == 0; ++i) clean = keeps(i) ? i : clean;
  std::int64_t complete = -1;
  while (c.tp(complete) < c.positives()) ++complete;
  return tabulate(
      complete, clean, [&](std::int64_t i) { return complete >= clean && keeps(i); },
      [&](std::int64_t i) {
        return std::array{c.fp(i) / c.negatives(), (c.positives() - c.tp(i)) / c.positives(),
                          c.threshold(i)};
      });
}

nb::tuple trapezoid(const Vector& x, const Vector& y) {
  if (x.size() != y.size()) throw std::invalid_argument("x and y differ in length");
  const double* across = x.data();
  const double* up = y.data();
  const std::size_t size = x.size();
  constexpr std::size_t block = 256;
  long double area = 0;
  double widest = 0;
  double narrowest = 0;
  for (std::size_t begin = 1; begin < size; begin += block) {
    double part = 0;
    for (std::size_t i = begin, end = std::min(size, begin + block); i < end; ++i) {
      const double width = across[i] - across[i - 1];
      part += width * (up[i] + up[i - 1]);
      widest = width > widest ? width : widest;
      narrowest = width < narrowest ? width : narrowest;
    }
    area += part;
  }
  return nb::make_tuple(static_cast<double>(area / 2), widest > 0, narrowest < 0);
}

}  // namespace

void bind_stand_in_curves(nb::module_& module) {
  nb::class_<CountsCurve>(module, "CountsCurve")
      .def(nb::init<PythonContext&, nb::handle, nb::handle, nb::handle, nb::handle>(), "context"_a,
           "y_true"_a, "y_score"_a, "weights"_a.none(), "positive"_a)
      .def_prop_ro("positives", &CountsCurve::positives)
      .def_prop_ro("negatives", &CountsCurve::negatives)
      .def("cells", cells)
      .def("roc", roc)
      .def("precision_recall", precision_recall)
      .def("detection_error", detection_error);
  module.def("trapezoid", trapezoid);
}

}  // namespace cumetrics::bindings
