#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <string_view>

namespace windrow::test {

/// Runs each test in an empty folder of its own, so that files have short, relative names.
class InScratchFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::string folder = testing::TempDir() + "/windrow-test-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    folder_ = std::filesystem::absolute(folder);
    std::filesystem::current_path(folder_);
  }

  void TearDown() override {
    std::filesystem::current_path(home_);
    std::filesystem::remove_all(folder_);
  }

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};

/// Returns the name.
inline std::string save(const std::string& name, std::string_view bytes) {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

inline std::string contents(const std::string& name) {
  std::ifstream file(name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

using Names = std::set<std::string>;

inline Names files_here() {
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator(".")) {
    names.insert(entry.path().filename().string());
  }
  return names;
}

inline testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << text << "\" lacks \"" << part << "\"";
}

/// The text of a Matrix Market file with one entry, i, at each (i, i).
inline std::string diagonal_matrix(int n) {
  const std::string size = std::to_string(n) + " ";
  std::string text = "%%MatrixMarket matrix coordinate real general\n" + size + size + size + "\n";
  for (int i = 1; i <= n; ++i) {
    const std::string field = std::to_string(i) + " ";
    text.append(field).append(field).append(field) += '\n';
  }
  return text;
}

}  // namespace windrow::test
