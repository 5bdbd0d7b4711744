#include "seqaij.hpp"

#include <petscmat.h>

#include <array>
#include <map>
#include <string>

#include "coo.hpp"
#include "failure.hpp"
#include "loans.hpp"
#include "mirror.hpp"
#include "objects.hpp"
#include "perm.hpp"
#include "placement.hpp"
#include "products.hpp"
#include "retyping.hpp"
#include "seqaij_fields.hpp"
#include "settings.hpp"
#include "statistics.hpp"
#include "windrow/error.hpp"

namespace windrow::petsc {
namespace {

constexpr const char* to_subclass_method = "MatConvert_seqaij_seqaijwindrow_C";
constexpr std::array siblings{MATSEQAIJPERM, MATSEQAIJSELL, MATSEQAIJCRL};

/// What a class does, where SeqAIJ and its subclass differ.
struct Behaviour {
  std::map<MatOperation, AnyFunction> operations;
  std::map<std::string, AnyFunction> methods;
};

AnyFunction petsc_create_seqaij = nullptr;
AnyFunction petsc_create_perm = nullptr;
AnyFunction petsc_convert_to_perm = nullptr;

const Behaviour& subclass_behaviour();

/// Read from a new matrix, since the program may have changed the operations of its own.
const Behaviour& seqaij_behaviour() {
  static const Behaviour behaviour = [] {
    // An empty database hides -mat_seqaij_type from it.
    PetscOptions no_options = nullptr;
    check(PetscOptionsCreate(&no_options));
    const AtScopeEnd destroy_options([&] { return PetscOptionsDestroy(&no_options); });
    Mat plain = nullptr;
    check(MatCreate(PETSC_COMM_SELF, &plain));
    const Owned<Mat> owner(plain);
    check(PetscObjectSetOptions(as_object(plain), no_options));
    check(MatSetSizes(plain, 1, 1, 1, 1));
    call(petsc_create_seqaij, plain);
    Behaviour found;
    for (const auto& [name, ours] : subclass_behaviour().methods) {
      found.methods[name] = get_method(plain, name);
    }
    for (const auto& [operation, ours] : subclass_behaviour().operations) {
      found.operations[operation] = get_operation(plain, operation);
    }
    find_seqaij_fields(plain);
    return found;
  }();
  return behaviour;
}

void adopt(Mat A, const Behaviour& behaviour) {
  for (const auto& [operation, function] : behaviour.operations) {
    set_operation(A, operation, function);
  }
  for (const auto& [name, function] : behaviour.methods) set_method(A, name, function);
}

/// Gives the matrix that MatConvert's arguments ask to have converted: A, or a copy of it.
Mat conversion_target(Mat A, MatReuse reuse, Mat* converted) {
  if (reuse == MAT_INPLACE_MATRIX) return A;
  if (reuse == MAT_INITIAL_MATRIX) {
    check(MatDuplicate(A, MAT_COPY_VALUES, converted));
  } else {
    check(MatCopy(A, *converted, SAME_NONZERO_PATTERN));
  }
  return *converted;
}

/// It must add no method: a matrix that takes over another's entries would leak it.
void remove_additions(Mat A) {
  Mirror::discard(A);
  discard_coo_pattern(A);
  set_method(A, to_subclass_method, nullptr);
}

/// Gives A back to SeqAIJ, or a copy of it.
Mat release(Mat A, MatReuse reuse, Mat* converted) {
  Mat target = conversion_target(A, reuse, converted);
  if (!multiplies_in_windrow(target)) return target;
  remove_additions(target);
  adopt(target, seqaij_behaviour());
  if (placement().petsc_gpu) check(MatSetVecType(target, VECSTANDARD));
  return target;
}

/// By way of SeqAIJ, so that the other subclass inherits neither products nor device vectors.
PetscErrorCode convert_to_sibling(Mat A, MatType type, MatReuse reuse, Mat* converted) {
  return guarded([&] {
    Mat target = release(A, reuse, converted);
    check(MatConvert(target, type, MAT_INPLACE_MATRIX, &target));
    mend_if_perm(target);
  });
}

PetscErrorCode convert_to_subclass(Mat A, MatType type, MatReuse reuse, Mat* converted);

void take_over(Mat A) {
  if (multiplies_in_windrow(A)) return;
  if (!has_type(A, MATSEQAIJ)) {
    throw Error(ErrorCode::invalid_argument, "convert the matrix to seqaij first");
  }
  // All that may well fail comes before the matrix changes class.
  seqaij_behaviour();
  choose_vector_type(A);

  watch_loans(A);
  adopt(A, subclass_behaviour());
  set_method(A, to_subclass_method, erased(convert_to_subclass));
}

/// What -mat_seqaij_type and MatSeqAIJSetType do.
PetscErrorCode choose_subclass(Mat A, MatType /*type*/, MatReuse reuse, Mat* converted) {
  return guarded([&] { take_over(conversion_target(A, reuse, converted)); });
}

/// MatSetType calls this too, and then goes on using the object.
PetscErrorCode destroy_subclass(Mat A) {
  return guarded([&] {
    remove_additions(A);
    call(seqaij_operation(MATOP_DESTROY), A);
  });
}

/// What MatConvert and MatSetType do, which a program may repeat.
PetscErrorCode convert_to_subclass(Mat A, MatType /*type*/, MatReuse reuse, Mat* converted) {
  return guarded([&] {
    Mat target = conversion_target(A, reuse, converted);
    take_over(target);
    if (get_operation(target, MATOP_DESTROY) == erased(destroy_subclass)) {
      keep_contents_when_retyped(target);
    }
  });
}

/// What MatSeqAIJSetType does. PETSc's own would stack one subclass on the other.
PetscErrorCode convert_to_perm(Mat A, MatType type, MatReuse reuse, Mat* converted) {
  return guarded([&] {
    Mat target = release(A, reuse, converted);
    call(petsc_convert_to_perm, target, type, MAT_INPLACE_MATRIX, &target);
    mend_if_perm(target);
  });
}

/// It starts as a SeqAIJ, which the option takes over.
PetscErrorCode create_perm(Mat A) {
  return guarded([&] {
    check(MatSetType(A, MATSEQAIJ));
    release(A, MAT_INPLACE_MATRIX, &A);
    call(petsc_create_perm, A);
    mend_if_perm(A);
  });
}

/// PETSc looks for -mat_seqaij_type only under the matrix's own prefix.
PetscErrorCode create_seqaij(Mat A) {
  return guarded([&] {
    call(petsc_create_seqaij, A);
    if (is_default_seqaij_type(type_name) && !has_seqaij_type_option(A)) take_over(A);
  });
}

PetscErrorCode create_subclass(Mat A) {
  return guarded([&] {
    call(petsc_create_seqaij, A);
    check(convert_to_subclass(A, type_name, MAT_INPLACE_MATRIX, &A));
    take_back_contents(A);
  });
}

PetscErrorCode duplicate_subclass(Mat A, MatDuplicateOption option, Mat* copy) {
  return guarded([&] {
    call(seqaij_operation(MATOP_DUPLICATE), A, option, copy);
    if (!has_type(*copy, MATSEQAIJ)) return;
    remove_additions(*copy);  // PETSc has copied the methods, but not the operations.
    take_over(*copy);
    share_coo_pattern(A, *copy);
  });
}

PetscErrorCode view_subclass(Mat A, PetscViewer viewer) {
  return guarded([&] {
    call(seqaij_operation(MATOP_VIEW), A, viewer);
    if (detail_wanted(viewer) == Detail::none) return;
    for (const std::string& line : describe_layout(A)) {
      check(PetscViewerASCIIPrintf(viewer, "%s\n", line.c_str()));
    }
  });
}

/// SeqAIJ's own leaves the matrix's state as it was.
PetscErrorCode retrieve_values(Mat A) {
  return guarded([&] {
    call(seqaij_behaviour().methods.at("MatRetrieveValues_C"), A);
    Mirror::doubt(A);
  });
}

PetscErrorCode set_pattern_of_subclass(Mat A, PetscCount count, const PetscInt* rows,
                                       const PetscInt* columns) {
  return guarded([&] {
    set_coo_pattern(seqaij_behaviour().methods.at(coo_pattern_method), A, count, rows, columns);
  });
}

PetscErrorCode set_values_of_subclass(Mat A, const PetscScalar* values, InsertMode mode) {
  return guarded(
      [&] { set_coo_values(seqaij_behaviour().methods.at(coo_values_method), A, values, mode); });
}

const Behaviour& subclass_behaviour() {
  static const Behaviour behaviour{
      {
          {MATOP_MULT, erased(mult<Form::plain>)},
          {MATOP_MULT_ADD, erased(mult_add<Form::plain>)},
          {MATOP_MULT_TRANSPOSE, erased(mult<Form::transposed>)},
          {MATOP_MULT_TRANSPOSE_ADD, erased(mult_add<Form::transposed>)},
          {MATOP_MULT_HERMITIAN_TRANSPOSE, erased(mult<Form::conjugate_transposed>)},
          {MATOP_MULT_HERMITIAN_TRANS_ADD, erased(mult_add<Form::conjugate_transposed>)},
          {MATOP_DUPLICATE, erased(duplicate_subclass)},
          {MATOP_VIEW, erased(view_subclass)},
          {MATOP_DESTROY, erased(destroy_subclass)},
      },
      {
          {"MatRetrieveValues_C", erased(retrieve_values)},
          {coo_pattern_method, erased(set_pattern_of_subclass)},
          {coo_values_method, erased(set_values_of_subclass)},
          {conversion_method(MATSEQAIJ, siblings[0]), erased(convert_to_sibling)},
          {conversion_method(MATSEQAIJ, siblings[1]), erased(convert_to_sibling)},
          {conversion_method(MATSEQAIJ, siblings[2]), erased(convert_to_sibling)},
      }};
  return behaviour;
}

}  // namespace

bool multiplies_in_windrow(Mat A) { return get_method(A, to_subclass_method) != nullptr; }

AnyFunction seqaij_operation(MatOperation operation) {
  return seqaij_behaviour().operations.at(operation);
}

void register_seqaij_subclass() {
  petsc_create_seqaij = replace_constructor(MATSEQAIJ, create_seqaij);
  petsc_create_perm = replace_constructor(MATSEQAIJPERM, create_perm);
  check(PetscFunctionListFind(MatSeqAIJList, MATSEQAIJPERM, &petsc_convert_to_perm));
  check(MatSeqAIJRegister(MATSEQAIJPERM, convert_to_perm));

  check(MatSeqAIJRegister(type_name, choose_subclass));
  check(MatRegister(type_name, create_subclass));
}

}  // namespace windrow::petsc
