#pragma once

#include <cstdint>

#include "windrow/array.hpp"
#include "windrow/export.h"
#include "windrow/operator.hpp"

namespace windrow {

/// A numbering of the unknowns in which a product reads x in few, close places.
struct Renumbering {
  /// Unknown `order[i]` becomes unknown i. It is on the Device, and the same on every one.
  Array<std::int32_t> order;
  /// Roughly how many times faster a product would be on a GPU. At 1 or less, A is best left alone.
  double expected_gain = 1;
};

namespace detail {
template <Value T>
WINDROW_API Renumbering renumbering(const Device& device, const Operator<T>& A);
}

/// For a square matrix of any kind, or an Operator of one. It changes nothing.
template <class Kind, class T = typename Kind::value_type>
Renumbering renumbering(const Device& device, const Kind& A) {
  return detail::renumbering<T>(device, A);
}

}  // namespace windrow
