#include "named_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <string_view>
#include <vector>

#include "signals.hpp"
#include "windrow/error.hpp"
#include "windrow/io.hpp"

namespace windrow::cli {
namespace {

/// The same for every name of a file.
struct Identity {
  dev_t device;
  ino_t inode;
  /// A file that does not exist yet is known by its folder and this name.
  std::string new_name = {};

  bool operator==(const Identity&) const = default;
};

/// A terminal, a socket or /dev/null has none, since it can serve several ends without loss.
std::optional<Identity> identity_of(const std::string& name, int standard_stream) {
  struct stat file {};
  const int result = name == "-" ? fstat(standard_stream, &file) : stat(name.c_str(), &file);
  if (result != 0 || S_ISCHR(file.st_mode) || S_ISSOCK(file.st_mode)) return std::nullopt;
  return Identity{file.st_dev, file.st_ino};
}

std::optional<Identity> identity_of_output(const std::string& name) {
  const std::optional<io::Replacement> replacement = io::replacement_for(name);
  if (auto existing = identity_of(name, STDOUT_FILENO); existing || !replacement) return existing;
  auto folder = identity_of(replacement->target.parent_path() / ".", STDOUT_FILENO);
  if (folder) folder->new_name = replacement->target.filename();
  return folder;
}

void check_standard_input(std::initializer_list<NamedFile> inputs) {
  const char* reader = nullptr;
  for (const NamedFile& input : inputs) {
    if (input.name != "-") continue;
    if (reader != nullptr) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("{} and {} cannot both come from standard input", reader, input.role));
    }
    reader = input.role;
  }
}

void check_apart(std::initializer_list<NamedFile> inputs,
                 std::initializer_list<NamedFile> outputs) {
  struct Use {
    std::string description;
    std::optional<Identity> identity;
    std::string_view continued_by;
  };
  const auto describe = [](const NamedFile& file, const char* stream) {
    return fmt::format("{} ({})", file.role, file.name == "-" ? stream : file.name.value_or(""));
  };
  std::vector<Use> uses;
  for (const NamedFile& input : inputs) {
    if (!input.name) continue;
    uses.push_back({describe(input, "standard input"), identity_of(*input.name, STDIN_FILENO),
                    input.continued_by});
  }
  for (const NamedFile& output : outputs) {
    if (!output.name) continue;
    const Use use{describe(output, "standard output"), identity_of_output(*output.name), ""};
    for (const Use& other : uses) {
      if (!use.identity || use.identity != other.identity) continue;
      if (other.continued_by == output.role && io::replacement_for(*output.name)) continue;
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} and {} are the same file; give {} a file of its own",
                              other.description, use.description, output.role));
    }
    uses.push_back(use);
  }
}

}  // namespace

void prepare_files(std::initializer_list<NamedFile> inputs,
                   std::initializer_list<NamedFile> outputs) {
  check_standard_input(inputs);
  check_apart(inputs, outputs);
  std::vector<std::filesystem::path> temporaries;
  for (const NamedFile& output : outputs) {
    const auto replacement = io::replacement_for(output.name.value_or("-"));
    if (replacement) temporaries.push_back(replacement->temporary);
  }
  remove_on_signal(std::move(temporaries));
  for (const NamedFile& output : outputs) {
    if (output.name) io::check_writable(*output.name);
  }
}

bool is_standard_output(const std::string& name) {
  struct stat file {};
  struct stat output {};
  return name == "-" || (stat(name.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
                         file.st_dev == output.st_dev && file.st_ino == output.st_ino);
}

bool would_replace_data(const std::string& name) {
  struct stat file {};
  return io::replacement_for(name) && stat(name.c_str(), &file) == 0 && file.st_size > 0;
}

}  // namespace windrow::cli
