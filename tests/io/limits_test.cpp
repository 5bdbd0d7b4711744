// Files that would take any amount of time or memory, each read by a child process under a cap.

#include <sys/resource.h>

#include <cstdlib>
#include <iostream>

#include "io_checks.hpp"
#include "pack.hpp"

namespace windrow::test {
namespace {

// Suites with such a name run first, before other tests have left threads and memory behind.
class LimitsDeathTest : public InScratchFolder {
  void SetUp() override {
    InScratchFolder::SetUp();
    if (WINDROW_SANITIZE) GTEST_SKIP() << "AddressSanitizer cannot run under a cap on memory";
  }
};

using LargeFile = InScratchFolder;

constexpr std::size_t mebibyte = 1 << 20;
const std::string coordinates = "%%MatrixMarket matrix coordinate real general\n";

std::string repeated(const std::string& piece, std::size_t count) {
  std::string bytes;
  for (; count > 0; --count) bytes += piece;
  return bytes;
}

std::string mebibyte_of(const std::string& piece) {
  return repeated(piece, mebibyte / piece.size());
}

/// `head`, and then a tebibyte of `piece`, far more than the cap leaves time for. Compressed
/// streams may be joined, and there may be two layers, so it takes a few hundred kilobytes.
std::string endless(const std::string& head, const std::string& piece,
                    int filter = ARCHIVE_FILTER_ZSTD) {
  const auto outer = [](const std::string& bytes) { return compress(ARCHIVE_FILTER_ZSTD, bytes); };
  const std::string gibibyte = outer(repeated(compress(filter, mebibyte_of(piece)), 1024));
  return outer(compress(filter, head)) + repeated(gibibyte, 1024);
}

/// Ends the process, with 0 if the file is refused.
[[noreturn]] void read_under_cap(const std::string& name) {
  const rlimit memory{300 * mebibyte, 300 * mebibyte};
  const rlimit seconds{30, 30};
  if (setrlimit(RLIMIT_DATA, &memory) != 0 || setrlimit(RLIMIT_CPU, &seconds) != 0) std::_Exit(2);
  try {
    io::read_vector(name);
  } catch (const Error& error) {
    std::cerr << error.what();
    std::_Exit(error.code() == ErrorCode::bad_file ? 0 : 3);
  }
  std::_Exit(1);
}

void expect_refused(const std::string& bytes, const char* cause) {
  save("x", bytes);
  EXPECT_EXIT(read_under_cap("x"), testing::ExitedWithCode(0), cause);
}

/// Without the blocks that end an archive.
std::string tar_member(const std::string& name, const std::string& text) {
  const std::string whole = tar({{name, text}}, ARCHIVE_FILTER_NONE);
  return whole.substr(0, whole.size() - 1024);
}

TEST_F(LimitsDeathTest, AHugeHeader) {
  expect_refused(coordinates + "1 1 100000000\n",
                 "x:2: .* needs 1.6 GB, and ulimit holds this process to 0.3 GB");
  expect_refused(coordinates + "2000000000 1 0\n", "x:2: .* needs 32.0 GB");
  expect_refused(endless(coordinates + "1 1 9000000000000000000\n", "1 1 1\n"), "x:2: .* needs");
}

TEST_F(LimitsDeathTest, AHugeLine) {
  for (const char* piece : {" ", "%", "1"}) {
    expect_refused(endless(coordinates, piece), "x:2: the line is longer than the limit");
  }
}

TEST_F(LimitsDeathTest, EndlessBlanksAndComments) {
  const char* const cause = "comments and blanks go on for more than the limit of 64 MiB";
  for (const std::string& head : {std::string("\n"), coordinates, coordinates + "1 1 2\n1 1 1\n",
                                  coordinates + "1 1 1\n1 1 1\n", std::string("1\n")}) {
    expect_refused(endless(head, "% comment\n"), cause);
  }
  expect_refused(endless(coordinates, "\n"), cause);
  expect_refused(endless(coordinates + "1 1 9000000\n", "1 1 1" + std::string(9999, ' ') + "\n"),
                 cause);
}

TEST_F(LimitsDeathTest, EndlessEntries) {
  expect_refused(endless(coordinates + "1 1 1000\n", "1 1 1\n"), "x:1003: too many entries");
}

TEST_F(LimitsDeathTest, EndlessPlainNumbers) {
  expect_refused(endless("1\n", "1\n"), "reading more than [0-9]+ numbers needs .* ulimit");
}

TEST_F(LimitsDeathTest, EndlessTarMembersAndPadding) {
  const std::string other = tar_member("a/notes", "");
  const std::string matrix = tar_member("a/a.mtx", diagonal_matrix(1));
  expect_refused(endless(other, other), "expands too far");
  expect_refused(endless(matrix, other), "expands too far");
  expect_refused(endless(matrix, std::string(1, '\0')), "expands too far");
}

TEST_F(LimitsDeathTest, EndlessNothingInsideCompression) {
  for (const int filter : filters) {
    const std::string nothing = compress(ARCHIVE_FILTER_ZSTD, mebibyte_of(compress(filter, "")));
    expect_refused(repeated(nothing, 1024), "expands too far");
  }
}

TEST_F(LimitsDeathTest, EachCompressionIsHeldToTheLimits) {
  for (const int filter : filters) {
    expect_refused(endless(tar_member("a/notes", ""), std::string(1, '\0'), filter),
                   "expands too far");
  }
}

TEST_F(LimitsDeathTest, ManyLayersOfCompression) {
  for (const int filter : filters) {
    expect_refused(compress(filter, compress(filter, compress(filter, "1\n"))),
                   "more than the limit of 2 layers of compression");
  }
}

TEST_F(LimitsDeathTest, AHugeWindow) {
  using namespace std::string_literals;
  // The headers of a stream and of a block with a dictionary of 4 GiB, with their checksums.
  const std::string xz =
      "\xFD\x37\x7A\x58\x5A\0\0\0\xFF\x12\xD9\x41\x02\0\x21\x01\x28\0\0\0\xE6\xA0\x11\xB3"s;
  // A frame with a window of 2 GiB, and one block of plain bytes.
  const std::string zstd = "\x28\xB5\x2F\xFD\0\xA8\x11\0\0"s + "1\n";
  for (const std::string& bytes : {xz, zstd}) expect_refused(bytes, "a very large window");
}

TEST_F(LargeFile, IsReadIfItsSizeHasAReason) {
  // Entries that compress without end, and each with a remark.
  const std::string entries = repeated("1 1 1 %" + std::string(248, '-') + "\n", 4096);
  save("A", compress(ARCHIVE_FILTER_ZSTD, coordinates + "1 1 409600\n") +
                repeated(compress(ARCHIVE_FILTER_ZSTD, entries), 100));
  EXPECT_EQ(read_real_matrix("A").values.size(), 409'600);

  // A companion past the limit, which compresses as well as gzip can.
  const std::string companion = repeated(mebibyte_of("0\n"), 100);
  save("A", tar({{"a/a_b.mtx", companion}, {"a/a.mtx", diagonal_matrix(3)}}));
  EXPECT_EQ(read_real_matrix("A").values.size(), 3);
}

}  // namespace
}  // namespace windrow::test
