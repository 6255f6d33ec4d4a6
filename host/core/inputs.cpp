#include "host/core/inputs.hpp"

#include <cumetrics/error.hpp>

#include <utility>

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

constexpr std::int64_t most_columns = 10'000'000;

/// Checks each array against the truth, and finds the one device that any of them is on.
class ShapeCheck {
 public:
  explicit ShapeCheck(const ArrayView& truth) : truth_(truth) {}

  void add(std::string_view argument, const ArrayView& view, std::int64_t columns) {
    const auto refuse = [&](const std::string& problem) {
      throw InputError(std::string(argument) + " " + problem);
    };
    if (view.rows < 0 || view.columns < 1) refuse("has no columns or a negative size");
    if (view.columns > most_columns)
      refuse("has more than " + std::to_string(most_columns) + " columns");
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

std::string argument_of(Task task, const std::string& model) {
  const std::string base = task == Task::binary || task == Task::multilabel ? "y_score" : "y_pred";
  return model.empty() ? base : base + "[" + quoted(model) + "]";
}

int check_shapes(Task task, const Arrays& arrays) {
  const std::int64_t outputs =
      task == Task::regression || task == Task::multilabel ? arrays.truth.columns : 1;
  ShapeCheck shapes(arrays.truth);
  shapes.add("y_true", arrays.truth, outputs);
  for (const Model& model : arrays.models) {
    shapes.add(argument_of(task, model.name), model.predictions,
               task == Task::multiclass ? model.predictions.columns : outputs);
  }
  for (const auto& [name, view] : {std::pair{"weights", &arrays.weights},
                                   {"by", &arrays.by},
                                   {"group", &arrays.group},
                                   {"cluster", &arrays.cluster}}) {
    if (*view) shapes.add(name, **view, 1);
  }
  return shapes.device;
}

Inputs::Inputs(const Venue& venue, Task task, const Arrays& arrays, Missing missing, bool resampled)
    : venue_(venue), drop_nan_(missing == Missing::drop), resampled_(resampled) {
  Engine& engine = venue.engine;
  const int device = check_shapes(task, arrays);
  executor_ = venue.executor != nullptr ? venue.executor : &engine.executor_for(device);
  on_device_ = executor_->enter();
  truth_ = engine.place(*executor_, arrays.truth);
  bool several_columns = arrays.models.size() > 1 || arrays.by || arrays.group || arrays.cluster;
  for (const Model& model : arrays.models) {
    arguments_.push_back(argument_of(task, model.name));
    predictions_.push_back(engine.place(*executor_, model.predictions));
    several_columns |= model.predictions.columns > 1;
  }
  const std::array<std::pair<const std::optional<ArrayView>&, kernels::Column&>, 4> vectors = {
      {{arrays.weights, weights_},
       {arrays.by, by_},
       {arrays.group, group_},
       {arrays.cluster, cluster_}}};
  for (const auto& [view, column] : vectors) {
    if (view) column = engine.place(*executor_, *view);
  }

  // A read sees one column of one model, so it must be told of NaN in any other.
  if (drop_nan_ && arrays.truth.rows > 0 && several_columns) {
    std::vector<ArrayView> views = {truth_.view};
    for (const kernels::Column& column : predictions_) views.push_back(column.view);
    for (const auto& [view, column] : vectors) {
      if (view) views.push_back(column.view);
    }
    incomplete_ = executor_->find_incomplete(views);
  }
}

Table Inputs::table(std::size_t model) const {
  return {executor_,
          {truth_.view, predictions_[model].view, weights_.view, incomplete_.view, drop_nan_},
          group_.view,
          {0, truth_.view.rows},
          arguments_[model],
          resampled_,
          &venue_.engine,
          venue_.reader,
          venue_.ranks,
          model};
}

}  // namespace core
}  // namespace cumetrics
