#include "io/write/destination.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <charconv>
#include <chrono>
#include <cstdio>
#include <optional>
#include <utility>

#include "io/write/file_name.hpp"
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

/// The time tells apart processes that have the same number, in containers or on other machines.
fs::path temporary_beside(const fs::path& target, int attempt) {
  static const auto time = std::chrono::system_clock::now().time_since_epoch().count();
  return target.parent_path() / (".windrow-" + std::to_string(getpid()) + "-" +
                                 std::to_string(time) + "-" + std::to_string(attempt) + ".tmp");
}

/// A file without a name vanishes however the process ends. Not every file system has them.
Descriptor open_nameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  // It gets its name through /proc.
  if (access("/proc/self/fd", X_OK) == 0) {
    return Descriptor(open((folder / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  }
#endif
  return Descriptor();
}

}  // namespace

std::optional<Replacement> replacement_for(const fs::path& path) {
  if (path == "-") return std::nullopt;
  const fs::path target = follow_links(path);
  std::error_code ignored;
  const fs::file_type type = fs::status(target, ignored).type();
  const bool is_new = type == fs::file_type::not_found && target.has_filename();
  if (descriptor_named(target) || (!is_new && type != fs::file_type::regular)) return std::nullopt;
  return Replacement{target, temporary_beside(target, 0)};
}

Destination::Destination(const fs::path& path)
    : path_(path), target_(follow_links(path)), replaces_(replacement_for(path).has_value()) {
  if (format_extension(path) == ".npz") {
    fail("Windrow does not write .npz; use .npy for a vector, or .mtx");
  }
  if (replaces_) {
    // A rename heeds neither the old file's write protection nor who could read it.
    struct stat old {};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (exists && access(target_.c_str(), W_OK) != 0) fail(system_cause());
    open_temporary();
    if (exists) fchmod(file_.number(), old.st_mode & static_cast<mode_t>(fs::perms::all));
  } else if (const auto number = path == "-" ? STDOUT_FILENO : descriptor_named(target_)) {
    file_ = Descriptor(fcntl(*number, F_DUPFD_CLOEXEC, 0));
  } else {
    file_ = Descriptor(open(target_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  }
  if (!file_.is_open()) fail(system_cause());
}

Destination::~Destination() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

template <class Create>
int Destination::create_temporary(const Create& create) {
  for (int attempt = 0;; ++attempt) {
    fs::path name = temporary_beside(target_, attempt);
    if (const int result = create(name.c_str()); result >= 0) {
      temporary_ = std::move(name);
      return result;
    }
    if (errno != EEXIST) fail(system_cause());
  }
}

void Destination::open_temporary() {
  file_ = open_nameless(target_.parent_path());
  if (file_.is_open()) return;
  // Unlike mkstemp, this gives the file the permissions that the umask calls for.
  file_ = Descriptor(create_temporary(
      [](const char* name) { return open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666); }));
}

void Destination::commit() {
  if (!replaces_) return;
  if (fsync(file_.number()) != 0) fail(system_cause());
  if (temporary_.empty()) {
    const std::string nameless = "/proc/self/fd/" + std::to_string(file_.number());
    create_temporary([&](const char* name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    });
  }
  if (close(file_.release()) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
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
