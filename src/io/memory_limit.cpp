#include "io/memory_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <locale>
#include <string>

namespace windrow::io {
namespace {

/// Lowers `least` to the number in `file`, if there is one. No limit is written as "max".
void lower_to_number_in(const std::filesystem::path& file, std::optional<double>& least) {
  std::ifstream text(file);
  text.imbue(std::locale::classic());
  std::uint64_t number = 0;
  if (!(text >> number)) return;
  const auto bytes = static_cast<double>(number);
  least = std::min(bytes, least.value_or(bytes));
}

}  // namespace

std::optional<double> control_group_limit(const std::filesystem::path& root) {
  std::optional<double> least;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    const bool version_2 = controllers.empty();
    if (!version_2 && controllers != "memory") continue;
    // A container may have its own group at the top, and lack the folders below.
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    const char* const file = version_2 ? "memory.max" : "memory.limit_in_bytes";
    lower_to_number_in(folder / file, least);
    for (const std::filesystem::path& name : std::filesystem::path(group).relative_path()) {
      folder /= name;
      lower_to_number_in(folder / file, least);
    }
  }
  return least;
}

MemoryLimit memory_limit() {
  MemoryLimit least{
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
      "this machine has"};
  if (const auto bytes = control_group_limit(); bytes && *bytes < least.bytes) {
    least = {*bytes, "this container or control group is limited to"};
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && static_cast<double>(limit.rlim_cur) < least.bytes) {
      least = {static_cast<double>(limit.rlim_cur), "ulimit holds this process to"};
    }
  }
  return least;
}

}  // namespace windrow::io
