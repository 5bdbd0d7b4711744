// Patterns with a few very long rows: a power-law graph and a circuit.

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "io/problems/pattern.hpp"
#include "io/problems/random.hpp"

namespace windrow::io {
namespace {

// R-MAT places an edge by choosing a quadrant at each level, with probabilities (a, b, c, d). Here
// all the choices of upper or lower come first, and those of left or right follow, given the row.
// The distribution is the same, and each row can then be made on its own.
namespace rmat {

constexpr double a = 0.57;
constexpr double b = 0.19;
constexpr double c = 0.19;
constexpr double d = 0.05;
constexpr std::int64_t edges_per_vertex = 16;

// A choice takes 16 random bits, so one word makes four.
constexpr int choices_per_word = 4;

constexpr std::uint64_t threshold(double probability) {
  return static_cast<std::uint64_t>(probability * 0x10000);
}

constexpr std::uint64_t lower = threshold(c + d);
constexpr std::array<std::uint64_t, 2> right_given_half = {threshold(b / (a + b)),
                                                           threshold(d / (c + d))};

std::int64_t count_lower(std::int64_t edges, Random random) {
  std::int64_t count = 0;
  std::uint64_t bits = 0;
  for (std::int64_t edge = 0; edge < edges; ++edge, bits >>= 16) {
    if (edge % choices_per_word == 0) bits = random.word();
    count += (bits & 0xffff) < lower ? 1 : 0;
  }
  return count;
}

/// Where each row's edges begin, repeats included, found by halving the bands of rows.
std::vector<std::int64_t> edge_offsets(std::int64_t rows) {
  std::vector<std::int64_t> offsets = zeros<std::int64_t>(rows + 1);
  offsets[rows] = edges_per_vertex * rows;
  for (std::int64_t height = rows; height > 1; height /= 2) {
    parallel_for(rows / height, [&](std::int64_t band) {
      const std::int64_t top = band * height;
      const std::int64_t end = offsets[top + height];
      offsets[top + height / 2] =
          end - count_lower(end - offsets[top], Random(Purpose::degree, top, height));
    });
  }
  return offsets;
}

std::int32_t draw_column(std::int64_t row, std::int64_t scale, Random& random) {
  std::int32_t column = 0;
  std::uint64_t bits = 0;
  for (int level = 0; level < scale; ++level, bits >>= 16) {
    if (level % choices_per_word == 0) bits = random.word();
    column |= ((bits & 0xffff) < right_given_half[row >> level & 1] ? 1 : 0) << level;
  }
  return column;
}

}  // namespace rmat

namespace circuit {

constexpr std::int64_t most_links = 7;
constexpr std::int64_t reach = 1000;
constexpr double far_probability = 0.05;
constexpr std::int64_t long_rows = 10;
constexpr std::int64_t long_row_stride = 13;

/// The long rows lie in the middle of each tenth of the matrix.
bool is_long_row(std::int64_t row, std::int64_t rows) {
  const std::int64_t spacing = rows / long_rows;
  return spacing > 0 && row % spacing == spacing / 2 && row / spacing < long_rows;
}

std::int64_t draw_column(std::int64_t row, std::int64_t rows, Random& random) {
  if (random.chance(far_probability)) return random.below(rows);
  const std::int64_t first = std::max<std::int64_t>(row - reach, 0);
  return first + random.below(std::min(row + reach + 1, rows) - first);
}

}  // namespace circuit

template <class Emit>
void emit_distinct(std::span<const std::int32_t> sorted, const Emit& emit) {
  std::int32_t previous = -1;
  for (const std::int32_t column : sorted) {
    if (std::exchange(previous, column) != column) emit(column);
  }
}

}  // namespace

Pattern rmat_pattern(std::int64_t scale) {
  const std::int64_t rows = std::int64_t{1} << scale;
  const std::vector<std::int64_t> offsets = rmat::edge_offsets(rows);
  std::vector<std::int32_t> targets = zeros<std::int32_t>(offsets.back());
  const auto edges_of = [&](std::int64_t row) {
    return std::span(targets).subspan(offsets[row], offsets[row + 1] - offsets[row]);
  };

  parallel_for(rows, [&](std::int64_t row) {
    Random random(Purpose::column, row, 0);
    const std::span<std::int32_t> edges = edges_of(row);
    for (std::int32_t& target : edges) target = rmat::draw_column(row, scale, random);
    std::sort(edges.begin(), edges.end());
  });
  return build_pattern(
      rows, [&](std::int64_t row, const auto& emit) { emit_distinct(edges_of(row), emit); });
}

Pattern circuit_pattern(std::int64_t rows) {
  return build_pattern(rows, [&](std::int64_t row, const auto& emit) {
    if (circuit::is_long_row(row, rows)) {
      // Starting here puts the diagonal among them.
      const std::int64_t first = row % circuit::long_row_stride;
      for (std::int64_t column = first; column < rows; column += circuit::long_row_stride) {
        emit(column);
      }
      return;
    }
    // Places that no link takes repeat the diagonal, and are dropped with the other repeats.
    std::array<std::int32_t, circuit::most_links + 1> columns{};
    columns.fill(static_cast<std::int32_t>(row));
    Random random(Purpose::column, row, 0);
    for (std::int64_t link = 1 + random.below(circuit::most_links); link > 0; --link) {
      columns[link] = static_cast<std::int32_t>(circuit::draw_column(row, rows, random));
    }
    std::sort(columns.begin(), columns.end());
    emit_distinct(columns, emit);
  });
}

}  // namespace windrow::io
