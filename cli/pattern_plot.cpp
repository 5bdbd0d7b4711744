#include "pattern_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "report.hpp"
#include "svg.hpp"

namespace windrow::cli {
namespace {

/// The grey, which is for all further encodings.
constexpr std::size_t last_colour = colours.size() - 1;

constexpr std::int64_t most_cells = 200;  ///< Along a side.
constexpr int cell_units = 3;             ///< A mark is 1, 2 or 3 of them wide.

// In pixels.
constexpr int long_side = most_cells * cell_units;
constexpr int shortest_side = long_side / 10;

/// Gives out the colours by falling share of the entries.
struct Legend {
  std::vector<EncodingShare> lines;
  std::vector<std::size_t> colour_of_share;

  explicit Legend(const std::vector<EncodingShare>& shares) : colour_of_share(shares.size()) {
    std::vector<std::size_t> order(shares.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return shares[a].entries > shares[b].entries;
    });
    for (const std::size_t index : order) {
      if (shares[index].entries == 0) break;
      if (lines.size() <= last_colour) {
        lines.push_back(shares[index]);
      } else {
        lines.back().name = "other encodings";
        lines.back().entries += shares[index].entries;
      }
      colour_of_share[index] = lines.size() - 1;
    }
  }
};

template <class T, class Visit>
void for_each_entry(const io::HostCsr<T>& A, const Visit& visit) {
  for (std::int64_t row = 0; row < A.rows; ++row) {
    for (std::int64_t e = A.offsets[row]; e < A.offsets[row + 1]; ++e) visit(row, A.columns[e]);
  }
}

template <class T, class Visit>
void for_each_entry(const io::HostCoo<T>& A, const Visit& visit) {
  for (std::size_t e = 0; e < A.columns.size(); ++e) visit(A.row_indices[e], A.columns[e]);
}

/// How many entries of each colour fall into each cell of the picture.
struct Grid {
  using Counts = std::array<std::int64_t, colours.size()>;

  std::int64_t rows;
  std::int64_t cols;
  std::int64_t down = std::clamp<std::int64_t>(rows, 1, most_cells);
  std::int64_t across = std::clamp<std::int64_t>(cols, 1, most_cells);
  std::vector<Counts> cells = std::vector<Counts>(down * across);

  void add(std::int64_t row, std::int64_t column, std::size_t colour) {
    ++cells[row * down / rows * across + column * across / cols][colour];
  }

  /// In proportion, unless that would leave nothing to see.
  int pixels_for(std::int64_t extent) const {
    const std::int64_t longer = std::max({rows, cols, std::int64_t{1}});
    return std::max(static_cast<int>(extent * long_side / longer), shortest_side);
  }
};

std::int64_t total(const Grid::Counts& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

/// A path for each colour. A cell takes its commonest colour, and a smaller mark if it is far from
/// as full as the fullest, so that a few scattered entries do not hide the structure.
std::string draw_cells(const Grid& grid) {
  std::int64_t fullest = 0;
  for (const Grid::Counts& counts : grid.cells) fullest = std::max(fullest, total(counts));
  std::array<std::string, colours.size()> paths;
  for (std::int64_t cell = 0; cell < std::ssize(grid.cells); ++cell) {
    const Grid::Counts& counts = grid.cells[cell];
    const std::int64_t entries = total(counts);
    if (entries == 0) continue;
    const int side = entries * 32 >= fullest ? 3 : entries * 1024 >= fullest ? 2 : 1;
    paths.at(std::max_element(counts.begin(), counts.end()) - counts.begin()) +=
        fmt::format("M{0} {1}h{2}v{2}h-{2}z", cell % grid.across * cell_units,
                    cell / grid.across * cell_units, side);
  }
  std::string svg;
  for (std::size_t colour = 0; colour < colours.size(); ++colour) {
    if (paths[colour].empty()) continue;
    svg += element("path", {{"fill", colours[colour]}, {"d", paths[colour]}});
  }
  return svg;
}

}  // namespace

std::string draw_pattern(const std::string& title, const HostMatrix& matrix,
                         const MatrixEncodings& encodings) {
  const Legend legend(encodings.shares);
  const Grid grid = std::visit(
      [&](const auto& A) {
        Grid counted{A.rows, A.cols};
        for_each_entry(A, [&](std::int64_t row, std::int64_t column) {
          counted.add(row, column, legend.colour_of_share[encodings.of_row[row]]);
        });
        return counted;
      },
      matrix);
  std::int64_t entries = 0;
  for (const EncodingShare& line : legend.lines) entries += line.entries;

  const int width = grid.pixels_for(grid.cols);
  const int height = grid.pixels_for(grid.rows);
  const int top = margin + 2 * line_height;
  std::string body =
      draw_heading(title, fmt::format("{} x {}, {} entries", grid.rows, grid.cols, entries));
  body += draw_box(margin - 2, top - 2, width + 4, height + 4, "none", frame_colour);
  const std::string placing = fmt::format("translate({} {}) scale({} {})", margin, top,
                                          width / static_cast<double>(grid.across * cell_units),
                                          height / static_cast<double>(grid.down * cell_units));
  body += element("g", {{"transform", placing}}, draw_cells(grid));

  int y = top + height + margin;
  for (std::size_t colour = 0; colour < legend.lines.size(); ++colour, y += line_height) {
    body += draw_legend_line(y, colours[colour], format_share(legend.lines[colour], entries));
  }
  return svg_document(long_side + 2 * margin, y + margin / 2, body);
}

}  // namespace windrow::cli
