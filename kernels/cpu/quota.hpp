#pragma once

#include <filesystem>
#include <optional>

namespace cumetrics::kernels::cpu {

/// The cores' worth of time that this process's control groups allow, rounded up; nothing if there
/// is no limit. `root` holds `proc` and `sys`.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace cumetrics::kernels::cpu
