#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/read/header.hpp"
#include "io/read/input_file.hpp"
#include "io/read/npy_array.hpp"

namespace windrow::io {

/// The arrays of a sparse matrix in a zip archive. They come in any order, so all are held.
class NpzMembers {
 public:
  NpzMembers(InputFile& file, const ReadOptions& options);

  /// Its `entries` may be more than the matrix has.
  const Header& header() const { return header_; }
  bool has(const std::string& name) const { return arrays_.contains(name); }
  /// It must be there.
  const NpyArray& operator[](const std::string& name) const;

 private:
  void read_array(InputFile& file, const std::string& name, const ReadOptions& options);
  void take_shape(const NpyArray& shape);
  void check_memory(const MemoryNeed& memory_need) const;

  std::map<std::string, NpyArray> arrays_;
  std::vector<std::string> first_paths_;
  Header header_;  ///< What the members so far tell.
  double held_bytes_ = 0;
};

}  // namespace windrow::io
