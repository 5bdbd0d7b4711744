// Runs the tests on one device: [--device=NAME] [--threads=N] [--tuning=TEXT] [--seeds=N].

#include <gtest/gtest.h>

#include <iostream>
#include <map>
#include <string>

#include "support/testbed.hpp"

namespace windrow::test {
namespace {

constexpr int skipped = 77;

std::map<std::string, std::string>& settings() {
  static std::map<std::string, std::string> values{
      {"--device", "cpu"}, {"--threads", "0"}, {"--tuning", ""}, {"--seeds", "24"}};
  return values;
}

}  // namespace

Device test_device(DeviceOptions options) {
  options.tuning = settings()["--tuning"] + "," + options.tuning;
  if (options.threads == 0) options.threads = std::stoi(settings()["--threads"]);
  return Device::named(settings()["--device"], options);
}

int seed_count() { return std::stoi(settings()["--seeds"]); }

}  // namespace windrow::test

int main(int argc, char** argv) {
  using namespace windrow;
  testing::InitGoogleTest(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    const std::string name = argument.substr(0, argument.find('='));
    if (name == argument || !test::settings().contains(name)) {
      std::cerr << "unknown argument " << argument << '\n';
      return 2;
    }
    test::settings()[name] = argument.substr(name.size() + 1);
  }

  try {
    std::cout << "Testing on: " << test::test_device().description() << '\n';
  } catch (const Error& error) {
    const bool absent = error.code() == ErrorCode::device_unavailable ||
                        std::string(error.what()).find("this processor has") != std::string::npos;
    std::cout << (absent ? "Skipped: " : "") << error.what() << '\n';
    return absent ? test::skipped : 1;
  }

  if (RUN_ALL_TESTS() != 0) return 1;
  return testing::UnitTest::GetInstance()->successful_test_count() > 0 ? 0 : test::skipped;
}
