#include "kernels/cpu/quota.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace cumetrics::kernels::cpu {
namespace {

/// Without a limit, version 2 has "max" for the quota, and version 1 has -1.
std::optional<int> quota_in(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (!(quota > 0 && period > 0)) return {};
  return static_cast<int>(std::min(std::ceil(quota / period), 1e6));
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& root) {
  std::optional<int> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controllers:path", with no controllers in version 2.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    // A parent's limit holds too, and a container may see its own group as the top one.
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      if (const auto own = quota_in(root / "sys/fs/cgroup" / controllers / group)) {
        least = std::min(*own, least.value_or(*own));
      }
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace cumetrics::kernels::cpu
