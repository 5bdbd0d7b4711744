#pragma once

#include <filesystem>
#include <string>

#include "io/descriptor.hpp"

namespace windrow::io {

/// Where output goes. A file gets its name from `commit`, so it appears whole or not at all.
/// Standard output, a pipe or a device is written directly.
class Destination {
 public:
  /// "-" is standard output.
  explicit Destination(const std::filesystem::path& path);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  /// Removes the temporary file, unless it was committed.
  ~Destination();

  int descriptor() const { return file_.number(); }
  void commit();

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  void open_temporary();
  /// Calls `create(name)`, a system call's wrapper, until it finds a name that is free.
  template <class Create>
  int create_temporary(const Create& create);

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty while no such name is ours.
  bool replaces_ = false;
  Descriptor file_;
};

}  // namespace windrow::io
