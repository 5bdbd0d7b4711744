#pragma once

// The SVG writer, and what the plots share. Lengths are in pixels.

#include <fmt/format.h>

#include <array>
#include <initializer_list>
#include <string>

#include "windrow/device.hpp"

namespace windrow::cli {

/// Okabe and Ito's, which the colour-blind tell apart, and then a grey.
inline constexpr std::array colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                    "#56b4e9", "#d55e00", "#000000", "#999999"};
inline constexpr const char* frame_colour = "#777777";
inline constexpr int margin = 20;
inline constexpr int line_height = 22;

/// Refuses, as bad usage, a path that is no SVG file's.
void check_plot_path(const std::string& path);

std::string plot_title(const Device& device, const std::string& matrix);

struct Attribute {
  template <class Value>
  Attribute(const char* attribute, const Value& given)
      : name(attribute), value(fmt::to_string(given)) {}

  const char* name;
  std::string value;
};

/// All markup comes from here. `content` is markup too.
std::string element(const char* tag, std::initializer_list<Attribute> attributes,
                    const std::string& content = "");

/// `anchor` says whether x is the text's "start", "middle" or "end".
std::string draw_text(int x, int y, const std::string& text, const char* anchor = "start");
std::string draw_box(int x, int y, int width, int height, const char* fill,
                     const char* stroke = "none");
/// Two lines in the top left corner, which end above `margin + 2 * line_height`.
std::string draw_heading(const std::string& title, const std::string& subtitle);
std::string draw_legend_line(int y, const char* colour, const std::string& text);

std::string svg_document(int width, int height, const std::string& body);

}  // namespace windrow::cli
