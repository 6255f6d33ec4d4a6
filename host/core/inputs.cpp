#include "host/core/inputs.hpp"

#include <cumetrics/error.hpp>

#include <cmath>

#include "host/core/text.hpp"

namespace cumetrics {

ArrayView ArrayView::with_columns(std::int64_t count) const {
  if (count < 1 || columns != 1 || rows % count != 0) {
    throw InputError(core::counted(rows * columns, "element") + " in " +
                     core::counted(columns, "column") + " cannot be viewed as " +
                     core::counted(count, "column"));
  }
  ArrayView matrix = *this;
  matrix.rows = rows / count;
  matrix.stride = stride * count;
  matrix.columns = count;
  matrix.column_stride = stride;
  return matrix;
}

namespace core {
namespace {

/// Checks each array against the truth, and finds the one device that any of them is on.
class ShapeCheck {
 public:
  explicit ShapeCheck(const ArrayView& truth) : truth_(truth) {}

  void add(std::string_view argument, const ArrayView& view, std::int64_t columns) {
    const auto refuse = [&](const std::string& problem) {
      throw InputError(std::string(argument) + " " + problem);
    };
    if (view.rows < 0 || view.columns < 1) refuse("has no columns or a negative size");
    if (view.data == nullptr && view.rows > 0) refuse("has rows but no data");
    if (view.rows != truth_.rows) {
      refuse("has " + counted(view.rows, "row") + " but y_true has " + std::to_string(truth_.rows));
    }
    if (view.columns != columns) {
      refuse("has " + counted(view.columns, "column") + " where " + std::to_string(columns) +
             (columns == 1 ? " is" : " are") + " expected");
    }
    if (view.device == host) return;
    const auto offsets =
        reinterpret_cast<std::intptr_t>(view.data) | view.stride | view.column_stride;
    if (offsets % size_of(view.dtype) != 0) refuse("is a device array that is not aligned");
    if (view.device < 0 || (device != host && device != view.device)) {
      refuse("is on device " + std::to_string(view.device) +
             "; all device arrays must be on one CUDA device");
    }
    device = view.device;
  }

  int device = host;

 private:
  const ArrayView& truth_;
};

}  // namespace

Inputs::Inputs(Engine& engine, Task task, const ArrayView& truth, std::span<const Model> models,
               const std::optional<ArrayView>& weights, Missing missing, const IntervalOptions& ci)
    : drop_nan_(missing == Missing::drop) {
  const auto* bootstrap = std::get_if<Bootstrap>(&ci);
  const std::optional<ArrayView> cluster = bootstrap ? bootstrap->cluster : std::nullopt;
  const std::int64_t outputs = task == Task::regression ? truth.columns : 1;
  ShapeCheck shapes(truth);
  shapes.add("y_true", truth, outputs);
  for (const Model& model : models) {
    std::string& argument = arguments_.emplace_back(task == Task::binary ? "y_score" : "y_pred");
    if (!model.name.empty()) argument += "[" + quoted(model.name) + "]";
    shapes.add(argument, model.predictions, outputs);
  }
  if (weights) shapes.add("weights", *weights, 1);
  if (cluster) shapes.add("cluster", *cluster, 1);

  executor_ = &engine.executor_for(shapes.device);
  truth_ = engine.place(*executor_, truth);
  for (const Model& model : models) {
    predictions_.push_back(engine.place(*executor_, model.predictions));
  }
  if (weights) weights_ = engine.place(*executor_, *weights);
  if (cluster) cluster_ = engine.place(*executor_, *cluster);

  // A read sees one output of one model, so it must be told of NaN in any other column.
  if (drop_nan_ && truth.rows > 0 && (outputs > 1 || models.size() > 1 || cluster)) {
    std::vector<ArrayView> views = {truth_.view};
    for (const kernels::Column& column : predictions_) views.push_back(column.view);
    if (cluster) views.push_back(cluster_.view);
    incomplete_ = executor_->find_incomplete(views);
  }
}

kernels::Rows Inputs::rows(std::size_t model) const {
  return {truth_.view, predictions_[model].view, weights_.view, incomplete_.view, drop_nan_};
}

void Inputs::check(std::size_t model, const kernels::Faults& faults, double total_weight) const {
  refuse_faults(faults, "y_true", arguments_[model]);
  if (!(total_weight < 1e305)) throw InputError("weights add up to more than 1e305; rescale them");
}

void refuse_faults(const kernels::Faults& faults, std::string_view truth,
                   std::string_view prediction) {
  for (int kind = 0; kind < kernels::fault_kinds; ++kind) {
    if (faults.count[kind] == 0) continue;
    const std::string_view argument =
        std::array<std::string_view, 3>{truth, prediction, "weights"}[kind < 6 ? kind % 3 : 2];
    const bool is_nan = kind <= static_cast<int>(kernels::Fault::weight_nan);
    const bool is_negative = kind == static_cast<int>(kernels::Fault::weight_negative);
    const char* noun = is_nan ? "NaN value" : is_negative ? "negative value" : "infinite value";
    throw InputError(std::string(argument) + " has " +
                     counted(static_cast<std::int64_t>(faults.count[kind]), noun) +
                     ", the first at row " + std::to_string(~faults.inverted_first_row[kind]) +
                     (is_nan ? "; to leave such rows out, use missing=\"drop\"" : ""));
  }
}

}  // namespace core
}  // namespace cumetrics
