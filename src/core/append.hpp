#pragma once

#include <iterator>
#include <vector>

#include "windrow/array.hpp"

namespace windrow {

/// As `push_back`, but a lack of memory is an Error that gives the size.
template <class T>
void append(std::vector<T>& vector, const T& element) {
  if (vector.size() == vector.capacity()) [[unlikely]]
    detail::reserve(vector, 2 * std::ssize(vector) + 16);
  vector.push_back(element);
}

}  // namespace windrow
