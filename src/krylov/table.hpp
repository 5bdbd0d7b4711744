#pragma once

// Every method. C++, C, Python and the command all make them from here.

#include <array>
#include <memory>

#include "krylov/recurrence.hpp"
#include "krylov/system.hpp"
#include "windrow/solve.hpp"

namespace windrow::krylov {

template <class Executor, class T>
std::unique_ptr<Recurrence<T>> make_cg(System<T>& system, const GmresOptions& options);
template <class Executor, class T>
std::unique_ptr<Recurrence<T>> make_bicgstab(System<T>& system, const GmresOptions& options);
template <class Executor, class T>
std::unique_ptr<Recurrence<T>> make_gmres(System<T>& system, const GmresOptions& options);
template <class Executor, class T>
std::unique_ptr<Recurrence<T>> make_minres(System<T>& system, const GmresOptions& options);

template <class T>
struct Named {
  const char* name;
  std::unique_ptr<Recurrence<T>> (*make)(System<T>& system, const GmresOptions& options);
};

/// A Method is an index into it, so a new one goes at the end.
template <class Executor, class T>
inline constexpr std::array table{
    Named<T>{"cg", make_cg<Executor, T>},
    Named<T>{"bicgstab", make_bicgstab<Executor, T>},
    Named<T>{"gmres", make_gmres<Executor, T>},
    Named<T>{"minres", make_minres<Executor, T>},
};

}  // namespace windrow::krylov
