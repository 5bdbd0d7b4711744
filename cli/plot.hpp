#pragma once

#include <string>

#include "operands.hpp"

namespace windrow::cli {

/// Refuses, as bad usage, a path that is no SVG file's or that cannot be written.
void check_plot_path(const std::string& path);

/// The pattern as SVG, with each row in the colour of its encoding, and a legend.
std::string draw_pattern(const std::string& title, const HostMatrix& matrix,
                         const MatrixEncodings& encodings);

}  // namespace windrow::cli
