#include "host/core/streaming/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>

namespace cumetrics::core {
namespace {

[[noreturn]] void refuse(const char* action, const std::filesystem::path& path, int code = errno) {
  throw std::filesystem::filesystem_error(action, path, {code, std::generic_category()});
}

/// Returns `errno`, or 0.
int write_and_close(int descriptor, std::span<const std::byte> bytes) {
  int code = 0;
  while (code == 0 && !bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) bytes = bytes.subspan(written);
    if (written < 0 && errno != EINTR) code = errno;
  }
  if (code == 0 && ::fsync(descriptor) != 0) code = errno;
  if (::close(descriptor) != 0 && code == 0) code = errno;
  return code;
}

}  // namespace

void replace_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  // A link stays a link, to the new file.
  const std::filesystem::path target = std::filesystem::weakly_canonical(path);
  const std::filesystem::path temporary =
      target.parent_path() / (".cumetrics-" + std::to_string(std::random_device()()) + ".tmp");
  const int descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) refuse("cannot save", path);
  if (struct stat old = {}; ::stat(target.c_str(), &old) == 0)
    ::fchmod(descriptor, old.st_mode & 0777);
  int code = write_and_close(descriptor, bytes);
  if (code == 0 && ::rename(temporary.c_str(), target.c_str()) != 0) code = errno;
  if (code == 0) return;
  ::unlink(temporary.c_str());
  refuse("cannot save", path, code);
}

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) refuse("cannot load", path_);
}

InputFile::~InputFile() { ::close(descriptor_); }

std::uint64_t InputFile::size() const {
  struct stat status = {};
  if (::fstat(descriptor_, &status) != 0) refuse("cannot load", path_);
  return status.st_size;
}

std::vector<std::byte> InputFile::read(std::uint64_t count) const {
  std::vector<std::byte> bytes(count);
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t more =
        ::pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (more < 0 && errno != EINTR) refuse("cannot load", path_);
    if (more == 0) bytes.resize(done);
    if (more > 0) done += more;
  }
  return bytes;
}

}  // namespace cumetrics::core
