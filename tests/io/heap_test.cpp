// Reading and writing files where the heap fails.

#include "support/heap.hpp"
#include "io_checks.hpp"

namespace windrow::test {
namespace {

using FilesAndTheHeap = InScratchFolder;

/// Each run of `call` fails at another allocation. Then `check(has_failed)` follows.
void fail_each_allocation(const std::function<void()>& call,
                          const std::function<void(bool)>& check) {
  call();
  int failures = 0;
  for (bool is_refused = true; is_refused; ++failures) {
    const std::int64_t blocks = live_blocks;
    bool has_failed = true;
    is_refused = refuse_allocation(failures, [&] {
      try {
        call();
        has_failed = false;
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
      } catch (const std::bad_alloc&) {
        EXPECT_LE(refused_bytes, 16 << 10);
      }
    });
    EXPECT_EQ(live_blocks, blocks) << "allocation " << failures;
    check(has_failed);
  }
  EXPECT_GT(failures, 3);
}

TEST_F(FilesAndTheHeap, EachAllocationMayFail) {
  const io::HostCoo<double> A = read_real_matrix(save("A", diagonal_matrix(5000)));
  for (const char* name : {"B.mtx", "B.mtx.gz", "B.mtx.xz"}) {
    SCOPED_TRACE(name);
    const auto write = [&] { io::write_matrix(name, A.view()); };
    fail_each_allocation(write, [&](bool /*has_failed*/) {
      EXPECT_EQ(files_here(), (Names{"A", name}));
      EXPECT_EQ(read_real_matrix(name).values, A.values);
    });
    bool is_same = false;
    fail_each_allocation([&] { is_same = io::read_matrix<double>(name).values == A.values; },
                         [&](bool has_failed) { EXPECT_TRUE(has_failed || is_same); });
    std::filesystem::remove(name);
  }
}

}  // namespace
}  // namespace windrow::test
