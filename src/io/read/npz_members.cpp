#include "io/read/npz_members.hpp"

#include <algorithm>
#include <array>

#include "io/host_memory.hpp"
#include "io/read/read_failure.hpp"
#include "io/read/text.hpp"

namespace windrow::io {

NpzMembers::NpzMembers(InputFile& file, const ReadOptions& options) {
  constexpr std::array names = {"format", "shape", "data",   "indices", "indptr",
                                "row",    "col",   "coords", "offsets"};
  while (const std::optional<std::string> path = file.next_member()) {
    if (first_paths_.size() <= most_members_listed) first_paths_.push_back(*path);
    for (const std::string name : names) {
      if (*path == name + ".npy") read_array(file, name, options);
    }
  }
  file.finish();
}

const NpyArray& NpzMembers::operator[](const std::string& name) const {
  if (has(name)) return arrays_.at(name);
  throw ReadFailure("this zip archive is not a sparse matrix, since it has no " + name +
                    ".npy; it holds " + listing(first_paths_) +
                    "; save a sparse matrix with scipy.sparse.save_npz and a dense array with "
                    "numpy.save, or unpack the archive");
}

void NpzMembers::read_array(InputFile& file, const std::string& name, const ReadOptions& options) {
  const auto [place, is_new] = arrays_.try_emplace(name, file, name + ".npy");
  NpyArray& array = place->second;
  if (!is_new) array.fail("is in the archive twice");

  // SciPy puts the shape after the indices, so each check counts what is known by then.
  held_bytes_ += array.bytes();
  if (name == "data" || name == "indices" || name == "row" || name == "col") {
    header_.entries = std::max(header_.entries, array.size());
  }
  if (name == "data" && array.is_complex()) header_.field = Field::complex;
  check_memory(options.memory_need);

  array.read_elements(file, name == "data" ? options : ReadOptions{});
  if (name == "shape") {
    take_shape(array);
    check_memory(options.memory_need);
  }
}

void NpzMembers::take_shape(const NpyArray& shape) {
  if (shape.size() != 1 && shape.size() != 2) {
    shape.fail("gives " + std::to_string(shape.size()) + " dimensions, but a matrix has two");
  }
  header_.rows = shape.integer(0, 0, max_dimension);
  header_.cols = shape.size() == 2 ? shape.integer(1, 0, max_dimension) : 1;
}

void NpzMembers::check_memory(const MemoryNeed& memory_need) const {
  if (const auto shortage = shortage_for(header_, memory_need, held_bytes_)) {
    throw ReadFailure((header_.rows > 0 ? "a " + shape_of(header_) : "a") +
                      " matrix with at least " + std::to_string(header_.entries) + " entries " +
                      *shortage);
  }
}

}  // namespace windrow::io
