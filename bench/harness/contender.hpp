#pragma once

#include <functional>
#include <string>

namespace windrow::bench {

/// One way to do what a case asks, set up and ready. The function owns what it needs.
struct Contender {
  std::string name;
  std::function<void()> call;
};

}  // namespace windrow::bench
