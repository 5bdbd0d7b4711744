#pragma once

// Looks things up in a table whose entries have a `name`.

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.hpp"

namespace windrow {

template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// Letters may be of either case, and _ may stand for -. `what` names the table in an error.
template <class Table>
std::size_t index_of_name(const Table& table, std::string_view name, const char* what) {
  const auto is_spelling_of = [](unsigned char given, char own) {
    return (given == '_' ? '-' : std::tolower(given)) == own;
  };
  std::string known;
  for (std::size_t index = 0; index < table.size(); ++index) {
    const std::string_view own = table[index].name;
    if (std::equal(name.begin(), name.end(), own.begin(), own.end(), is_spelling_of)) return index;
    known += join(index > 0 ? ", " : "", own);
  }
  fail(ErrorCode::invalid_argument, "the ", what, " is '", name, "', but must be one of ", known);
}

}  // namespace windrow
