#include "seqaij_fields.hpp"

#include <petsc/private/matimpl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "failure.hpp"

namespace windrow::petsc {
namespace {

constexpr const char* unknown_layout = "this PETSc's SeqAIJ is not one that the plug-in knows";

std::array<std::size_t, 5> word_of_hook;  ///< In the order of Hook.
std::size_t byte_of_ownership = 0;

bool was_called = false;

template <class... Arguments>
PetscErrorCode note_call(Mat /*probe*/, Arguments... /*unused*/) {
  was_called = true;
  return PetscErrorCode{};
}

/// Gives `accessor` blank data with one word set to a function, until it calls that function.
template <class... Outputs>
std::size_t find_hook(Mat probe, PetscErrorCode (*accessor)(Mat, Outputs*...)) {
  std::array<AnyFunction, 512> blank{};  // More than SeqAIJ's data takes.
  void* const own_data = std::exchange(probe->data, blank.data());
  const AtScopeEnd restore([&] { return probe->data = own_data; });
  for (std::size_t word = 0; word < blank.size(); ++word) {
    blank.fill(nullptr);
    blank[word] = erased(note_call<Outputs*...>);
    was_called = false;
    check(accessor(probe, std::array<Outputs, 1>{}.data()...));
    if (was_called) return word;
  }
  throw std::runtime_error(unknown_layout);
}

/// MAT_SKIP_ALLOCATION clears two flags that lie before the hooks. The last is for the values.
std::size_t find_ownership(Mat probe) {
  const std::span data(static_cast<std::byte*>(probe->data), word_of_hook[0] * sizeof(AnyFunction));
  const std::vector owning(data.begin(), data.end());
  check(MatSeqAIJSetPreallocation(probe, MAT_SKIP_ALLOCATION, nullptr));
  const auto flag = std::mismatch(owning.rbegin(), owning.rend(), data.rbegin()).first;
  std::copy(owning.begin(), owning.end(), data.begin());  // So that the probe frees its arrays.
  if (flag == owning.rend()) throw std::runtime_error(unknown_layout);
  return static_cast<std::size_t>(owning.rend() - flag - 1);
}

}  // namespace

void find_seqaij_fields(Mat probe) {
  check(MatSeqAIJSetPreallocation(probe, 0, nullptr));
  word_of_hook = {find_hook(probe, MatSeqAIJGetArray), find_hook(probe, MatSeqAIJRestoreArray),
                  find_hook(probe, MatSeqAIJGetArrayWrite),
                  find_hook(probe, MatSeqAIJRestoreArrayWrite),
                  find_hook(probe, MatSeqAIJGetCSRAndMemType)};
  byte_of_ownership = find_ownership(probe);
}

AnyFunction& hook(Mat A, Hook which) {
  return static_cast<AnyFunction*>(A->data)[word_of_hook[static_cast<std::size_t>(which)]];
}

bool owns_values(Mat A) {
  return static_cast<const std::byte*>(A->data)[byte_of_ownership] != std::byte{0};
}

}  // namespace windrow::petsc
