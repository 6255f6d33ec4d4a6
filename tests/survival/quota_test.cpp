#include "kernels/cpu/quota.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <string>

namespace cumetrics::kernels::cpu {
namespace {

/// The quota of a system that has these files.
std::optional<int> quota_with(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root =
      std::filesystem::temp_directory_path() / ("cumetrics-quota-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  const std::optional<int> quota = cpu_quota(root);
  std::filesystem::remove_all(root);
  return quota;
}

TEST(Quota, IsAbsentWithoutALimit) {
  EXPECT_EQ(quota_with({}), std::nullopt);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/cpu.max", "max 100000"}}),
            std::nullopt);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "3:cpu:/"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}}),
            std::nullopt);
}

TEST(Quota, IsTheLeastOfTheGroupAndItsParentsRoundedUp) {
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/pods/one"},
                        {"sys/fs/cgroup/pods/cpu.max", "250000 100000"},
                        {"sys/fs/cgroup/pods/one/cpu.max", "800000 100000"}}),
            3);
}

TEST(Quota, IsFoundInAVersionOneContainerThatSeesOnlyItsOwnGroup) {
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
            1);
}

}  // namespace
}  // namespace cumetrics::kernels::cpu
