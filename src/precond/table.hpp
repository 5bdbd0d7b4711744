#pragma once

// Every preconditioner that has a name. C++, C, Python and the command all make them from here.

#include <array>
#include <vector>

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
template <class T>
MapHandle<T> make_ilu(const Device& device, const Operator<T>& A,
                      const PreconditionerOptions& options);

// These two have no name, since they need more than A.

template <class T>
MapHandle<T> make_triangular(const Device& device, const Operator<T>& A, Triangle triangle,
                             Diagonal diagonal);
template <class T>
MapHandle<T> make_block_diagonal(const std::vector<Operator<T>>& parts);

/// Multigrid's work for a node grows with their cube.
inline constexpr int most_modes = 32;

/// The unknowns of a node: as `asked`, or else as A was given, or else 0.
int checked_block_size(const char* operation, std::int64_t asked, std::int64_t given,
                       std::int64_t rows);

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
    Named<T>{"ilu", make_ilu<T>},
};

}  // namespace windrow::precond
