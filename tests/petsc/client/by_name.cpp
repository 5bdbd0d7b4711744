// A sequential matrix is created with the type that -by_name gives, and its type is set again.

#include <array>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "grid.hpp"
#include "scenarios.hpp"
#include "support.hpp"

namespace client {
namespace {

constexpr Grid named_grid{.side = 4};

using Stages = std::vector<std::pair<std::string, std::function<void(Mat)>>>;

void add_grid(Mat A) { add_entries(A, named_grid); }

/// Builds a matrix once for each stage, and sets its type to `again` after that stage.
void record_retypings(const Stages& stages, MatType type, const std::string& label, MatType again) {
  for (const auto& retyped : stages) {
    record(label + retyped.first, [&] {
      const Object<Mat> A = unallocated_matrix(named_grid, type);
      for (const auto& [stage, step] : stages) {
        step(A);
        if (stage == retyped.first) must(MatSetType(A, again));
      }
      MatInfo info{};
      must(MatGetInfo(A, MAT_LOCAL, &info));
      Numbers numbers = all_products(A);
      numbers.insert(numbers.end(), {info.nz_allocated, info.nz_used, info.mallocs});
      return numbers;
    });
  }
}

}  // namespace

void ask_by_name() {
  std::array<char, 64> given{};
  must(PetscOptionsGetString(nullptr, nullptr, "-by_name", given.data(), given.size(), nullptr));
  const MatType type = given.data();

  const Stages preallocated{{"preallocated", preallocate},
                            {"filled", add_grid},
                            {"assembled", assemble},
                            {"reopened", add_grid},
                            {"reassembled", assemble}};
  const Stages grown{{"set up", [](Mat A) { must(MatSetUp(A)); }},
                     {"grown", add_grid},
                     {"grown and assembled", assemble}};
  for (const Stages& stages : {preallocated, grown}) {
    record_retypings(stages, type, "aij when ", MATAIJ);
    record_retypings(stages, type, "the same when ", type);
  }

#if PETSC_VERSION_GE(3, 23, 0)
  const auto reset = [](Mat A) {
    must(MatSetUp(A));
    add_grid(A);
    assemble(A);
    must(MatResetHash(A));
    add_grid(A);
  };
  record_retypings({{"reset", reset}, {"reset and assembled", assemble}}, type, "the same when ",
                   type);
#endif

  const auto filled = [&] {
    Object<Mat> A = unallocated_matrix(named_grid, type);
    preallocate(A);
    add_grid(A);
    return A;
  };
  const auto finished = [&] {
    Object<Mat> A = filled();
    assemble(A);
    return A;
  };
  for (const MatType sibling : {MATSEQAIJPERM, MATSEQAIJSELL, MATSEQAIJCRL}) {
    record(sibling, [&] {
      const Object<Mat> A = finished();
      must(MatSetType(A, sibling));
      return all_products(A);
    });
  }
  record("by way of baij", [&] {
    const Object<Mat> A = filled();
    must(MatSetType(A, MATBAIJ));
    must(MatSetType(A, type));
    must(MatSetUp(A));
    add_grid(A);
    assemble(A);
    return all_products(A);
  });
  record("MatDuplicate", [&] {
    Object<Mat> copy;
    must(MatDuplicate(finished(), MAT_COPY_VALUES, copy.address()));
    return all_products(copy);
  });
  record("MatConvert", [&] {
    Object<Mat> converted;
    must(MatConvert(matrix_of(named_grid), type, MAT_INITIAL_MATRIX, converted.address()));
    return all_products(converted);
  });
  record("MatSeqAIJKron", [&] {
    Object<Mat> product;
    must(MatSeqAIJKron(finished(), finished(), MAT_INITIAL_MATRIX, product.address()));
    return all_products(product);
  });
}

}  // namespace client
