#pragma once

// Checks of pointers, constants and the structs that begin with their size.

#include <cstddef>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

#include "status.hpp"
#include "windrow/packed_view.hpp"

namespace windrow::c {

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(name, " is null");
  return *pointer;
}

/// The C constants count from 0 to `last`, in the order of the C++ enumeration.
template <class Enum>
Enum constant(std::int64_t value, Enum last, const char* name) {
  if (value < 0 || value > static_cast<int>(last)) {
    refuse(name, " is ", value, ", which is none of its constants");
  }
  return static_cast<Enum>(value);
}

static_assert(WINDROW_BY_COLUMNS == static_cast<int>(StorageOrder::by_columns));
static_assert(WINDROW_LOWER == static_cast<int>(Triangle::lower));

inline StorageOrder order_from(windrow_order order) {
  return constant(order, StorageOrder::by_columns, "order");
}

inline Triangle triangle_from(windrow_triangle triangle) {
  return constant(triangle, Triangle::lower, "triangle");
}

/// A caller that was built with an older header knows only the first fields.
template <class Struct>
std::size_t known_bytes(const Struct* given, const char* name) {
  const std::size_t size = required(given, name).size;
  if (size < sizeof(size) || size > sizeof(Struct) || size % alignof(Struct) != 0) {
    refuse(name, "->size is ", size, ", but the struct has ", sizeof(Struct), " bytes");
  }
  return size;
}

template <class Options>
Options options_from(const Options* given) {
  Options options{};
  if (given != nullptr) std::memcpy(&options, given, known_bytes(given, "options"));
  return options;
}

/// Checks a struct of the caller's before any work is done, and later fills what it has room for.
template <class Struct>
class Result {
 public:
  Result(Struct* target, const char* name) : target_(target), bytes_(known_bytes(target, name)) {}

  void set(Struct value) const {
    value.size = bytes_;
    std::memcpy(target_, &value, bytes_);
  }

 private:
  Struct* target_;
  std::size_t bytes_;
};

template <std::size_t capacity>
void copy_text(const std::string& text, char (&target)[capacity]) {
  std::snprintf(target, capacity, "%s", text.c_str());
}

/// Hands the caller the handle that `make` returns.
template <class Handle, class Make>
windrow_status create(const char* function, Handle** created, const Make& make) noexcept {
  return guarded(function, [&] {
    Handle*& target = required(created, "created");
    target = std::make_unique<Handle>(make()).release();
  });
}

}  // namespace windrow::c
