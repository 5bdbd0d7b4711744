#pragma once

// What the handles that several files use stand for.

#include <memory>
#include <type_traits>
#include <utility>
#include <variant>

#include "operands.hpp"
#include "windrow/windrow.hpp"

namespace windrow::c {

template <class T>
using AnyKind = std::variant<Matrix<T>, Transposed<T>, CsrView<T>, CooView<T>, SellView<T>,
                             BsrView<T>, PackedView<T>, Operator<T>>;

inline constexpr const char* kind_names[] = {"a Matrix",      "a transpose", "a CSR view",
                                             "a COO view",    "a SELL view", "a BSR view",
                                             "a packed view", "a callback"};

/// Keeps alive what a C++ object only borrows, so that handles can be destroyed in any order.
using Lender = std::shared_ptr<const void>;

struct AnyMatrix {
  Lender lender;
  PerValueType<AnyKind> kind;
};

}  // namespace windrow::c

struct windrow_device {
  windrow::Device device;
};

struct windrow_matrix {
  std::shared_ptr<windrow::c::AnyMatrix> shared;
};

struct windrow_preconditioner {
  windrow::c::Lender lender;
  windrow::c::PerValueType<windrow::Preconditioner> typed;
};

namespace windrow::c {

inline const Device& device_from(const windrow_device* device) {
  return required(device, "device").device;
}

template <class T>
DenseView<T> dense_from(const windrow_dense& dense, const char* name) {
  return {dense.rows, dense.cols, order_from(dense.order), view_from<T>(dense.values, name),
          dense.leading};
}

inline PreconditionerOptions preconditioner_options_from(
    const windrow_preconditioner_options* options) {
  const windrow_preconditioner_options given = options_from(options);
  PreconditionerOptions chosen{given.block_size,
                               values_from(given.near_null_space, "near_null_space"),
                               given.full_precision != 0};
  if (given.drop_tolerance != 0) chosen.drop_tolerance = given.drop_tolerance;
  if (given.complete != 0) chosen.drop_tolerance = 0;
  if (given.max_fill != 0) chosen.max_fill = given.max_fill;
  chosen.allow_cholesky = given.forbid_cholesky == 0;
  return chosen;
}

template <template <class> class Kind, class T>
windrow_matrix to_handle(Kind<T> A, Lender lender = nullptr) {
  return {std::make_shared<AnyMatrix>(AnyMatrix{std::move(lender), AnyKind<T>(std::move(A))})};
}

template <template <class> class... Kinds>
struct OneOf;

template <template <class> class First, template <class> class... Rest>
struct OneOf<First, Rest...> {
  /// Returns `use(kind)`, and refuses a matrix of any other kind.
  template <class Use>
  static auto visit(const windrow_matrix* A, const char* name, const Use& use) {
    return std::visit([&](auto& any) { return pick(any, name, use); },
                      required(A, name).shared->kind);
  }

  template <class T, class Use>
  static auto pick(AnyKind<T>& any, const char* name, const Use& use) {
    if (auto* kind = std::get_if<First<T>>(&any)) return use(*kind);
    if constexpr (sizeof...(Rest) > 0) {
      return OneOf<Rest...>::pick(any, name, use);
    } else {
      refuse(name, " is ", kind_names[any.index()], ", which this function does not take");
    }
  }
};

template <class T>
Preconditioner<T> preconditioner_from(const windrow_preconditioner* M, const char* name) {
  const auto* typed = std::get_if<Preconditioner<T>>(&required(M, name).typed);
  if (typed == nullptr) refuse(name, " was not made for vectors of ", name_of(type_of<T>));
  return *typed;
}

/// For a matrix that cannot multiply vectors of T.
template <class T, class Kind>
[[noreturn]] void refuse_types(const char* name) {
  refuse("the type of ", name, " is ", name_of(type_of<typename Kind::value_type>),
         ", so it cannot multiply vectors of ", name_of(type_of<T>));
}

template <class T>
Operator<T> operator_from(const windrow_matrix* A, const char* name) {
  using Applicable = OneOf<Matrix, Transposed, CsrView, SellView, BsrView, PackedView, Operator>;
  return Applicable::visit(A, name, [&]<class Kind>(const Kind& kind) -> Operator<T> {
    if constexpr (std::is_convertible_v<const Kind&, Operator<T>>) {
      return kind;
    } else {
      refuse_types<T, Kind>(name);
    }
  });
}

}  // namespace windrow::c
