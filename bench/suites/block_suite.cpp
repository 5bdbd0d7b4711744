#include <fmt/format.h>

#include <array>
#include <memory>

#include "harness/race.hpp"
#include "suites/suites.hpp"

namespace windrow::bench {
namespace {

struct BlockCase {
  const char* name;
  int rows;
  int cols;
  const char* pattern;
  int size;
  int quick_size;
};

constexpr std::array block_cases{
    BlockCase{"2x2", 2, 2, "stencil27", 80, 16},
    BlockCase{"3x3", 3, 3, "stencil27", 64, 12},
    BlockCase{"5x5", 5, 5, "stencil7", 70, 14},
    BlockCase{"8x8", 8, 8, "stencil7", 50, 10},
    BlockCase{"24x24", 24, 24, "stencil7", 24, 5},
    BlockCase{"1x4", 1, 4, "stencil27", 80, 16},
    BlockCase{"4x1", 4, 1, "stencil27", 80, 16},
    BlockCase{"3x2", 3, 2, "stencil27", 70, 14},
    BlockCase{"2x7", 2, 7, "stencil27", 53, 11},
    BlockCase{"12x5", 12, 5, "stencil27", 33, 7},
    BlockCase{"33x17", 33, 17, "stencil27", 16, 4},
    // Short and skewed rows, for which there is no target.
    BlockCase{"16x16-tridiagonal", 16, 16, nullptr, 70'000, 600},
    BlockCase{"3x3-rmat", 3, 3, "rmat", 18, 12},
    BlockCase{"3x3-circuit", 3, 3, "circuit", 1'000'000, 10'000},
};

io::HostCsr<double> tridiagonal(int size) {
  io::HostCsr<double> pattern{size, size, {0}, {}, {}};
  for (int row = 0; row < size; ++row) {
    for (int column = std::max(row - 1, 0); column < std::min(row + 2, size); ++column)
      pattern.columns.push_back(column);
    pattern.offsets.push_back(std::ssize(pattern.columns));
  }
  return pattern;
}

/// The products between two changes of the values, as in a Newton loop.
constexpr int products_per_update = 20;

template <class T>
void time_order(const Run& run, Result blank, ResidentBlocks<T>& on,
                const Reference<T>& reference) {
  const bool by_rows = on.block.order == StorageOrder::by_rows;
  blank.name += by_rows ? "/rows" : "/columns";
  blank.floor_us = 1e6 * static_cast<double>(on.floor_bytes()) / run.bytes_per_second;
  const auto check = [&](const Contender& contender) {
    check_product(on.device, contender, reference, on.y);
  };

  Matrix<T> A(run.sibling(run.tunings.front()), on.view());
  const Contender with_matrix{"matrix_us", [&] { multiply(A.device(), A, on.x, on.y); }};
  const Contender with_update{"update_and_20_us", [&] {
                                update_values(A.device(), A, on.values);
                                for (int i = 0; i < products_per_update; ++i) with_matrix.call();
                              }};
  check(with_matrix);
  check(with_update);
  blank.layout = A.statistics().kernels;
  blank.extras["bytes_per_entry"] = A.statistics().bytes_per_entry;
  blank.extras[with_update.name] = microseconds(run, with_update.call);

  Field field{{}, block_peers(on), {with_matrix}};
  for (const std::string& tuning : run.tunings) {
    field.ours.push_back({"Windrow", [&on, view = on.view(), device = run.sibling(tuning)] {
                            multiply(device, view, on.x, on.y);
                          }});
  }
  std::vector<Result> results = race(run, blank, field, check);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (i > 0) {
      const Matrix<T> tuned(run.sibling(run.tunings[i]), on.view());
      const Contender with_tuned{with_matrix.name,
                                 [&] { multiply(tuned.device(), tuned, on.x, on.y); }};
      check(with_tuned);
      results[i].extras[with_tuned.name] = microseconds(run, with_tuned.call);
    }
    run.report(results[i]);
  }
}

}  // namespace

void run_block_suite(const Run& run) {
  for (const BlockCase& recipe : block_cases) {
    if (!run.wants(recipe.name)) continue;
    const int size = run.quick ? recipe.quick_size : recipe.size;
    const auto pattern = recipe.pattern != nullptr
                             ? io::generate(fmt::format("{}:{}", recipe.pattern, size))
                             : tridiagonal(size);
    with_types<double>(run, [&]<class T>(T /*tag*/, const char* type) {
      ResidentBlocks<T> on(run.device, pattern, {recipe.rows, recipe.cols});
      const Reference<T> reference(on.as_csr);
      Result blank;
      blank.suite = "block";
      blank.name = recipe.name;
      blank.type = type;
      blank.entries = on.values.size();
      blank.large = !run.quick;
      time_order(run, blank, on, reference);
      on.reorder(StorageOrder::by_columns);
      time_order(run, blank, on, reference);
    });
  }
}

}  // namespace windrow::bench
