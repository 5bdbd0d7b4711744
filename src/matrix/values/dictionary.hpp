#pragma once

// The values that a matrix repeats most, each named by a byte.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/append.hpp"
#include "matrix/layout/encoding_tuning.hpp"
#include "matrix/layout/stored_values.hpp"

namespace windrow::sparse {

inline constexpr int code_table_bits = 16;

template <class V>
WINDROW_INLINE std::uint32_t hash_of(V value, std::uint64_t factor) {
  struct Words {
    std::uint32_t word[sizeof(V) / 4];
  };
  std::uint64_t hash = 0;
  for (const std::uint32_t word : same_bits<Words>(value).word) hash = (hash + word) * factor;
  return static_cast<std::uint32_t>(hash >> (64 - code_table_bits));
}

template <class V>
WINDROW_INLINE bool is_single_exactly(V value) {
  return has_same_bits(convert<V>(convert<Single<V>>(value)), value);
}

/// Finds a value's code with one look into a table.
template <class V>
struct CodeFinder {
  const V* dictionary;
  const std::uint8_t* codes;
  std::uint64_t factor;

  WINDROW_INLINE std::uint8_t code_of(V value) const { return codes[hash_of(value, factor)]; }
  WINDROW_INLINE bool holds(V value) const {
    return has_same_bits(dictionary[code_of(value)], value);
  }
};

template <class V>
class HostDictionary {
 public:
  /// Of the most frequent `samples`. Few factors need be tried for one that tells them all apart.
  explicit HostDictionary(const std::vector<V>& samples) {
    const std::vector<V> frequent = most_frequent(samples);
    constexpr int attempts = 16;
    for (int attempt = 0; attempt < attempts && !take(frequent); ++attempt) factor_ *= first_factor;
    take(frequent);
  }

  const std::vector<V>& values() const { return values_; }
  const std::vector<std::uint8_t>& codes() const { return codes_; }
  CodeFinder<V> finder() const { return {values_.data(), codes_.data(), factor_}; }

 private:
  static constexpr std::uint64_t first_factor = 0x9E37'79B9'7F4A'7C15;

  /// Zero comes first.
  static std::vector<V> most_frequent(const std::vector<V>& samples) {
    struct Tally {
      V value;
      int count;
    };
    std::vector<Tally> tallies;
    append(tallies, {V{}, value_samples + 1});
    constexpr std::uint32_t places = 4 * value_samples;
    auto table = detail::host_zeros<std::int16_t>(places);
    std::fill(table.begin(), table.end(), -1);
    table[0] = 0;
    for (const V value : samples) {
      std::uint32_t place = hash_of(value, first_factor) % places;
      while (table[place] >= 0 && !has_same_bits(tallies[table[place]].value, value)) {
        place = (place + 1) % places;
      }
      if (table[place] < 0) {
        table[place] = static_cast<std::int16_t>(tallies.size());
        append(tallies, {value, 0});
      }
      ++tallies[table[place]].count;
    }
    std::vector<V> frequent(std::min<std::size_t>(tallies.size(), dictionary_size));
    std::partial_sort(tallies.begin(), tallies.begin() + std::ssize(frequent), tallies.end(),
                      [](const Tally& a, const Tally& b) { return a.count > b.count; });
    for (std::size_t i = 0; i < frequent.size(); ++i) frequent[i] = tallies[i].value;
    return frequent;
  }

  /// Returns whether all found a place. Of two with one hash, the later is left out.
  bool take(const std::vector<V>& frequent) {
    values_.assign(dictionary_size, V{});
    codes_ = detail::host_zeros<std::uint8_t>(1 << code_table_bits);
    bool all = true;
    for (std::size_t code = 1; code < frequent.size(); ++code) {
      const std::uint32_t hash = hash_of(frequent[code], factor_);
      values_[code] = frequent[code];
      if (hash == 0 || codes_[hash] != 0) {
        all = false;
      } else {
        codes_[hash] = static_cast<std::uint8_t>(code);
      }
    }
    return all;
  }

  std::vector<V> values_;
  std::vector<std::uint8_t> codes_;
  std::uint64_t factor_ = first_factor;
};

}  // namespace windrow::sparse
