#include "io/write/destination.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <charconv>
#include <cstdio>
#include <optional>

#include "windrow/error.hpp"
#include "windrow/io.hpp"

namespace windrow::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& cause) {
  const std::string name = path == "-" ? "standard output" : path.string();
  throw Error(ErrorCode::write_failed, name + ": cannot write it: " + cause);
}

/// The descriptor that a path such as /dev/fd/1 stands for. It must be written as it is, since the
/// shell may have opened it to append.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code ignored;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", ignored)) return std::nullopt;
  const std::string name = path.filename().string();
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (error != std::errc() || end != name.data() + name.size()) return std::nullopt;
  return number;
}

/// Where symbolic links lead, even if nothing is there yet. A rename would replace the link.
fs::path follow_links(const fs::path& path) {
  constexpr int most_links = 40;
  fs::path target = path;
  for (int links = 0; links < most_links; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(target, not_a_link);
    if (not_a_link || descriptor_named(target)) return target;
    target = target.parent_path() / next;
  }
  fail_to_write(path, system_cause(ELOOP));
}

}  // namespace

Destination::Destination(const fs::path& path) : path_(path), target_(follow_links(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(target_, error);

  if (const std::optional<int> number = path == "-" ? STDOUT_FILENO : descriptor_named(target_)) {
    file_ = Descriptor(fcntl(*number, F_DUPFD_CLOEXEC, 0));
  } else if (status.type() == fs::file_type::not_found && target_.has_filename()) {
    open_temporary();
  } else if (fs::is_regular_file(status)) {
    // A rename heeds neither the old file's write protection nor who could read it.
    if (access(target_.c_str(), W_OK) != 0) fail(system_cause());
    open_temporary();
    fchmod(file_.number(), static_cast<mode_t>(status.permissions() & fs::perms::all));
  } else {
    file_ = Descriptor(open(target_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  }
  if (!file_.is_open()) fail(system_cause());
}

Destination::~Destination() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Destination::open_temporary() {
  // Unlike mkstemp, this gives the file the permissions that the umask calls for.
  for (int attempt = 0; !file_.is_open(); ++attempt) {
    temporary_ = target_.parent_path() /
                 (".windrow-" + std::to_string(getpid()) + "-" + std::to_string(attempt) + ".tmp");
    const int number = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (number < 0 && errno != EEXIST) fail(system_cause());
    file_ = Descriptor(number);
  }
}

void Destination::commit() {
  if (temporary_.empty()) return;
  if (fsync(file_.number()) != 0 || close(file_.release()) != 0 ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail(system_cause());
  }
  temporary_.clear();
}

void Destination::fail(const std::string& cause) const { fail_to_write(path_, cause); }

void check_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_fifo(path, ignored)) {
    // Opening a named pipe would wait for its reader, and closing it would end the reader's input.
    if (access(path.c_str(), W_OK) != 0) fail_to_write(path, system_cause());
  } else {
    const Destination trial(path);
  }
}

}  // namespace windrow::io
