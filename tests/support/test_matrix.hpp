#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "support/testbed.hpp"

namespace windrow::test {

template <class T>
struct Triplet {
  int row;
  int column;
  T value;
};

/// Entries in any order, repeats allowed.
template <class T>
struct TestMatrix {
  int rows = 0;
  int cols = 0;
  std::vector<Triplet<T>> entries;

  /// By row, and within a row in the order given.
  TestMatrix by_rows() const {
    TestMatrix sorted = *this;
    std::stable_sort(sorted.entries.begin(), sorted.entries.end(),
                     [](const auto& a, const auto& b) { return a.row < b.row; });
    return sorted;
  }

  /// By row and column, with repeats added in the order given.
  TestMatrix merged() const {
    const auto out_of_order = [](const auto& a, const auto& b) {
      return std::pair(a.row, a.column) >= std::pair(b.row, b.column);
    };
    if (std::adjacent_find(entries.begin(), entries.end(), out_of_order) == entries.end())
      return *this;
    std::map<std::pair<int, int>, T> sums;
    for (const auto& [row, column, value] : entries) {
      const auto [place, is_new] = sums.try_emplace({row, column}, value);
      if (!is_new) place->second += value;
    }
    TestMatrix result{rows, cols, {}};
    for (const auto& [at, value] : sums) result.entries.push_back({at.first, at.second, value});
    return result;
  }

  TestMatrix transposed(bool conjugate) const {
    TestMatrix result{cols, rows, {}};
    for (auto [row, column, value] : entries) {
      if constexpr (is_complex<T>) value = conjugate ? std::conj(value) : value;
      result.entries.push_back({column, row, value});
    }
    return result;
  }

  template <class Out, class Field>
  std::vector<Out> collect(Field Triplet<T>::*field, int base = 0) const {
    std::vector<Out> list;
    list.reserve(entries.size());
    for (const Triplet<T>& entry : entries) list.push_back(static_cast<Out>(entry.*field));
    if constexpr (std::is_integral_v<Out>) {
      for (Out& index : list) index += base;
    }
    return list;
  }
  std::vector<T> values() const { return collect<T>(&Triplet<T>::value); }
  template <class Index = int>
  std::vector<Index> columns(int base = 0) const {
    return collect<Index>(&Triplet<T>::column, base);
  }
  template <class Index = int>
  std::vector<Index> row_indices(int base = 0) const {
    return collect<Index>(&Triplet<T>::row, base);
  }
  template <class Index = int>
  std::vector<Index> offsets(int base = 0) const {
    std::vector<Index> list(rows + 1, 0);
    for (const Triplet<T>& entry : entries) ++list[entry.row + 1];
    list[0] = base;
    for (int row = 0; row < rows; ++row) list[row + 1] += list[row];
    return list;
  }

  Matrix<T> on(const Device& device) const {
    return {device, CooView<T>{rows, cols, row_indices(), columns(), values()}};
  }
};

/// Uses only the engine's bits, so that a seed means the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// From `least` to `most`, both included.
  int between(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool one_in(int count) { return between(1, count) == 1; }
  int among(std::initializer_list<int> choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
  }

  /// Of either sign and many magnitudes, so that any change in the order of a sum shows.
  template <class T>
  T number() {
    if constexpr (is_complex<T>) {
      return {number<Real<T>>(), number<Real<T>>()};
    } else {
      const double fraction = static_cast<double>(static_cast<std::int64_t>(engine_())) * 0x1p-63;
      return static_cast<T>(std::ldexp(fraction, between(-4, 4)));
    }
  }

  template <class T>
  std::vector<T> vector(std::size_t size) {
    std::vector<T> numbers(size);
    for (T& value : numbers) value = number<T>();
    return numbers;
  }

  /// Sorted, with rows of these lengths.
  template <class T>
  TestMatrix<T> matrix(const std::vector<int>& lengths, int cols = 1) {
    for (const int length : lengths) cols = std::max(cols, length);
    TestMatrix<T> A{static_cast<int>(lengths.size()), cols, {}};
    for (int row = 0; row < A.rows; ++row) {
      for (int left = lengths[row], column = -1; left > 0; --left) {
        column += between(1, (cols - 1 - column) / left);
        A.entries.push_back({row, column, number<T>()});
      }
    }
    return A;
  }

  /// Row lengths of one of the shapes that kernels treat differently.
  std::vector<int> row_lengths(int shape) {
    const int typical = among({1, 3, 7, 15, 16, 17, 31, 32, 33, 64, 81, 129, 200});
    std::vector<int> lengths(between(1, shape % 6 == 5 ? 40 : std::min(700, 9000 / typical)));
    for (int& length : lengths) {
      switch (shape % 6) {
        case 0:
          length = typical;
          break;
        case 1:
          length = between(0, 2 * typical);
          break;
        case 2:
          length = one_in(10) ? between(1, 3 * typical) : 0;
          break;
        case 3:
          length = 1500 / between(1, 300);
          break;
        case 4:
          length = one_in(100) ? between(400, 3000) : between(1, 6);
          break;
        default:
          length = among({0, 127, 128, 255, 257, 511, 512, 513, 1023, 1024, 1025});
          break;
      }
    }
    return lengths;
  }

  template <class T>
  TestMatrix<T> matrix_of_shape(int shape) {
    const std::vector<int> lengths = row_lengths(shape);
    return matrix<T>(lengths, between(1, 900));
  }

  /// Repeats some entries, and shuffles them all.
  template <class T>
  TestMatrix<T> disordered(TestMatrix<T> A) {
    for (int i = static_cast<int>(A.entries.size()) - 1; i >= 0; --i) {
      while (one_in(8)) A.entries.push_back({A.entries[i].row, A.entries[i].column, number<T>()});
    }
    for (int i = static_cast<int>(A.entries.size()) - 1; i > 0; --i) {
      std::swap(A.entries[i], A.entries[between(0, i)]);
    }
    return A;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace windrow::test
