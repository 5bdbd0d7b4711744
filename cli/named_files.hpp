#pragma once

// What a command checks about its files before it reads or writes any.

#include <initializer_list>
#include <optional>
#include <string>

namespace windrow::cli {

struct NamedFile {
  const char* role;                 ///< As messages call it, such as "x".
  std::optional<std::string> name;  ///< "-" is a standard stream.
  /// For an input: the role of the one output that may replace it.
  const char* continued_by = "";
};

/// Refuses two inputs from standard input, an output that is also an input or another output, and
/// an output that cannot be written. From then on, a signal leaves no part of an output behind.
void prepare_files(std::initializer_list<NamedFile> inputs,
                   std::initializer_list<NamedFile> outputs);

bool is_standard_output(const std::string& name);

/// Whether writing to `name` would replace a file that holds something.
bool would_replace_data(const std::string& name);

}  // namespace windrow::cli
