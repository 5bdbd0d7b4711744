// The limits of control groups, read from a copy of the kernel's files.

#include "io/memory_limit.hpp"

#include "scratch_folder.hpp"

namespace windrow::test {
namespace {

using ControlGroup = InScratchFolder;

void put(const std::filesystem::path& path, std::string_view text) {
  std::filesystem::create_directories(path.parent_path());
  save(path, text);
}

TEST_F(ControlGroup, TheLeastLimitOnTheWayUpCounts) {
  EXPECT_EQ(io::control_group_limit("."), std::nullopt);
  put("proc/self/cgroup", "0::/jobs/job:7\n");
  put("sys/fs/cgroup/jobs/job:7/memory.max", "max\n");
  put("sys/fs/cgroup/other/memory.max", "1000\n");
  EXPECT_EQ(io::control_group_limit("."), std::nullopt);
  put("sys/fs/cgroup/jobs/memory.max", "8000000000\n");
  EXPECT_EQ(io::control_group_limit("."), 8e9);
  put("sys/fs/cgroup/jobs/job:7/memory.max", "9000000000\n");
  EXPECT_EQ(io::control_group_limit("."), 8e9);
  put("sys/fs/cgroup/jobs/job:7/memory.max", "7000000000\n");
  EXPECT_EQ(io::control_group_limit("."), 7e9);
}

TEST_F(ControlGroup, AContainerOfVersion1SeesItsOwnAtTheTop) {
  put("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/a1\n0::/\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000000000\n");
  put("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n");
  EXPECT_EQ(io::control_group_limit("."), 2e9);
}

}  // namespace
}  // namespace windrow::test
