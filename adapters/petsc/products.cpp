#include "products.hpp"

#include <optional>

#include "events.hpp"
#include "mirror.hpp"
#include "objects.hpp"
#include "operand.hpp"
#include "petsc_gpu.hpp"
#include "placement.hpp"
#include "seqaij.hpp"
#include "windrow/multiply.hpp"

namespace windrow::petsc {
namespace {

template <class Kind>
void multiply_operands(const Kind& A, const Operand& x, const Operand* y, const Operand& z) {
  if (y != nullptr) {
    multiply_add(placement().device, A, x.view(), y->view(), z.view());
  } else {
    multiply(placement().device, A, x.view(), z.view());
  }
}

/// As AIJ counts them, so that rates compare: in A x alone, a row's first term takes no addition.
void log_flops(const Mirror& mirror, bool is_plain_product) {
  const auto flops = static_cast<double>(2 * mirror.matrix().entries() -
                                         (is_plain_product ? mirror.rows_with_entries() : 0));
  if (placement().petsc_gpu) {
    log_gpu_flops(flops);
  } else {
    check(PetscLogFlops(flops));
  }
}

MatOperation operation_of(Form form, bool adds) {
  if (form == Form::plain) return adds ? MATOP_MULT_ADD : MATOP_MULT;
  if (form == Form::transposed) return adds ? MATOP_MULT_TRANSPOSE_ADD : MATOP_MULT_TRANSPOSE;
  return adds ? MATOP_MULT_HERMITIAN_TRANS_ADD : MATOP_MULT_HERMITIAN_TRANSPOSE;
}

}  // namespace

void run_product(Form form, Mat A, Vec factor, Vec addend, Vec result) {
  // Checking the arrays would take as long as AIJ takes to multiply them in place.
  if (Mirror::may_change_unseen(A) || (form != Form::plain && !Mirror::transposing_pays(A))) {
    if (const AnyFunction aij = seqaij_operation(operation_of(form, addend != nullptr))) {
      return addend != nullptr ? call(aij, A, factor, addend, result)
                               : call(aij, A, factor, result);
    }
  }
  Mirror& mirror = Mirror::of(A);
  const auto event = logged(product_event, A);

  const bool adds_in_place = addend == result;
  const Operand x(factor, Role::factor, mirror.staging());
  const Operand z(result, adds_in_place ? Role::addend_and_result : Role::result, mirror.staging());
  std::optional<Operand> separate_y;
  const Operand* y = adds_in_place ? &z : nullptr;
  if (addend != nullptr && !adds_in_place) {
    y = &separate_y.emplace(addend, Role::addend, mirror.staging());
  }

  const auto product = [&] {
    if (form == Form::plain) {
      multiply_operands(mirror.matrix(), x, y, z);
    } else {
      const bool conjugate = form == Form::conjugate_transposed;
      multiply_operands(Transposed<PetscScalar>{mirror.matrix(), conjugate}, x, y, z);
    }
  };
  placement().run_in_order(product);
  z.deliver();
  log_flops(mirror, form == Form::plain && addend == nullptr);
}

}  // namespace windrow::petsc
