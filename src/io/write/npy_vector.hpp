#pragma once

#include <bit>
#include <concepts>
#include <filesystem>
#include <string>

#include "io/npy_signature.hpp"
#include "io/write/text_writer.hpp"
#include "windrow/io.hpp"

namespace windrow::io {

/// Writes what numpy.save would, in version 1.0 of its format.
template <class T>
void write_npy_vector(const std::filesystem::path& path, VectorView<const T> x,
                      std::int64_t count) {
  const std::string type = {std::endian::native == std::endian::big ? '>' : '<',
                            std::floating_point<T> ? 'f' : 'c'};
  const std::string length = std::to_string(x.size() / count);
  const std::string order_and_shape =
      count == 1 ? "False, 'shape': (" + length + ",)"
                 : "True, 'shape': (" + length + ", " + std::to_string(count) + ")";
  std::string dictionary = "{'descr': '" + type + std::to_string(sizeof(T)) +
                           "', 'fortran_order': " + order_and_shape + ", }";
  // The elements must start at a multiple of 64 bytes, and with this length they start at 128.
  constexpr char dictionary_bytes = 118;
  dictionary.resize(dictionary_bytes, ' ');
  dictionary.back() = '\n';
  const std::string version_and_length = {1, 0, dictionary_bytes, 0};

  TextWriter out(path);
  out.append(std::string(npy_signature) + version_and_length + dictionary);
  out.append({reinterpret_cast<const char*>(x.data()), x.size() * sizeof(T)});
  out.commit();
}

}  // namespace windrow::io
