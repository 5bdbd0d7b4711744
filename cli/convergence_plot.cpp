#include "convergence_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "svg.hpp"

namespace windrow::cli {
namespace {

// The frame, in pixels.
constexpr int frame_left = margin + 56;
constexpr int frame_top = margin + 2 * line_height;
constexpr int frame_width = 640;
constexpr int frame_height = 380;
constexpr int frame_right = frame_left + frame_width;
constexpr int frame_bottom = frame_top + frame_height;

constexpr int most_steps = 8;         ///< Between the labels of an axis.
constexpr int highest_exponent = 12;  ///< So that a method that diverges does not flatten the rest.

/// The least of 1, 2, 5, 10, 20... that covers `range` in few enough steps.
std::int64_t round_step(std::int64_t range) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const int digit : {1, 2, 5}) {
      if (digit * power * most_steps >= range) return digit * power;
    }
  }
}

/// Places iterations and relative residuals in the frame.
class Axes {
 public:
  Axes(const Solution& solution, double tolerance)
      : iterations_(std::max<std::int64_t>(solution.report.iterations, 1)) {
    include(tolerance);
    for (const double residual : solution.report.history) include(solution.relative(residual));
  }

  double x(std::int64_t iteration) const {
    return frame_left +
           frame_width * static_cast<double>(iteration) / static_cast<double>(iterations_);
  }

  /// A residual beyond the axis, such as 0, lies on the frame.
  double y(double residual) const { return y_of_exponent(std::log10(residual)); }

  std::string draw() const {
    constexpr const char* grid_colour = "#e4e4e4";
    std::string svg;
    for (std::int64_t i = 0; i <= iterations_; i += round_step(iterations_)) {
      const auto at = static_cast<int>(std::lround(x(i)));
      svg += draw_box(at, frame_top, 1, frame_height, grid_colour);
      svg += draw_text(at, frame_bottom + line_height - 4, std::to_string(i), "middle");
    }
    const std::int64_t step = round_step(highest_ - lowest_);
    for (int exponent = lowest_; exponent <= highest_; ++exponent) {
      if (exponent % step != 0) continue;
      const auto at = static_cast<int>(std::lround(y_of_exponent(exponent)));
      svg += draw_box(frame_left, at, frame_width, 1, grid_colour);
      svg += draw_text(frame_left - 8, at + 5, exponent == 0 ? "1" : fmt::format("1e{}", exponent),
                       "end");
    }
    return svg + draw_box(frame_left, frame_top, frame_width, frame_height, "none", frame_colour) +
           draw_text(frame_left + frame_width / 2, frame_bottom + 2 * line_height - 4, "iteration",
                     "middle");
  }

 private:
  void include(double residual) {
    if (!std::isfinite(residual) || residual <= 0) return;
    const double exponent = std::min<double>(std::log10(residual), highest_exponent);
    lowest_ = std::min(lowest_, static_cast<int>(std::ceil(exponent)) - 1);
    highest_ = std::max(highest_, static_cast<int>(std::ceil(exponent)));
  }

  double y_of_exponent(double exponent) const {
    return std::clamp<double>(
        frame_top + frame_height * (highest_ - exponent) / (highest_ - lowest_), frame_top,
        frame_bottom);
  }

  std::int64_t iterations_;
  // Powers of ten.
  int lowest_ = -1;
  int highest_ = 0;
};

/// Of the iterations that share a pixel, it keeps the least and the greatest, so that a file stays
/// small and no spike is lost.
std::string draw_curve(const Axes& axes, const Solution& solution, std::int64_t first_iteration,
                       std::span<const double> history, const char* colour) {
  const auto begin = history.begin();
  const auto end = std::find_if(begin, history.end(), [&](double residual) {
    return !std::isfinite(solution.relative(residual));
  });
  if (begin == end) return "";
  const auto point = [&](auto at) {
    return fmt::format("{:.1f},{:.1f} ", axes.x(first_iteration + (at - begin)),
                       axes.y(solution.relative(*at)));
  };
  std::string points = point(begin);
  const std::int64_t per_pixel = solution.report.iterations / frame_width + 1;
  for (auto from = begin + 1; from != end;) {
    const auto to = from + std::min<std::int64_t>(per_pixel, end - from);
    const auto [least, greatest] = std::minmax_element(from, to);
    points += point(std::min(least, greatest));
    if (least != greatest) points += point(std::max(least, greatest));
    from = to;
  }
  return element("polyline", {{"fill", "none"},
                              {"stroke", colour},
                              {"stroke-width", 2},
                              {"stroke-linejoin", "round"},
                              {"stroke-linecap", "round"},
                              {"points", points + point(end - 1)}});
}

std::string draw_tolerance(const Axes& axes, double tolerance) {
  const double y = axes.y(tolerance);
  const std::string line = fmt::format("M{} {:.1f}H{}", frame_left, y, frame_right);
  return element("path", {{"stroke", "#000000"}, {"stroke-dasharray", "6 4"}, {"d", line}}) +
         draw_text(frame_left + 8, static_cast<int>(y) - 6,
                   fmt::format("tolerance {:.3g}", tolerance));
}

}  // namespace

std::string draw_convergence(const std::string& title, const Solution& solution, double tolerance) {
  const Axes axes(solution, tolerance);
  const SolveReport& report = solution.report;
  std::string body =
      draw_heading(title, fmt::format("|b - A x| / |b|, which is {:.2e} for the final x",
                                      solution.relative(report.residual)));
  body += axes.draw();
  if (tolerance > 0 && std::isfinite(tolerance)) body += draw_tolerance(axes, tolerance);

  int y = frame_bottom + 2 * line_height + margin / 2;
  std::int64_t done = 0;
  for (std::size_t i = 0; i < report.attempts.size(); ++i, y += line_height) {
    const Attempt& attempt = report.attempts[i];
    const char* const colour = colours.at(i % colours.size());
    body += draw_curve(axes, solution, done,
                       std::span(report.history).subspan(done, attempt.iterations + 1), colour);
    body += draw_legend_line(y, colour, summarise(attempt));
    done += attempt.iterations;
  }
  return svg_document(frame_right + 2 * margin, y + margin / 2, body);
}

}  // namespace windrow::cli
