#pragma once

// A copy of A in a banded numbering, in which a method may iterate. Everything else that a solve
// does stays in the caller's numbering.

#include <cstdint>
#include <optional>

#include "operator/linear_map.hpp"
#include "windrow/renumbering.hpp"

namespace windrow::krylov {

template <class T>
class Renumbered {
  using N = Number<T>;
  using Map = detail::LinearMap<T>;

 public:
  Renumbered(const Device& device, const Map& A) : device_(device), A_(A) {}

  /// Whether so many products could repay the copy, by all that is known without work.
  bool may_pay(double products) const;
  /// Brings the copy up to date, unless so many products would not repay it. With no count, it
  /// always does. The answer does not depend on what earlier calls have left.
  bool prepare(std::optional<double> products);

  /// Each moves the elements of a vector to the other numbering.
  void enter(N* vector) { permute(vector, false); }
  void leave(N* vector) { permute(vector, true); }

  /// The copy, or if there was no memory for one, a slower map with the same bits.
  const Map& map() const { return Map::of(*map_); }

 private:
  void find_order();
  void copy();
  void permute(N* vector, bool back);
  void gather(const N* from, N* to, bool back) const;

  Device device_;
  const Map& A_;
  std::optional<std::int64_t> edition_;  ///< Of A, when it was last looked at.
  std::optional<std::int64_t> fingerprint_;
  Renumbering found_;
  Array<N> room_;
  std::optional<Matrix<T>> matrix_;
  std::optional<Operator<T>> map_;
};

}  // namespace windrow::krylov
