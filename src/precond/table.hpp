#pragma once

// Every preconditioner that has a name. C++, C, Python and the command all make them from here.

#include <array>

#include "operator/linear_map.hpp"
#include "windrow/preconditioner.hpp"

namespace windrow::precond {

using detail::LinearMap;
using detail::MapHandle;

/// For a square A, which may change or go once this returns. A preconditioner copies what it needs.
template <class T>
using Maker = MapHandle<T>(const Device& device, const Operator<T>& A,
                           const PreconditionerOptions& options);

template <class T>
MapHandle<T> make_jacobi(const Device& device, const Operator<T>& A,
                         const PreconditionerOptions& options);
template <class T>
MapHandle<T> make_block_jacobi(const Device& device, const Operator<T>& A,
                               const PreconditionerOptions& options);

template <class T>
MapHandle<T> make_amg(const Device& device, const Operator<T>& A,
                      const PreconditionerOptions& options);

/// Throws unless `user` can reach the memory of a preconditioner that `owner` has built.
void require_same_place(const char* operation, const Device& owner, const Device& user);

template <class T>
struct Named {
  const char* name;
  Maker<T>* make;
};

template <class T>
inline constexpr std::array table{
    Named<T>{"none", nullptr},
    Named<T>{"jacobi", make_jacobi<T>},
    Named<T>{"block-jacobi", make_block_jacobi<T>},
    Named<T>{"amg", make_amg<T>},
};

}  // namespace windrow::precond
