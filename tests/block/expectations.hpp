#pragma once

// What the products with a matrix of blocks must give.

#include <string>

#include "support/test_blocks.hpp"

namespace windrow::test {

inline constexpr StorageOrder both_orders[] = {StorageOrder::by_rows, StorageOrder::by_columns};

std::string name_of(BlockShape shape);

/// Any widths of indices, shifted or not.
Placement random_placement(Random& random, int base);

/// The view is accurate, and gives the same bits again; on the CPU, with other thread counts.
template <class T>
void expect_view_right(const Device& device, const TestBlocks<T>& A, Placement how, Random& random);

/// The Matrix, its transpose and its conjugate transpose give the documented bits.
template <class T>
void expect_matrix_holds(const Matrix<T>& A, const TestBlocks<T>& given, Random& random);

}  // namespace windrow::test
