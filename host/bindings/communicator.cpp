#include "host/bindings/communicator.hpp"

#include <nanobind/ndarray.h>

#include "host/bindings/context.hpp"

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;

struct Buffer {
  explicit Buffer(nb::handle object) {
    if (PyObject_GetBuffer(object.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(&view); }

  Py_buffer view = {};
};

std::vector<Message> messages_of(nb::handle buffers) {
  std::vector<Message> messages;
  for (const nb::handle buffer : buffers) messages.push_back(message_of(buffer));
  return messages;
}

}  // namespace

Message message_of(nb::handle buffer) {
  const auto held = make_held<Buffer>(buffer);
  return {{static_cast<const std::byte*>(held->view.buf), static_cast<std::size_t>(held->view.len)},
          held};
}

nb::object to_numpy(Message message) {
  auto* kept = new Message(std::move(message));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<Message*>(held); });
  // NumPy wants an address even for no bytes, and PyTorch an array that it could write to.
  void* data =
      kept->bytes.empty() ? static_cast<void*>(kept) : const_cast<std::byte*>(kept->bytes.data());
  return nb::cast(nb::ndarray<nb::numpy, std::uint8_t>(data, {kept->bytes.size()}, owner));
}

PythonCommunicator::PythonCommunicator(nb::handle object)
    : object_(object),
      rank_(nb::cast<int>(object.attr("rank"))),
      size_(nb::cast<int>(object.attr("size"))) {}

std::vector<Message> PythonCommunicator::all_gather(Message own) {
  const nb::gil_scoped_acquire locked;
  return messages_of(object_.attr("all_gather")(to_numpy(std::move(own))));
}

std::vector<Message> PythonCommunicator::all_to_all(std::vector<Message> to_each) {
  const nb::gil_scoped_acquire locked;
  nb::list arrays;
  for (Message& message : to_each) arrays.append(to_numpy(std::move(message)));
  return messages_of(object_.attr("all_to_all")(arrays));
}

}  // namespace cumetrics::bindings
