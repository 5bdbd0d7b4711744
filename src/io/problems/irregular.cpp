// Patterns with a few very long rows: two power-law graphs and a circuit.

#include <algorithm>
#include <array>
#include <cmath>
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

// Chung and Lu's model: a router's rank in its region sets both how many links it has, and how
// often it is chosen. The share of the ranks below r grows as the eighth root of r + 1, which makes
// the degrees a power law with exponent 2.14, as the Internet's are.
namespace routers {

constexpr std::int64_t region = 25'000;
constexpr double links_per_router = 4.2;
constexpr double far_probability = 0.01;

/// Each undoes the other, and they scatter the ranks over a region.
constexpr std::int64_t place_factor = 15'451;
constexpr std::int64_t rank_factor = 12'051;
static_assert(place_factor * rank_factor % region == 1);

double root_of(std::int64_t rank) {
  return std::sqrt(std::sqrt(std::sqrt(static_cast<double>(rank + 1))));
}

std::int64_t draw_degree(std::int64_t row) {
  const std::int64_t rank = row * rank_factor % region;
  const double share = (root_of(rank + 1) - root_of(rank)) / (root_of(region) - 1);
  const double expected = links_per_router * region * share;
  return std::max<std::int64_t>(
      static_cast<std::int64_t>(expected + Random(Purpose::degree, row, 0).fraction()), 1);
}

std::int64_t draw_column(std::int64_t row, std::int64_t rows, Random& random) {
  const std::int64_t in_region = random.chance(far_probability) ? random.below(rows) : row;
  double rank = 1 + random.fraction() * (root_of(region) - 1);
  for (int squarings = 0; squarings < 3; ++squarings) rank *= rank;
  const std::int64_t place = static_cast<std::int64_t>(rank - 1) * place_factor % region;
  return (in_region / region * region + place) % rows;
}

}  // namespace routers

template <class Emit>
void emit_distinct(std::span<const std::int32_t> sorted, const Emit& emit) {
  std::int32_t previous = -1;
  for (const std::int32_t column : sorted) {
    if (std::exchange(previous, column) != column) emit(column);
  }
}

/// `offsets` says how many edges each row draws, and `draw(row, random)` gives an edge's column.
template <class Draw>
Pattern draw_edges(const std::vector<std::int64_t>& offsets, const Draw& draw) {
  const std::int64_t rows = std::ssize(offsets) - 1;
  std::vector<std::int32_t> targets = zeros<std::int32_t>(offsets.back());
  const auto edges_of = [&](std::int64_t row) {
    return std::span(targets).subspan(offsets[row], offsets[row + 1] - offsets[row]);
  };

  parallel_for(rows, [&](std::int64_t row) {
    Random random(Purpose::column, row, 0);
    const std::span<std::int32_t> edges = edges_of(row);
    for (std::int32_t& target : edges) target = static_cast<std::int32_t>(draw(row, random));
    std::sort(edges.begin(), edges.end());
  });
  return build_pattern(
      rows, [&](std::int64_t row, const auto& emit) { emit_distinct(edges_of(row), emit); });
}

}  // namespace

Pattern rmat_pattern(std::int64_t scale) {
  return draw_edges(
      rmat::edge_offsets(std::int64_t{1} << scale),
      [&](std::int64_t row, Random& random) { return rmat::draw_column(row, scale, random); });
}

Pattern routers_pattern(std::int64_t rows) {
  std::vector<std::int64_t> offsets = zeros<std::int64_t>(rows + 1);
  parallel_for(rows, [&](std::int64_t row) { offsets[row + 1] = routers::draw_degree(row); });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return draw_edges(offsets, [&](std::int64_t row, Random& random) {
    return routers::draw_column(row, rows, random);
  });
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
