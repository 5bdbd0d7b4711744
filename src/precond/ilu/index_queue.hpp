#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/portable.hpp"

namespace windrow::factor {

/// A set of indices that gives up its lowest first. It has a bit for each index, above those a bit
/// for each word that is not zero, and so on.
class IndexQueue {
 public:
  explicit IndexQueue(std::int64_t indices) {
    std::size_t words = 0;
    do {
      firsts_[depth_++] = words;
      indices = divide_up(indices, 64);
      words += indices;
    } while (indices > 1);
    words_.resize(words);
  }

  bool is_empty() const { return words_.back() == 0; }

  void insert(std::uint32_t index) {
    for (int level = 0; level < depth_; ++level, index /= 64)
      words_[firsts_[level] + index / 64] |= std::uint64_t{1} << index % 64;
  }

  std::int32_t pop() {
    std::uint32_t lowest = 0;
    for (int level = depth_ - 1; level >= 0; --level)
      lowest = lowest * 64 + std::countr_zero(words_[firsts_[level] + lowest]);
    for (std::uint32_t level = 0, index = lowest / 64; static_cast<int>(level) < depth_;
         ++level, index /= 64) {
      std::uint64_t& word = words_[firsts_[level] + index];
      word &= word - 1;
      if (word != 0) break;
    }
    return static_cast<std::int32_t>(lowest);
  }

 private:
  std::vector<std::uint64_t> words_;
  std::size_t firsts_[6]{};  ///< Of each level's words.
  int depth_ = 0;
};

}  // namespace windrow::factor
