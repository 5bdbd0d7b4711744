#include "svg.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <filesystem>

#include "report.hpp"
#include "windrow/error.hpp"

namespace windrow::cli {
namespace {

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : printable(text)) {
    if (c == '&' || c == '<' || c == '>' || c == '"') {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace

void check_plot_path(const std::string& path) {
  if (strcasecmp(std::filesystem::path(path).extension().c_str(), ".svg") != 0) {
    throw Error(ErrorCode::invalid_argument,
                "--plot is '" + path + "', but must be a file's name that ends in .svg");
  }
}

std::string plot_title(const Device& device, const std::string& matrix) {
  return std::filesystem::path(matrix).filename().string() + " on " + device.name();
}

std::string element(const char* tag, std::initializer_list<Attribute> attributes,
                    const std::string& content) {
  std::string start = fmt::format("<{}", tag);
  for (const Attribute& attribute : attributes) {
    start += fmt::format(R"( {}="{}")", attribute.name, escaped(attribute.value));
  }
  return content.empty() ? start + "/>\n" : fmt::format("{}>{}</{}>\n", start, content, tag);
}

std::string draw_text(int x, int y, const std::string& text, const char* anchor) {
  return element("text", {{"x", x}, {"y", y}, {"text-anchor", anchor}}, escaped(text));
}

std::string draw_box(int x, int y, int width, int height, const char* fill, const char* stroke) {
  return element("rect", {{"x", x},
                          {"y", y},
                          {"width", width},
                          {"height", height},
                          {"fill", fill},
                          {"stroke", stroke}});
}

std::string draw_heading(const std::string& title, const std::string& subtitle) {
  return draw_text(margin, margin + 8, title) +
         draw_text(margin, margin + 8 + line_height, subtitle);
}

std::string draw_legend_line(int y, const char* colour, const std::string& text) {
  return draw_box(margin, y, 14, 14, colour) + draw_text(margin + line_height, y + 12, text);
}

std::string svg_document(int width, int height, const std::string& body) {
  // A background of its own keeps it readable in a dark viewer.
  return element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"width", width},
                  {"height", height},
                  {"viewBox", fmt::format("0 0 {} {}", width, height)},
                  {"font-family", "sans-serif"},
                  {"font-size", 14}},
                 draw_box(0, 0, width, height, "#ffffff") + body);
}

}  // namespace windrow::cli
