#pragma once

// A system of the suite `amg`, and the file in which it passes between programs: five 64-bit counts
// (rows, entries, block size, modes, and the length of b), and then the five arrays as they are.

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <vector>

namespace windrow::bench {

struct AmgSystem {
  std::int64_t block_size = 1;
  std::vector<std::int32_t> offsets;
  std::vector<std::int32_t> columns;
  std::vector<double> values;
  std::vector<double> modes;  ///< One after the other. A scalar problem has none.
  std::vector<double> b;

  std::int64_t rows() const { return std::ssize(offsets) - 1; }

  void save(const std::filesystem::path& path) const {
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    const auto write = [&](const auto&... arrays) {
      (file.write(reinterpret_cast<const char*>(arrays.data()),
                  std::ssize(arrays) * sizeof(arrays[0])),
       ...);
    };
    write(std::array<std::int64_t, 5>{rows(), std::ssize(values), block_size,
                                      std::ssize(modes) / rows(), std::ssize(b)},
          offsets, columns, values, modes, b);
  }

  static AmgSystem load(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    const auto read = [&](auto& array, std::int64_t size) {
      array.resize(size);
      file.read(reinterpret_cast<char*>(array.data()), size * sizeof(array[0]));
    };
    std::vector<std::int64_t> counts;
    read(counts, 5);
    AmgSystem system;
    system.block_size = counts[2];
    read(system.offsets, counts[0] + 1);
    read(system.columns, counts[1]);
    read(system.values, counts[1]);
    read(system.modes, counts[3] * counts[0]);
    read(system.b, counts[4]);
    return system;
  }
};

}  // namespace windrow::bench
