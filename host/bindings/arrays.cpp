#include "host/bindings/arrays.hpp"

#include <nanobind/stl/string.h>

#include <array>
#include <cumetrics/error.hpp>
#include <string_view>

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using Code = nb::dlpack::dtype_code;

[[noreturn]] void refuse_dtype(const std::string& argument) {
  throw InputError(argument + " must hold booleans, integers or floats of 16 to 64 bits");
}

DType dtype_of(Code code, std::int64_t bits, const std::string& argument) {
  constexpr std::array<std::pair<Code, DType>, 13> known = {{
      {Code::Bool, DType::boolean},
      {Code::Int, DType::int8},
      {Code::Int, DType::int16},
      {Code::Int, DType::int32},
      {Code::Int, DType::int64},
      {Code::UInt, DType::uint8},
      {Code::UInt, DType::uint16},
      {Code::UInt, DType::uint32},
      {Code::UInt, DType::uint64},
      {Code::Bfloat, DType::bfloat16},
      {Code::Float, DType::float16},
      {Code::Float, DType::float32},
      {Code::Float, DType::float64},
  }};
  for (const auto& [known_code, dtype] : known) {
    if (known_code == code && std::int64_t{8} * size_of(dtype) == bits) return dtype;
  }
  refuse_dtype(argument);
}

/// From the last letter of a `struct` format.
Code code_of(std::string_view format, const std::string& argument) {
  const auto among = [&](std::string_view letters) {
    return letters.find(format.back()) != std::string_view::npos;
  };
  if (among("?")) return Code::Bool;
  if (among("bhilq")) return Code::Int;
  if (among("BHILQ")) return Code::UInt;
  if (among("efd") && format.find('Z') == std::string_view::npos) return Code::Float;
  refuse_dtype(argument);
}

/// `unit` is the bytes in one step of `strides`.
template <class Size>
ArrayView shaped(ArrayView view, std::size_t dimensions, const Size* shape, const Size* strides,
                 std::int64_t unit, const std::string& argument) {
  if (dimensions != 1 && dimensions != 2) {
    throw InputError(argument + " has " + std::to_string(dimensions) +
                     " dimensions; it must be a vector, or a matrix with one row a sample");
  }
  view.rows = shape[0];
  view.stride = strides[0] * unit;
  if (dimensions == 2) {
    view.columns = shape[1];
    view.column_stride = strides[1] * unit;
  }
  return view;
}

}  // namespace

Borrowed::~Borrowed() {
  for (Py_buffer& buffer : buffers_) PyBuffer_Release(&buffer);
}

ArrayView Borrowed::view(nb::handle array, const std::string& argument) {
  // Unlike DLPack, the buffer protocol takes strides that are not whole elements.
  if (!PyCapsule_CheckExact(array.ptr())) {
    Py_buffer& buffer = buffers_.emplace_back();
    if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_RECORDS_RO) != 0) throw nb::python_error();
    const DType dtype = dtype_of(code_of(buffer.format, argument), 8 * buffer.itemsize, argument);
    return shaped({buffer.buf, dtype, 0}, buffer.ndim, buffer.shape, buffer.strides, 1, argument);
  }

  const auto& tensor = tensors_.emplace_back(nb::cast<nb::ndarray<nb::ro>>(array, false));
  const int place = tensor.device_type();
  const bool on_host = place == nb::device::cpu::value || place == nb::device::cuda_host::value;
  if (!on_host && place != nb::device::cuda::value && place != nb::device::cuda_managed::value) {
    throw InputError(argument + " is on a device that is neither the CPU nor a CUDA GPU");
  }
  if (tensor.dtype().lanes != 1) refuse_dtype(argument);
  const DType dtype =
      dtype_of(static_cast<Code>(tensor.dtype().code), tensor.dtype().bits, argument);
  return shaped({tensor.data(), dtype, 0, on_host ? host : tensor.device_id()}, tensor.ndim(),
                tensor.shape_ptr(), tensor.stride_ptr(), size_of(dtype), argument);
}

std::optional<ArrayView> Borrowed::optional_view(nb::handle array, const std::string& argument) {
  if (array.is_none()) return {};
  return view(array, argument);
}

std::vector<Model> Borrowed::models(nb::handle by_name, const TaskOptions& options) {
  const bool are_scores = std::holds_alternative<BinaryOptions>(options) ||
                          std::holds_alternative<MultilabelOptions>(options);
  std::vector<Model> all;
  for (const auto& [name, array] : nb::borrow<nb::dict>(by_name)) {
    all.push_back({nb::cast<std::string>(name), view(array, are_scores ? "y_score" : "y_pred")});
  }
  return all;
}

}  // namespace cumetrics::bindings
