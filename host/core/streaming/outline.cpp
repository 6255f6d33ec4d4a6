#include "host/core/streaming/outline.hpp"

#include <algorithm>
#include <cumetrics/error.hpp>

#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

/// Where a 64-bit integer becomes a float64, `Sheet` checks that it fits.
DType common_dtype(DType a, DType b) {
  if (a == b) return a;
  const auto both = [=](auto test) { return test(a) && test(b); };
  const auto is_whole = [](DType dtype) {
    return kernels::encoding_of(dtype).kind != kernels::Encoding::Kind::floating;
  };
  if (both([](DType dtype) { return size_of(dtype) <= 2 || dtype == DType::float32; })) {
    return DType::float32;
  }
  if (both([&](DType dtype) { return is_whole(dtype) && dtype != DType::uint64; })) {
    return DType::int64;
  }
  const auto is_unsigned = [&](DType dtype) {
    return is_whole(dtype) &&
           (kernels::encoding_of(dtype).flip != kernels::encoding_of(dtype).sign - 1);
  };
  return both(is_unsigned) ? DType::uint64 : DType::float64;
}

std::string models_text(const std::vector<std::string>& models) {
  if (models == std::vector<std::string>{""}) return "one array";
  std::vector<std::string> names(models.size());
  std::ranges::transform(models, names.begin(), quoted);
  return "the models " + listed(names);
}

}  // namespace

std::int64_t Outline::row_bytes() const {
  std::int64_t bytes = 0;
  for (const Shape& shape : shapes) bytes += shape.row_bytes();
  return bytes;
}

std::string Outline::argument(Task task, std::size_t field) const {
  if (field >= first_model) return argument_of(task, models[field - first_model]);
  return std::array{"y_true", "weights", "by", "group", "cluster"}.at(field);
}

std::vector<ArrayView> Outline::empty_views() const {
  static constexpr double address = 0;
  std::vector<ArrayView> views;
  for (const Shape& shape : shapes) {
    ArrayView& view = views.emplace_back(shape.columns > 0 ? &address : nullptr, shape.dtype, 0);
    view.columns = shape.columns;
  }
  return views;
}

std::vector<ArrayView> views_of(const Arrays& arrays) {
  ArrayView absent;
  absent.columns = 0;
  std::vector<ArrayView> views = {arrays.truth, arrays.weights.value_or(absent),
                                  arrays.by.value_or(absent), arrays.group.value_or(absent),
                                  arrays.cluster.value_or(absent)};
  for (const Model& model : arrays.models) views.push_back(model.predictions);
  return views;
}

Outline outline_of(const Arrays& arrays) {
  Outline outline;
  outline.rows = arrays.truth.rows;
  outline.batches = 1;
  for (const Model& model : arrays.models) outline.models.push_back(model.name);
  outline.shapes.reserve(first_model + arrays.models.size());
  for (const ArrayView& view : views_of(arrays))
    outline.shapes.push_back({view.dtype, view.columns});
  return outline;
}

Outline joined(const Outline& earlier, const Outline& later, Task task,
               const std::vector<std::string>& label_names) {
  // Rows decide the shapes. Failing those, an empty batch does.
  const bool is_first = earlier.rows == 0 && (later.rows > 0 || earlier.batches == 0);
  Outline both = is_first ? later : earlier;
  both.rows = earlier.rows + later.rows;
  both.batches = earlier.batches + later.batches;
  if (earlier.rows == 0 || later.rows == 0) return both;

  if (earlier.models != later.models) {
    throw InputError(argument_of(task, "") + " is " + models_text(later.models) +
                     ", but for earlier rows it was " + models_text(earlier.models));
  }
  for (std::size_t field = 0; field < both.shapes.size(); ++field) {
    const auto [dtype, columns] = later.shapes[field];
    Shape& shape = both.shapes[field];
    if (columns == shape.columns) {
      // Narrow scores may have been folded, and a ledger's are float64.
      const bool narrow =
          field >= first_model && std::min(size_of(shape.dtype), size_of(dtype)) <= 2;
      shape.dtype = common_dtype(shape.dtype, dtype);
      if (narrow && kernels::has_residue(shape.dtype)) shape.dtype = DType::float64;
    } else if (columns == 0 || shape.columns == 0) {
      throw InputError(both.argument(task, field) + (columns == 0 ? " is not" : " is") +
                       " given, but for earlier rows it was" + (columns == 0 ? "" : " not") +
                       "; give it with every batch or with none");
    } else {
      throw InputError(both.argument(task, field) + " has " + counted(columns, "column") +
                       ", but for earlier rows it had " + std::to_string(shape.columns));
    }
  }
  if (!both.negative) both.negative = later.negative;
  if (later.negative && both.negative && *later.negative != *both.negative) {
    throw InputError("y_true has the label " + label_text(*later.negative, label_names) +
                     ", and earlier rows have " + label_text(*both.negative, label_names) +
                     ", but only one label can be the negative one" +
                     (task == Task::binary ? "; to leave a label out, use ignore=..." : ""));
  }
  return both;
}

NamedViews::NamedViews(std::span<const ArrayView> views, std::span<const std::string> models) {
  for (const std::string& name : models) {
    models_.push_back({name, views[first_model + models_.size()]});
  }
  const auto optional = [&](Field field) {
    return views[field].columns > 0 ? std::optional(views[field]) : std::nullopt;
  };
  arrays = {views[truth_field],      models_,
            optional(weights_field), optional(by_field),
            optional(group_field),   optional(cluster_field)};
}

}  // namespace cumetrics::core
