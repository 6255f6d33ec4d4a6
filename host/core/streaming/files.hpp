#pragma once

#include <filesystem>
#include <span>
#include <vector>

// Each of these throws `std::filesystem::filesystem_error`.
namespace cumetrics::core {

/// Writes a file beside `path`, flushes it to the disk and renames it, so that a crash leaves the
/// old file or the new one.
void replace_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] std::uint64_t size() const;
  /// Up to `count` bytes from the start.
  [[nodiscard]] std::vector<std::byte> read(std::uint64_t count) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace cumetrics::core
