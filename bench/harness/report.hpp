#pragma once

#include <string>

#include "harness/result.hpp"
#include "windrow/device.hpp"

namespace windrow::bench {

void print_table_header();
void print_table_row(const Result& result);

/// One line of JSON.
std::string to_json(const Result& result, const Device& device, double bytes_per_second);

}  // namespace windrow::bench
