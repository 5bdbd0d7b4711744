#pragma once

#include <archive.h>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/write/destination.hpp"

namespace windrow::io {

/// Writes lines of fields, whatever the locale, compressed as the path's extension says.
class TextWriter {
 public:
  explicit TextWriter(const std::filesystem::path& path);

  template <class... Parts>
  void line(const Parts&... parts) {
    (field(parts), ...);
    pending_.back() = '\n';
    if (pending_.size() >= flush_bytes) flush();
  }

  /// Writes any bytes as they are.
  void append(std::string_view bytes);

  /// Without it, no file appears.
  void commit();

 private:
  static constexpr std::size_t flush_bytes = std::size_t{1} << 12;

  // Each appends a field and a space. A float is widened, so that a reader of doubles gets it too.
  void field(std::string_view word);
  void field(std::int64_t number);
  void field(double number);
  void field(std::complex<double> number);

  void flush();
  void check(la_ssize_t result) const;

  Destination destination_;
  std::unique_ptr<archive, decltype(&archive_write_free)> stream_;
  std::string pending_;
};

}  // namespace windrow::io
