#include "io/host_memory.hpp"

#include <unistd.h>

#include <array>
#include <charconv>

#include "windrow/error.hpp"

namespace windrow::io {
namespace {

std::string in_gigabytes(double bytes) {
  std::array<char, 64> text{};
  const auto end = std::to_chars(text.data(), text.data() + text.size(), bytes / 1e9,
                                 std::chars_format::fixed, 1);
  return std::string(text.data(), end.ptr) + " GB";
}

}  // namespace

std::optional<std::string> memory_shortage(double bytes) {
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes <= installed) return std::nullopt;
  return "needs " + in_gigabytes(bytes) + ", and this machine has " + in_gigabytes(installed) +
         " of memory";
}

void throw_allocation_failure(std::size_t bytes) {
  throw Error(ErrorCode::out_of_memory,
              "out of host memory: could not allocate " + std::to_string(bytes) + " bytes");
}

}  // namespace windrow::io
