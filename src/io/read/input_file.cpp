#include "io/read/input_file.hpp"

#include <fcntl.h>

#include <cstdint>
#include <vector>

#include "io/read/read_failure.hpp"
#include "io/read/text.hpp"

namespace windrow::io {
namespace {

Descriptor open_for_reading(const std::filesystem::path& path) {
  Descriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) throw ReadFailure("cannot open it: " + system_cause());
  return file;
}

bool is_matrix_file(const std::filesystem::path& member) {
  // macOS adds a "._name" beside each file that it archives.
  return lower_case(member.extension().native()) == ".mtx" &&
         !member.filename().native().starts_with("._");
}

/// The SuiteSparse collection keeps right-hand sides and the like beside name/name.mtx.
bool is_main_matrix(const std::filesystem::path& member) {
  return is_matrix_file(member) && member.stem() == member.parent_path().filename();
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()) {
  try {
    file_ = open_for_reading(path);
    unpacker_ = std::make_unique<Unpacker>(file_);
    if (content() != Content::zip) find_matrix();
  } catch (const ReadFailure& failure) {
    fail(failure.what());
  }
  if (!member_.empty()) name_ += '(' + excerpt(member_) + ')';
}

void InputFile::fail(const std::string& cause, std::int64_t line_number) const {
  const std::string place = line_number > 0 ? name_ + ":" + std::to_string(line_number) : name_;
  throw Error(ErrorCode::bad_file, place + ": " + cause);
}

void InputFile::find_matrix() {
  std::optional<std::string> member = unpacker_->next_file();
  if (!unpacker_->is_tar()) return;

  std::vector<std::string> passed;
  std::string matrix;
  std::int64_t matrices = 0;
  for (; member; member = unpacker_->next_file()) {
    if (is_main_matrix(*member)) {
      member_ = *member;
      return;
    }
    if (passed.size() <= most_members_listed) passed.push_back(*member);
    if (is_matrix_file(*member) && ++matrices == 1) matrix = *member;
  }
  unpacker_->drain();
  if (matrices != 1) {
    throw ReadFailure(
        "the tar archive has neither a name/name.mtx nor exactly one .mtx file; it holds " +
        listing(passed));
  }
  reopen_at(matrix);
}

void InputFile::reopen_at(const std::string& member) {
  if (lseek(file_.number(), 0, SEEK_SET) != 0) {
    throw ReadFailure("a tar archive in a pipe must hold a name/name.mtx, and this one holds " +
                      quote(member) + "; give it as a file, or pipe it through tar -xO");
  }
  unpacker_ = std::make_unique<Unpacker>(file_);
  while (const std::optional<std::string> next = unpacker_->next_file()) {
    if (*next == member) break;
  }
  member_ = member;
}

void InputFile::finish() {
  while (const std::optional<std::string> other = unpacker_->next_file()) {
    if (is_main_matrix(*other)) {
      throw ReadFailure("the tar archive holds a second matrix, " + quote(*other) +
                        "; unpack it and name the one to read");
    }
  }
  unpacker_->drain();
}

}  // namespace windrow::io
