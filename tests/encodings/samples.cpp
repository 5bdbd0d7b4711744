#include "encodings/samples.hpp"

#include <array>
#include <bit>
#include <functional>
#include <set>

namespace windrow::test {
namespace {

using Complex = std::complex<double>;
using Columns = std::set<int>;

/// Leaves out the columns that lie beyond the matrix.
Sample from_rows(int rows, int cols, const std::function<void(int row, Columns&)>& list) {
  Sample A{rows, cols, {}};
  for (int row = 0; row < rows; ++row) {
    Columns columns;
    list(row, columns);
    for (const int column : columns) {
      if (column >= 0 && column < cols) A.entries.push_back({row, column, 1});
    }
  }
  return A;
}

unsigned scramble(int first, int second) {
  const std::uint64_t bits = (std::uint64_t{1} + first) * 0x9e37'79b9'7f4a'7c15 + second;
  return static_cast<unsigned>((bits ^ bits >> 29) * 0xbf58'476d'1ce4'e5b9 >> 32);
}

unsigned scramble_either_way(int row, int column) {
  return scramble(std::min(row, column), std::max(row, column));
}

constexpr unsigned pool_size = 8191;

/// One of the first `choices` of a pool of random numbers.
Complex drawn(unsigned key, unsigned choices = pool_size) {
  static const std::vector<Complex> pool = Random(70).vector<Complex>(pool_size);
  return pool[key % choices];
}

/// With 20 bits in each part, which a float holds.
Complex shortened(Complex value) {
  const auto cut = [](double part) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(part) >> 32 << 32);
  };
  return {cut(value.real()), cut(value.imag())};
}

Complex value_at(int row, int column, Values kind) {
  const unsigned key = scramble(row, column);
  const Complex mirrored = drawn(scramble_either_way(row, column));
  switch (kind) {
    case Values::random:
      return drawn(key);
    case Values::symmetric:
      return mirrored;
    case Values::hermitian:
      return row == column ? mirrored.real() : row < column ? mirrored : std::conj(mirrored);
    case Values::almost_hermitian:
      return value_at(row, column, key % 997 == 0 ? Values::random : Values::hermitian);
    case Values::constant:
      return drawn(column - row);
    case Values::partly_constant:
      return drawn(row == column || row >= 600 ? key : column - row);
    case Values::few:
      return drawn(key, 20);
    case Values::floats:
      return shortened(drawn(key));
    case Values::varied:
      break;
  }
  const std::array by_turn{drawn(key, 20), shortened(drawn(key, 400)), drawn(key)};
  return by_turn.at(row / 128 % 3);
}

/// Part of the payload is in the bits that a float keeps, and part is not.
double nan_with(std::uint64_t payload) {
  return std::bit_cast<double>(0x7ff8'0000'0000'0000 | payload << 40 | (payload & 1));
}

}  // namespace

Sample with_values(Sample pattern, Values kind) {
  for (auto& [row, column, value] : pattern.entries) value = value_at(row, column, kind);
  return pattern;
}

Sample with_special_values(Sample A) {
  const std::array odd{-0.0, 0.0, nan_with(1), nan_with(2), -inf<double>, 0x1p-140, 0x1p-1070};
  for (auto& [row, column, value] : A.entries) {
    if (std::abs(row - column) == 1) value = 0;
    if (row == 300 && column == 299) value = -0.0;
    if (row + column == 1201 && std::abs(row - column) == 1) value = nan_with(row);
    const unsigned key = scramble(column, row);
    if (row < 100 && key % 16 == 0) value = odd.at(key / 16 % odd.size());
  }
  return A;
}

Sample stencil(int x, int y, int z, bool corners) {
  return from_rows(x * y * z, x * y * z, [&](int node, Columns& columns) {
    for (int step = 0; step < 27; ++step) {
      const int dx = step % 3 - 1;
      const int dy = step / 3 % 3 - 1;
      const int dz = step / 9 - 1;
      const auto inside = [](int at, int extent) { return at >= 0 && at < extent; };
      if ((corners || dx * dx + dy * dy + dz * dz <= 1) && inside(node % x + dx, x) &&
          inside(node / x % y + dy, y)) {
        columns.insert(node + dx + x * (dy + y * dz));
      }
    }
  });
}

Sample banded(int rows, int cols, const std::vector<int>& offsets, int gap) {
  return from_rows(rows, cols, [&](int row, Columns& columns) {
    for (const int offset : offsets) {
      const bool is_gap = gap > 0 && scramble_either_way(row + offset, row) / 64 % gap == 0;
      if (offset == 0 || !is_gap) columns.insert(row + offset);
    }
  });
}

Sample with_odd_rows(const Sample& A) {
  Random random(71);
  const std::vector<int> offsets = A.offsets();
  return from_rows(A.rows, A.cols, [&](int row, Columns& columns) {
    const bool may_be_odd = row < 400;
    if (may_be_odd && row % 97 == 50) return;
    for (int e = offsets[row]; e < offsets[row + 1]; ++e) columns.insert(A.entries[e].column);
    const int strays = row == 256 ? 2000 : row == A.rows - 1 ? 40 : may_be_odd && row % 61 == 0;
    for (int i = 0; i < strays; ++i) columns.insert(random.between(0, A.cols - 1));
  });
}

Sample finite_elements(int unknowns) {
  const int nodes = 700 / unknowns;
  const int hub = 20;
  return from_rows(
      std::min(nodes, 60) * unknowns, nodes * unknowns, [&](int row, Columns& columns) {
        const int node = row / unknowns;
        for (int other = 0; other < nodes; ++other) {
          const bool by_chance = scramble(node, other) % (node == hub ? 8 : nodes / 4) == 0;
          if (node != other && by_chance == (node == hub)) continue;
          for (int i = 0; i < unknowns; ++i) columns.insert(other * unknowns + i);
        }
      });
}

Sample scattered(int rows, int reach) {
  Random random(72);
  return from_rows(rows, rows + reach, [&](int row, Columns& columns) {
    for (int left = random.between(0, row % 100 == 9 ? 70 : 12); left > 0; --left) {
      columns.insert(row + random.between(-reach, reach));
    }
  });
}

Sample spans_at_limits() {
  const std::array spans{254, 255, 256, 257, 65535, 65536, 65537};
  constexpr int group = 64;
  return from_rows(group * spans.size(), 65600, [&](int row, Columns& columns) {
    columns.insert(3 + row % 2 * (spans.at(row / group) - 1));
  });
}

Sample power_law() {
  Random random(73);
  constexpr int size = 700;
  return from_rows(size, size, [&](int row, Columns& columns) {
    for (int left = row == 3 ? 3000 : 400 / random.between(1, 300); left > 0; --left) {
      columns.insert(random.between(0, random.between(0, random.between(0, 500))) * 37 % size);
    }
  });
}

Sample long_rows() {
  Random random(74);
  const std::array lengths{513, 1024, 1025, 2100, 3};
  return from_rows(10, 4000, [&](int row, Columns& columns) {
    for (int left = lengths.at(row / 2), column = row; left > 0; --left) {
      columns.insert(column);
      column += row % 2 == 0 ? 1 : random.between(1, 2);
    }
  });
}

}  // namespace windrow::test
