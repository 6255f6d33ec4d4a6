#pragma once

#include "host/core/inputs.hpp"

namespace cumetrics::core {

/// An accumulator holds a batch's arrays in this order, with the models' predictions last.
enum Field : std::uint8_t {
  truth_field,
  weights_field,
  by_field,
  group_field,
  cluster_field,
  first_model
};

/// An absent array has no columns.
struct Shape {
  DType dtype = DType::float64;
  std::int64_t columns = 0;

  bool operator==(const Shape&) const = default;
  [[nodiscard]] std::int64_t row_bytes() const { return columns * size_of(dtype); }
};

/// What is known of all of an accumulator's batches.
struct Outline {
  std::int64_t rows = 0;
  std::int64_t batches = 0;
  std::vector<std::string> models;
  /// By `Field`, in dtypes that hold every value so far.
  std::vector<Shape> shapes;
  /// For binary and multilabel: the label that is neither positive nor ignored.
  std::optional<Number> negative;

  [[nodiscard]] std::span<const Shape> predictions() const {
    return std::span(shapes).subspan(first_model);
  }
  [[nodiscard]] std::int64_t row_bytes() const;
  /// What messages call an array.
  [[nodiscard]] std::string argument(Task task, std::size_t field) const;
  /// Arrays of these shapes without rows, in host memory.
  [[nodiscard]] std::vector<ArrayView> empty_views() const;
};

template <class Archive>
void fields(Archive& archive, Shape& shape) {
  archive(shape.dtype, shape.columns);
}

template <class Archive>
void fields(Archive& archive, Outline& outline) {
  archive(outline.rows, outline.batches, outline.models, outline.shapes, outline.negative);
}

/// By `Field`.
std::vector<ArrayView> views_of(const Arrays& arrays);
Outline outline_of(const Arrays& arrays);

/// Throws `InputError` if the later rows do not fit the earlier ones.
Outline joined(const Outline& earlier, const Outline& later, Task task,
               const std::vector<std::string>& label_names);

/// The reverse of `views_of`.
class NamedViews {
 public:
  NamedViews(std::span<const ArrayView> views, std::span<const std::string> models);
  NamedViews(const NamedViews&) = delete;
  NamedViews& operator=(const NamedViews&) = delete;

  Arrays arrays;

 private:
  std::vector<Model> models_;
};

}  // namespace cumetrics::core
