#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "csr/given_pattern.hpp"
#include "krylov/batched/systems.hpp"

namespace windrow::detail {

/// What a BatchMatrix is inside.
template <class T>
class BatchState {
 public:
  using N = Number<T>;

  /// Throws unless `user` can read it.
  static BatchState& of(const BatchMatrix<T>& A, const Device& user, const char* operation);
  static BatchState& of(const BatchMatrix<T>& A);

  BatchState(const Device& on, std::int64_t how_many, const sparse::GivenPattern& given,
             In<T> given_values);

  void update(const Device& user, const char* operation, In<T> given_values);
  /// For the check of numerics.
  void require_finite_values(const Device& user, const char* operation) const;
  /// The first caller makes it. It is null if it takes more than so many multiplications.
  const batch::Elimination* elimination(const Device& user, std::int64_t most_terms);

  batch::Systems<N> systems() {
    return {count,          rows,           static_cast<int>(columns.size()),
            offsets.data(), columns.data(), values.data()};
  }

  Device device;
  std::int64_t count;
  int rows;
  /// No other batch has it, and it changes with the values.
  std::int64_t edition = 0;
  /// The values may then change at any time.
  bool update_was_captured = false;
  Array<std::int32_t> offsets;
  Array<std::int32_t> columns;
  Array<std::int32_t> firsts;
  Array<std::int32_t> sources;
  Array<N> values;

 private:
  std::vector<std::int64_t> host_offsets_;
  std::vector<std::int32_t> host_columns_;
  std::mutex planning_;
  std::optional<batch::Elimination> elimination_;
  std::int64_t too_few_terms_ = -1;
};

}  // namespace windrow::detail
