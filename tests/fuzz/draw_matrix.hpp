#pragma once

// Turns a fuzzer's bytes into patterns, values and tunings. A few bytes stand for a whole diagonal
// or row, since the encodings need hundreds of entries that are alike.

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <string>

#include "fuzz/given_matrix.hpp"

namespace windrow::fuzz {

class Choices : public FuzzedDataProvider {
 public:
  using FuzzedDataProvider::FuzzedDataProvider;

  int between(int least, int most) { return ConsumeIntegralInRange(least, most); }
  /// False once the bytes have run out.
  bool one_in(int count) { return between(1, count) == count; }
};

inline std::string draw_tuning(Choices& choose) {
  std::string encodings;
  for (const char* name :
       {"offsets", "lists", "diagonals", "ranked", "single", "dictionary", "uniform", "mirrored"}) {
    if (!choose.one_in(3)) encodings.append(name) += '+';
  }
  std::string tuning = choose.one_in(5) ? "" : "encodings=" + encodings + "none";
  if (choose.one_in(2)) tuning += ",window=" + std::to_string(1 << choose.between(0, 15));
  if (choose.one_in(2)) tuning += ",long_row=" + std::to_string(32 << choose.between(0, 4));
  return tuning + ",grain=1";
}

/// Places on a grid that is not empty, in any order and with repeats.
inline Places draw_places(Choices& choose, int rows, int cols, int most) {
  Places places;
  const auto add = [&](std::int64_t row, std::int64_t column) {
    const bool inside = row >= 0 && row < rows && column >= 0 && column < cols;
    if (inside && std::ssize(places) < most) places.emplace_back(row, column);
  };
  for (int strokes = choose.between(0, 12); strokes > 0; --strokes) {
    const int kind = choose.between(0, 5);
    const int row = choose.between(0, rows - 1);
    const int column = choose.between(0, cols - 1);
    const int length = 1 + choose.between(0, 255) * (choose.one_in(4) ? 8 : 1);
    const int step = choose.between(0, 255);
    test::Random random(step);
    if (kind == 0) add(row, column);
    for (int i = 0; kind == 1 && i < rows; ++i) {
      if (step < 8 || i % step != 0) add(i, i + column - row);
    }
    for (int i = 0; kind == 2 && i < length; ++i) add(row, column + i * step);
    for (int i = 0; kind == 3 && i < length; ++i) add(row + i, column + i / 8 * step);
    for (int i = 0; kind == 4 && i < length; ++i) {
      add(row + random.between(0, step), random.between(0, column));
    }
    for (const auto& [i, j] : kind == 5 ? places : Places{}) {
      if (i != j) add(j, i);
    }
  }
  return places;
}

/// Changes one thing, which is then most likely wrong.
inline void spoil(Choices& choose, GivenMatrix& A) {
  using Limits = std::numeric_limits<std::int64_t>;
  constexpr std::int64_t two_31 = std::int64_t{1} << 31;
  const auto spoilt = [&](std::int64_t number) {
    return choose.PickValueInArray<std::int64_t>({number - 1, number + 1, -1, 0, two_31, -two_31,
                                                  number + 2 * two_31, Limits::min(),
                                                  Limits::max()});
  };
  const int what = choose.between(0, 7);
  std::vector<std::int64_t>& indices = choose.one_in(2) ? A.of_rows : A.columns;
  if (what == 0) {
    std::int64_t& size = choose.one_in(2) ? A.rows : A.cols;
    size = spoilt(size);
  } else if (what == 1 && A.format == Format::bsr) {
    std::int64_t& size = choose.one_in(2) ? A.block.rows : A.block.cols;
    size = spoilt(size);
  } else if (what == 2) {
    A.base = choose.between(-1, 2);
  } else if (what == 3) {
    A.value_count = choose.between(0, static_cast<int>(A.value_count) + 1);
  } else if (what == 4) {
    indices.resize(choose.between(0, static_cast<int>(indices.size()) + 1), A.base);
  } else if (!indices.empty()) {
    std::int64_t& index = indices[choose.between(0, static_cast<int>(indices.size()) - 1)];
    index = spoilt(index);
  }
}

inline GivenMatrix draw_matrix(Choices& choose) {
  GivenMatrix A;
  A.format = choose.PickValueInArray({Format::csr, Format::coo, Format::bsr});
  A.base = choose.between(0, 1);
  if (A.format == Format::bsr) {
    A.block = {choose.between(1, 9), choose.between(1, choose.one_in(8) ? 40 : 9),
               choose.PickValueInArray({StorageOrder::by_rows, StorageOrder::by_columns})};
  }
  A.rows = choose.between(0, choose.one_in(3) ? 1400 : 80);
  // Past 65,536, columns no longer fit 16 bits.
  A.cols = choose.one_in(2) ? choose.between(0, choose.one_in(32) ? 70'000 : 700) : A.rows;

  const auto block_size = static_cast<int>(A.block.rows * A.block.cols);
  Places places;
  if (A.rows > 0 && A.cols > 0) {
    places = draw_places(choose, static_cast<int>(A.block_rows()), static_cast<int>(A.block_cols()),
                         6000 / block_size);
  }
  if (!choose.one_in(3)) std::sort(places.begin(), places.end());
  if (!choose.one_in(3)) places.erase(std::unique(places.begin(), places.end()), places.end());

  if (A.format != Format::coo) {
    std::stable_sort(places.begin(), places.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    A.of_rows.resize(A.block_rows() + 1);
    A.of_rows[0] = A.base;
    for (const auto& place : places) ++A.of_rows[place.first + 1];
    std::partial_sum(A.of_rows.begin(), A.of_rows.end(), A.of_rows.begin());
  }
  for (const auto& [row, column] : places) {
    if (A.format == Format::coo) A.of_rows.push_back(row + A.base);
    A.columns.push_back(column + A.base);
  }
  A.value_count = std::ssize(places) * block_size;
  if (choose.one_in(5)) spoil(choose, A);
  return A;
}

/// Random, few, constant on each diagonal, or symmetric; and then a few odd ones.
template <class T>
std::vector<T> draw_values(Choices& choose, const Places& places) {
  test::Random random(choose.between(0, 255));
  std::vector<T> palette = random.vector<T>(choose.PickValueInArray({1, 2, 255, 256, 257, 1021}));
  if (choose.one_in(3)) {
    for (T& value : palette) value = std::round(std::real(value) * 64);
  }
  const int kind = choose.between(0, 3);
  std::vector<T> values;
  for (const auto& [i, j] : places) {
    const auto pick = static_cast<std::size_t>(kind == 0   ? std::ssize(values)
                                               : kind == 1 ? std::abs(i - j)
                                                           : i * j + i + j);
    values.push_back(palette[pick % palette.size()]);
    if constexpr (test::is_complex<T>) {
      if (kind == 3 && i >= j) values.back().imag(i == j ? 0 : -values.back().imag());
    }
  }
  using Real = test::Real<T>;
  using Limits = std::numeric_limits<Real>;
  for (int left = values.empty() ? 0 : choose.between(0, 3); left > 0; --left) {
    values[choose.between(0, static_cast<int>(values.size()) - 1)] =
        choose.PickValueInArray<Real>({0, -0.0, 1.25, Limits::denorm_min(), Limits::max(),
                                       Limits::infinity(), Limits::quiet_NaN()});
  }
  return values;
}

}  // namespace windrow::fuzz
