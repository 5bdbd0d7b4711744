// The writer: its text, and how its files appear.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cmath>
#include <csignal>
#include <future>
#include <limits>
#include <locale>
#include <random>

#include "io_checks.hpp"

namespace windrow::test {
namespace {

namespace fs = std::filesystem;
using Write = InScratchFolder;

constexpr std::array short_vector = {0.1, -2.0};
constexpr const char* short_text = "%%MatrixMarket matrix array real general\n2 1\n0.1\n-2\n";

std::string write_failure(const std::function<void()>& call) {
  return error_of(ErrorCode::write_failed, call);
}

TEST_F(Write, VectorsWithTheFewestDigits) {
  io::write_vector("y", short_vector);
  EXPECT_EQ(contents("y"), short_text);
  io::write_vector("y", std::vector<std::complex<float>>{{1.5F, -0.25F}});
  EXPECT_EQ(contents("y"), "%%MatrixMarket matrix array complex general\n1 1\n1.5 -0.25\n");
  io::write_vector("y", std::vector<double>{});
  EXPECT_TRUE(read_real_vector("y").empty());
  EXPECT_EQ(files_here(), Names{"y"});
}

TEST_F(Write, EveryDoubleReadsBackExactlyUnderEachCompression) {
  using Limits = std::numeric_limits<double>;
  std::vector<double> x = {-0.0, Limits::max(), Limits::denorm_min(), -Limits::infinity()};
  std::mt19937_64 random(1);
  while (x.size() < 10'000) {
    if (const auto value = std::bit_cast<double>(random()); !std::isnan(value)) x.push_back(value);
  }
  const std::vector<std::pair<std::string, std::string>> signatures = {
      {"y.mtx", "%%"},
      {"y.gz", "\x1F\x8B"},
      {"y.bz2", "BZh"},
      {"y.xz", "\xFD\x37zXZ"},
      {"y.zst", "\x28\xB5\x2F\xFD"}};
  for (const auto& [name, signature] : signatures) {
    io::write_vector(name, x);
    EXPECT_TRUE(contents(name).starts_with(signature)) << name;
    const std::vector<double> back = read_real_vector(name);
    ASSERT_EQ(back.size(), x.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      ASSERT_EQ(std::bit_cast<std::uint64_t>(back[i]), std::bit_cast<std::uint64_t>(x[i])) << name;
    }
  }
}

TEST_F(Write, MatricesFromAnyIndexTypeAndBase) {
  const std::string expected =
      "%%MatrixMarket matrix coordinate real general\n4 3 3\n2 3 1.5\n2 1 0\n4 2 -1\n";
  const std::vector<double> values = {1.5, 0, -1};
  using Narrow = std::vector<std::int32_t>;
  using Wide = std::vector<std::int64_t>;
  io::write_matrix("csr0", CsrView{4, 3, Wide{0, 0, 2, 2, 3}, Narrow{2, 0, 1}, values});
  io::write_matrix("csr1", CsrView{4, 3, Narrow{1, 1, 3, 3, 4}, Wide{3, 1, 2}, values, 1});
  io::write_matrix("coo0", CooView{4, 3, Narrow{1, 1, 3}, Narrow{2, 0, 1}, values});
  io::write_matrix("coo1", CooView{4, 3, Wide{2, 2, 4}, Wide{3, 1, 2}, values, 1});
  for (const char* name : {"csr0", "csr1", "coo0", "coo1"}) EXPECT_EQ(contents(name), expected);

  io::write_matrix("empty", CsrView<Complex>{.rows = 1, .cols = 2});
  EXPECT_EQ(contents("empty"), "%%MatrixMarket matrix coordinate complex general\n1 2 0\n");
}

TEST_F(Write, RefusesBadOperandsAndWritesNothing) {
  const std::vector<std::int32_t> indices = {0, 5};
  error_of(ErrorCode::invalid_matrix, [&] {
    io::write_matrix("A", CooView{2, 2, indices, indices, short_vector});
  });
  error_of(ErrorCode::wrong_memory,
           [] { io::write_vector("y", device_view(short_vector.data(), 2)); });
  error_of(ErrorCode::invalid_argument,
           [] { io::write_vector("y", host_view<double>(nullptr, 2)); });
  EXPECT_EQ(files_here(), Names{});
}

TEST_F(Write, TheLocaleChangesNothing) {
  struct German : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::vector<double> x(1000, 1234.5);
  const std::locale old = std::locale::global(std::locale(std::locale(), new German));
  io::write_vector("y", x);
  const std::vector<double> back = read_real_vector("y");
  std::locale::global(old);
  EXPECT_TRUE(contains(contents("y"), "\n1000 1\n1234.5\n"));
  EXPECT_EQ(back, x);
}

TEST_F(Write, AFailureKeepsTheOldFileAndLeavesNoOther) {
  save("y", "old");
  rlimit old{};
  getrlimit(RLIMIT_FSIZE, &old);
  const rlimit small{1000, old.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message =
      write_failure([] { io::write_vector("y", std::vector<double>(100'000, 0.5)); });
  setrlimit(RLIMIT_FSIZE, &old);
  EXPECT_EQ(message, "y: cannot write it: File too large");
  EXPECT_EQ(contents("y"), "old");
  EXPECT_EQ(files_here(), Names{"y"});
}

TEST_F(Write, KeepsPermissions) {
  const fs::perms ordinary = fs::status(save("ordinary", "")).permissions();
  io::write_vector("y", short_vector);
  EXPECT_EQ(fs::status("y").permissions(), ordinary);
  chmod("y", 0640);
  io::write_vector("y", short_vector);
  EXPECT_EQ(fs::status("y").permissions(), fs::perms{0640});
}

TEST_F(Write, GoesThroughLinks) {
  fs::create_directory("folder");
  fs::create_symlink("target", "folder/inner");
  fs::create_symlink("folder/inner", "outer");
  for (const char* target : {"dangling", "existing"}) {
    io::write_vector("outer", short_vector);
    EXPECT_EQ(contents("folder/target"), short_text) << target;
    save("folder/target", "old");
  }
  EXPECT_TRUE(fs::is_symlink("outer") && fs::is_symlink("folder/inner"));
}

TEST_F(Write, GoesStraightToAPipe) {
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  io::check_writable("pipe");
  auto received = std::async(std::launch::async, [] { return contents("pipe"); });
  io::write_vector("pipe", short_vector);
  EXPECT_EQ(received.get(), short_text);
  EXPECT_TRUE(fs::is_fifo("pipe"));
}

TEST_F(Write, AppendsToADescriptorThatWasOpenedSo) {
  const int descriptor = open(save("log", "before\n").c_str(), O_WRONLY | O_APPEND);
  io::write_vector("/dev/fd/" + std::to_string(descriptor), short_vector);
  close(descriptor);
  EXPECT_EQ(contents("log"), std::string("before\n") + short_text);
}

TEST_F(Write, ChecksAheadAndLeavesNothing) {
  io::check_writable("new");
  io::check_writable(save("old", "old"));
  EXPECT_EQ(files_here(), Names{"old"});
  EXPECT_EQ(contents("old"), "old");

  fs::create_symlink("loop", "loop");
  const std::vector<std::pair<std::string, std::string>> causes = {
      {"none/y", "No such file"}, {"", "No such file"},
      {".", "Is a directory"},    {"old/y", "Not a directory"},
      {"loop", "symbolic links"}, {std::string(300, 'y'), "too long"}};
  for (const auto& entry : causes) {
    EXPECT_TRUE(contains(write_failure([&] { io::check_writable(entry.first); }), entry.second));
  }
}

}  // namespace
}  // namespace windrow::test
