#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/contender.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {

/// Lists have 8 vectors, and grids 4 rows of 8.
inline constexpr int list_size = 8;
inline constexpr int grid_rows = 4;

enum class VectorOperation {
  linear_combination,
  scale_add_multi,
  dot_multi,
  linear_sum_each,
  scale_each,
  fill_each,
  wrms_norms,
  masked_wrms_norms,
  scale_add_multi_each,
  linear_combination_each,
  linear_sum,
  dot,
  norm,
};

/// At best, an operation is `passes` loops, which each read and write so many vectors.
struct VectorCase {
  VectorOperation operation;
  const char* name;
  int passes;
  int reads;
  int writes;

  int outputs() const { return passes * writes; }
};

inline constexpr std::array vector_cases{
    VectorCase{VectorOperation::linear_combination, "linear_combination", 1, 8, 1},
    VectorCase{VectorOperation::scale_add_multi, "scale_add_multi", 1, 9, 8},
    VectorCase{VectorOperation::dot_multi, "dot_multi", 1, 9, 0},
    VectorCase{VectorOperation::linear_sum_each, "linear_sum_each", 8, 2, 1},
    VectorCase{VectorOperation::scale_each, "scale_each", 8, 1, 1},
    VectorCase{VectorOperation::fill_each, "fill_each", 8, 0, 1},
    VectorCase{VectorOperation::wrms_norms, "wrms_norms", 8, 2, 0},
    VectorCase{VectorOperation::masked_wrms_norms, "masked_wrms_norms", 1, 17, 0},
    VectorCase{VectorOperation::scale_add_multi_each, "scale_add_multi_each", 8, 5, 4},
    VectorCase{VectorOperation::linear_combination_each, "linear_combination_each", 8, 4, 1},
    VectorCase{VectorOperation::linear_sum, "linear_sum", 1, 2, 1},
    VectorCase{VectorOperation::dot, "dot", 1, 2, 0},
    VectorCase{VectorOperation::norm, "norm", 1, 1, 0},
};

/// The vectors that all contenders read and write, each in an allocation of its own. The lists Y
/// and Z are the first rows of their grids. A single x is Y's last vector, and so is the mask.
template <class T>
struct VectorSet {
  using Real = RealPart<T>;
  static constexpr int grid_size = grid_rows * list_size;
  static constexpr int single = grid_size - 1;

  /// The inputs are stretches of `numbers`, which is longer than they are.
  VectorSet(const Device& on, std::int64_t vector_length, const std::vector<T>& numbers)
      : device(on), length(vector_length), random(numbers), results(on, list_size) {
    for (int j = 0; j < list_size; ++j) X.emplace_back(on, host_view(host_x(j), length));
    for (int j = 0; j < grid_size; ++j) {
      Y.emplace_back(on, host_view(host_y(j), length));
      Z.emplace_back(on, length);
    }
  }

  static constexpr std::int64_t spacing = 1009;
  static constexpr std::int64_t extra_numbers = (list_size + grid_size) * spacing;
  const T* host_x(int j) const { return random.data() + j * spacing; }
  const T* host_y(int j) const { return host_x(list_size + j); }

  const Device& device;
  std::int64_t length;
  const std::vector<T>& random;
  std::array<T, list_size> c{0.75, -1.25, 0.5, 1.5, -0.625, 2, -0.375, 1.125};
  std::vector<Array<T>> X;
  std::vector<Array<T>> Y;
  std::vector<Array<T>> Z;
  Array<T> results;
};

// The peers take double only.
std::vector<Contender> cublas_peers(VectorSet<double>& on, VectorOperation operation);
Contender sundials_peer(VectorSet<double>& on, VectorOperation operation);

/// The simplest loops with the same reads and writes, whatever they compute.
Contender plain_loops(VectorSet<double>& on, const VectorCase& recipe);

}  // namespace windrow::bench
