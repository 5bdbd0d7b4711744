#pragma once

#include <locale>
#include <sstream>
#include <string>

#include "windrow/error.hpp"

namespace windrow {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void fail(ErrorCode code, const Parts&... parts) {
  throw Error(code, join(parts...));
}

}  // namespace windrow
