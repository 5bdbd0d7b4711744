// What can be around the text: compression, tar archives and pipes.

#include <sys/stat.h>

#include <future>

#include "io_checks.hpp"
#include "pack.hpp"

namespace windrow::test {
namespace {

using Archive = InScratchFolder;

/// The name says nothing, so the bytes must.
std::size_t entries_in(const std::string& bytes) {
  return read_real_matrix(save("download", bytes)).values.size();
}

std::string refusal_of_bytes(const std::string& bytes) {
  return refusal_of(save("download", bytes));
}

std::future<std::string> feed_pipe(const std::string& bytes) {
  EXPECT_EQ(mkfifo("pipe", 0600), 0);
  return std::async(std::launch::async, [bytes] { return save("pipe", bytes); });
}

TEST_F(Archive, ReadsEachCompressionAndJoinedStreams) {
  const std::string text = diagonal_matrix(10'000);
  for (const int filter : filters) {
    SCOPED_TRACE(filter);
    EXPECT_EQ(entries_in(compress(filter, text)), 10'000);
    // Parallel compressors write one stream after another.
    EXPECT_EQ(
        entries_in(compress(filter, text.substr(0, 999)) + compress(filter, text.substr(999))),
        10'000);
    for (const int outer : filters) {
      EXPECT_EQ(entries_in(compress(outer, compress(filter, text))), 10'000) << outer;
    }
    EXPECT_EQ(refusal_of_bytes(compress(filter, "")), "download: the file is empty");
  }
}

TEST_F(Archive, RefusesAStreamThatIsCutShortOrChanged) {
  const std::string text = diagonal_matrix(3000);
  // The padding puts the stream's end far past the end of the tar archive.
  const std::string padded_tar =
      tar({{"a/a.mtx", text}}, ARCHIVE_FILTER_NONE) + std::string(1 << 20, '\0');
  for (const int filter : filters) {
    for (const std::string& whole : {compress(filter, text), compress(filter, padded_tar)}) {
      for (const std::size_t size : {std::size_t{20}, whole.size() / 2, whole.size() - 1}) {
        SCOPED_TRACE(testing::Message() << "filter " << filter << ", byte " << size);
        EXPECT_TRUE(contains(refusal_of_bytes(whole.substr(0, size)), "damaged or cut short"));
      }
      // libarchive writes zstd without a checksum.
      if (filter == ARCHIVE_FILTER_ZSTD) continue;
      std::string changed = whole;
      changed[changed.size() / 2] ^= 0x10;
      EXPECT_TRUE(contains(refusal_of_bytes(changed), "damaged")) << filter;
    }
  }
}

TEST_F(Archive, VerifiesTheGzipChecksumEvenAfterAnotherError) {
  const std::string long_comment = std::string(1 << 20, '%') + "\n";
  for (const std::string& text :
       {diagonal_matrix(3), "nonsense\n" + long_comment,
        tar({{"a/a.mtx", diagonal_matrix(3)}, {"a/notes", long_comment}}, ARCHIVE_FILTER_NONE)}) {
    std::string bytes = compress(ARCHIVE_FILTER_GZIP, text);
    bytes[bytes.size() - 8] ^= 1;
    EXPECT_TRUE(contains(refusal_of_bytes(bytes), "damaged or cut short (incorrect data check)"));
    EXPECT_TRUE(contains(refusal_of_bytes(compress(ARCHIVE_FILTER_GZIP, bytes)), "data check"));
  }
}

TEST_F(Archive, FindsTheMatrixOfASuiteSparseDownload) {
  const std::string wanted = diagonal_matrix(3);
  const std::string other = diagonal_matrix(2);
  for (const Members& members : std::vector<Members>{
           {{"a/", ""}, {"a/a.mtx", wanted}, {"a/a_b.mtx", other}},
           {{"a/a_b.mtx", other}, {"a/._a.mtx", "x"}, {"a.mtx", other}, {"a/a.mtx", wanted}},
           {{"./HB/a.1/a.1_x.mtx", other}, {"./HB/a.1/a.1.mtx", wanted}},
           {{"a/r\xE9sum\xE9.txt", "x"}, {"a/a.mtx", wanted}},
           {{"README", "x"}, {"._only.mtx", "x"}, {"only.mtx", wanted}}}) {
    for (const int filter : {ARCHIVE_FILTER_NONE, ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_XZ}) {
      EXPECT_EQ(entries_in(tar(members, filter)), 3) << members.back().first;
    }
  }
}

TEST_F(Archive, RefusesATarWithoutOneClearMatrix) {
  const std::string text = diagonal_matrix(2);
  EXPECT_TRUE(contains(refusal_of_bytes(tar({{"a/a.rb", "x"}})), "it holds 'a/a.rb'"));
  EXPECT_TRUE(
      contains(refusal_of_bytes(tar({{"p.mtx", text}, {"q.mtx", text}})), "'p.mtx', 'q.mtx'"));
  EXPECT_TRUE(contains(refusal_of_bytes(tar({{"a/a.mtx", text}, {"b/b.mtx", text}})),
                       "a second matrix, 'b/b.mtx'"));
  EXPECT_TRUE(contains(refusal_of_bytes(tar({{"a/a.mtx", text + "1 1 1\n"}})),
                       "download(a/a.mtx):5: too many entries"));
  EXPECT_TRUE(
      contains(refusal_of_bytes(tar({{"a/a.mtx", text}}, ARCHIVE_FILTER_NONE).substr(0, 550)),
               "damaged or cut short"));
}

TEST_F(Archive, KeepsAMembersNameFromTheTerminal) {
  const std::string message =
      refusal_of_bytes(tar({{"\x1B[2J\n" + std::string(999, 'a') + ".mtx", "x"}}));
  EXPECT_TRUE(message.starts_with("download(\\x1B[2J\\x0Aaaa")) << message;
  EXPECT_LT(message.size(), 300);
}

TEST_F(Archive, ReadsFromAPipe) {
  const auto writer = feed_pipe(tar({{"a/a_b.mtx", "x"}, {"a/a.mtx", diagonal_matrix(50'000)}}));
  EXPECT_EQ(read_real_matrix("pipe").values.size(), 50'000);
}

TEST_F(Archive, SaysWhenAPipeWouldHaveToBeReadTwice) {
  const auto writer = feed_pipe(tar({{"only.mtx", diagonal_matrix(2)}}));
  EXPECT_TRUE(contains(refusal_of("pipe"), "give it as a file"));
}

}  // namespace
}  // namespace windrow::test
