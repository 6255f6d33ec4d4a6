#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "host/bindings/arrays.hpp"
#include "host/bindings/context.hpp"
#include "host/bindings/results.hpp"
#include "host/bindings/stand_in.hpp"
#include "host/core/engine.hpp"
#include "host/core/keys.hpp"

// Which values an array holds. scikit-learn decides on these what the task is, and looks at rows of
// weight zero too.
namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;

/// Every element of an array, read where it lives.
class Elements {
 public:
  Elements(Context& context, const ArrayView& view)
      : executor_(context.engine().executor_for(view.device)),
        encoding_(kernels::encoding_of(view.dtype)) {
    ArrayView matrix = view;
    if (matrix.columns > 1 && std::abs(matrix.column_stride) < std::abs(matrix.stride)) {
      const bool gapless = matrix.stride == matrix.columns * matrix.column_stride;
      if (gapless || matrix.columns > matrix.rows) {
        std::swap(matrix.rows, matrix.columns);
        std::swap(matrix.stride, matrix.column_stride);
      }
    }
    if (matrix.column_stride == matrix.rows * matrix.stride) {
      matrix.rows *= std::exchange(matrix.columns, 1);
    }
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      segments_.push_back(kernels::one_class(matrix.column(column), {}, {}, false));
    }
  }

  /// The keys of all but `except`; none if there is a NaN.
  kernels::Range<std::uint64_t> keys(kernels::OptionalKey except = {}) {
    for (kernels::BinarySegment& segment : segments_) segment.rule.positive = except;
    const auto on_device = executor_.enter();
    kernels::Range<std::uint64_t> range;
    for (const auto& statistics : executor_.binary(segments_, {})) {
      if (statistics.faults.any()) return {};
      range = merge(range, statistics.tally.negative_label_keys);
    }
    return range;
  }

  [[nodiscard]] Number value(std::uint64_t key) const {
    return core::number_of_key(key, encoding_);
  }

 private:
  kernels::Executor& executor_;
  kernels::Encoding encoding_;
  std::vector<kernels::BinarySegment> segments_;
};

nb::tuple extent(PythonContext& context, nb::handle array) {
  Borrowed arrays;
  Elements elements(context.context(), arrays.view(array, "an array"));
  const auto keys = without_gil([&] { return elements.keys(); });
  if (keys.empty()) return nb::make_tuple(undefined, undefined);
  return nb::make_tuple(static_cast<double>(elements.value(keys.high)),
                        static_cast<double>(elements.value(keys.low)));
}

nb::list two_values(PythonContext& context, nb::handle array) {
  Borrowed arrays;
  Elements elements(context.context(), arrays.view(array, "an array"));
  const auto keys = without_gil([&] {
    const auto all = elements.keys();
    const bool settled = all.empty() || all.high - all.low <= 1;
    if (settled || elements.keys({all.low, true}).low == all.high) return all;
    return kernels::Range<std::uint64_t>{};
  });
  nb::list values;
  if (!keys.empty()) values.append(label_to_python(elements.value(keys.high)));
  if (keys.low < keys.high) values.append(label_to_python(elements.value(keys.low)));
  return values;
}

nb::object positions(PythonContext& context, nb::handle array, const nb::list& classes) {
  Borrowed arrays;
  const ArrayView labels = arrays.view(array, "an array");
  std::map<std::uint64_t, float> by_key;
  for (std::size_t position = 0; position < classes.size(); ++position) {
    if (classes[position].is_none()) continue;
    const auto key =
        core::key_of(label_from_python(classes[position]), kernels::encoding_of(labels.dtype));
    if (key.present) by_key[key.key] = static_cast<float>(position);
  }
  std::vector<std::uint64_t> keys;
  std::vector<float> codes;
  for (const auto& [key, code] : by_key) {
    keys.push_back(key);
    codes.push_back(code);
  }

  const NewArray<float> result({static_cast<std::size_t>(labels.rows)});
  without_gil([&] {
    kernels::Executor& executor = context.context().engine().executor_for(labels.device);
    const auto on_device = executor.enter();
    const kernels::Column placed = executor.encode(labels, keys, codes);
    const kernels::Column encoded = executor.to_host(placed.view);
    std::copy_n(static_cast<const float*>(encoded.view.data), labels.rows, result.data());
  });
  return result.array();
}

nb::tuple factorize(
    const nb::ndarray<const std::uint8_t, nb::ndim<2>, nb::c_contig, nb::device::cpu>& text) {
  const auto* bytes = reinterpret_cast<const char*>(text.data());
  const std::size_t width = text.shape(1);
  const NewArray<std::int64_t> codes({text.shape(0)});
  std::vector<std::size_t> first_rows;
  without_gil([&] {
    std::unordered_map<std::string_view, std::size_t> seen;
    for (std::size_t row = 0; row < text.shape(0); ++row) {
      const auto [entry, is_new] = seen.try_emplace({bytes + row * width, width}, seen.size());
      if (is_new) first_rows.push_back(row);
      codes.data()[row] = static_cast<std::int64_t>(entry->second);
    }
  });
  return nb::make_tuple(codes.array(), first_rows);
}

}  // namespace

Number label_from_python(nb::handle label) {
  if (std::int64_t whole = 0; nb::try_cast(label, whole, false)) return whole;
  if (std::uint64_t whole = 0; nb::try_cast(label, whole, false)) return whole;
  return nb::cast<double>(label);
}

void bind_stand_in_values(nb::module_& module) {
  module.attr("UNLISTED") = static_cast<int>(kernels::Codebook::unknown);
  module.def("extent", extent);
  module.def("two_values", two_values);
  module.def("positions", positions);
  module.def("factorize", factorize);
}

}  // namespace cumetrics::bindings
