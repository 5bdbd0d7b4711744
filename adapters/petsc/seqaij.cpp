#include "seqaij.hpp"

#include <petscmat.h>

#include <array>
#include <map>
#include <string>

#include "failure.hpp"
#include "inherited_methods.hpp"
#include "lost_entries.hpp"
#include "mirror.hpp"
#include "objects.hpp"
#include "perm.hpp"
#include "placement.hpp"
#include "products.hpp"
#include "statistics.hpp"
#include "windrow/error.hpp"

namespace windrow::petsc {
namespace {

constexpr const char* to_subclass_method = "MatConvert_seqaij_seqaijwindrow_C";
constexpr const char* to_seqaij_method = "MatConvert_seqaijwindrow_seqaij_C";
constexpr std::array siblings{MATSEQAIJPERM, MATSEQAIJSELL, MATSEQAIJCRL};

/// What a class does, where SeqAIJ and its subclass differ.
struct Behaviour {
  std::map<MatOperation, AnyFunction> operations;
  std::map<std::string, AnyFunction> methods;
};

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
    check(MatSetType(plain, MATSEQAIJ));
    Behaviour found;
    for (const auto& [name, ours] : subclass_behaviour().methods) {
      found.methods[name] = get_method(plain, name);
    }
    for (const auto& [operation, ours] : subclass_behaviour().operations) {
      found.operations[operation] = get_operation(plain, operation);
    }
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
  remove_inherited_methods(A);
  set_method(A, to_subclass_method, nullptr);
  set_method(A, to_seqaij_method, nullptr);
  for (const char* sibling : siblings)
    set_method(A, conversion_method(type_name, sibling), nullptr);
}

PetscErrorCode convert_to_seqaij(Mat A, MatType type, MatReuse reuse, Mat* converted) {
  return guarded([&] {
    Mat target = conversion_target(A, reuse, converted);
    // Programs ask for "aij" to be sure of the format, and the subclass has that format.
    if (type != std::string(MATSEQAIJ) || !multiplies_in_windrow(target)) return;
    remove_additions(target);
    adopt(target, seqaij_behaviour());
    check(PetscObjectChangeTypeName(as_object(target), MATSEQAIJ));
    if (placement().petsc_gpu) check(MatSetVecType(target, VECSTANDARD));
  });
}

/// By way of SeqAIJ, so that the other subclass inherits neither products nor device vectors.
PetscErrorCode convert_to_sibling(Mat A, MatType type, MatReuse reuse, Mat* converted) {
  return guarded([&] {
    check(convert_to_seqaij(A, MATSEQAIJ, reuse, converted));
    Mat target = reuse == MAT_INPLACE_MATRIX ? A : *converted;
    check(MatConvert(target, type, MAT_INPLACE_MATRIX, &target));
    mend_if_perm(target);
  });
}

PetscErrorCode convert_to_subclass(Mat A, MatType type, MatReuse reuse, Mat* converted);

/// What -mat_seqaij_type does. The matrix stays a "seqaij" by name, since PETSc derives parallel
/// types from that, and would empty it when a program sets its type to AIJ again.
PetscErrorCode take_over(Mat A, MatType /*type*/, MatReuse reuse, Mat* converted) {
  return guarded([&] {
    Mat target = conversion_target(A, reuse, converted);
    if (multiplies_in_windrow(target)) return;
    if (!has_type(target, MATSEQAIJ)) {
      throw Error(ErrorCode::invalid_argument, "convert the matrix to seqaij first");
    }
    // All that may well fail comes before the matrix changes class.
    seqaij_behaviour();
    choose_vector_type(target);

    adopt(target, subclass_behaviour());
    add_inherited_methods(target);
    set_method(target, to_subclass_method, erased(convert_to_subclass));
    set_method(target, to_seqaij_method, erased(convert_to_seqaij));
    for (const char* sibling : siblings) {
      set_method(target, conversion_method(type_name, sibling), erased(convert_to_sibling));
    }
  });
}

/// For a program that asks by name. Without the option, only the name makes a duplicate Windrow's.
PetscErrorCode convert_to_subclass(Mat A, MatType type, MatReuse reuse, Mat* converted) {
  return guarded([&] {
    check(take_over(A, type, reuse, converted));
    check(PetscObjectChangeTypeName(as_object(reuse == MAT_INPLACE_MATRIX ? A : *converted),
                                    type_name));
  });
}

/// What MatSeqAIJSetType does. PETSc's own would stack one subclass on the other.
PetscErrorCode convert_to_perm(Mat A, MatType type, MatReuse reuse, Mat* converted) {
  return guarded([&] {
    check(convert_to_seqaij(A, MATSEQAIJ, reuse, converted));
    Mat target = reuse == MAT_INPLACE_MATRIX ? A : *converted;
    call(petsc_convert_to_perm, target, type, MAT_INPLACE_MATRIX, &target);
    mend_if_perm(target);
  });
}

/// It starts as a SeqAIJ, which the option takes over.
PetscErrorCode create_perm(Mat A) {
  return guarded([&] {
    check(MatSetType(A, MATSEQAIJ));
    check(convert_to_seqaij(A, MATSEQAIJ, MAT_INPLACE_MATRIX, &A));
    call(petsc_create_perm, A);
    mend_if_perm(A);
  });
}

PetscErrorCode create_subclass(Mat A) {
  return guarded([&] {
    check(MatSetType(A, MATSEQAIJ));
    check(convert_to_subclass(A, type_name, MAT_INPLACE_MATRIX, &A));
  });
}

/// MatSetType calls this too, and then goes on using the object.
PetscErrorCode destroy_subclass(Mat A) {
  return guarded([&] {
    if (has_type(A, type_name)) note_entries_before_destruction(A);
    remove_additions(A);
    call(seqaij_behaviour().operations.at(MATOP_DESTROY), A);
  });
}

PetscErrorCode view_subclass(Mat A, PetscViewer viewer) {
  return guarded([&] {
    call(seqaij_behaviour().operations.at(MATOP_VIEW), A, viewer);
    if (detail_wanted(viewer) == Detail::none) return;
    for (const std::string& line : describe_layout(A)) {
      check(PetscViewerASCIIPrintf(viewer, "%s\n", line.c_str()));
    }
  });
}

/// SeqAIJ's own leaves the matrix's state as it was. Handing back the array advances it.
PetscErrorCode retrieve_values(Mat A) {
  return guarded([&] {
    call(seqaij_behaviour().methods.at("MatRetrieveValues_C"), A);
    PetscScalar* values = nullptr;
    check(MatSeqAIJGetArray(A, &values));
    check(MatSeqAIJRestoreArray(A, &values));
  });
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
          {MATOP_VIEW, erased(view_subclass)},
          {MATOP_DESTROY, erased(destroy_subclass)},
      },
      {
          {"MatRetrieveValues_C", erased(retrieve_values)},
          {conversion_method(MATSEQAIJ, siblings[0]), erased(convert_to_sibling)},
          {conversion_method(MATSEQAIJ, siblings[1]), erased(convert_to_sibling)},
          {conversion_method(MATSEQAIJ, siblings[2]), erased(convert_to_sibling)},
      }};
  return behaviour;
}

}  // namespace

bool multiplies_in_windrow(Mat A) { return get_method(A, to_seqaij_method) != nullptr; }

void register_seqaij_subclass() {
  petsc_create_perm = replace_constructor(MATSEQAIJPERM, create_perm);
  check(PetscFunctionListFind(MatSeqAIJList, MATSEQAIJPERM, &petsc_convert_to_perm));
  check(MatSeqAIJRegister(MATSEQAIJPERM, convert_to_perm));

  check(MatSeqAIJRegister(type_name, take_over));
  check(MatRegister(type_name, create_subclass));
  // PETSc looks there for the parallel type that goes with a block.
  check(MatRegisterRootName(MATAIJ, type_name, MATMPIAIJ));
}

}  // namespace windrow::petsc
