#pragma once

// Typed access to PETSc's objects, the same for every release.

#include <petsc/private/petscimpl.h>
#include <petscmat.h>

#include <memory>
#include <string>
#include <type_traits>

#include "failure.hpp"

namespace windrow::petsc {

template <class Handle>
PetscObject as_object(Handle handle) {
  return reinterpret_cast<PetscObject>(handle);
}

struct Dereference {
  void operator()(void* handle) const {
    static_cast<void>(PetscObjectDereference(as_object(handle)));
  }
};

/// One reference to a PETSc object.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Dereference>;

inline bool has_type(Mat A, MatType type) {
  PetscBool same = PETSC_FALSE;
  check(PetscObjectTypeCompare(as_object(A), type, &same));
  return same == PETSC_TRUE;
}

inline bool is_text(PetscViewer viewer) {
  PetscBool is_ascii = PETSC_FALSE;
  check(PetscObjectTypeCompare(as_object(viewer), PETSCVIEWERASCII, &is_ascii));
  return is_ascii == PETSC_TRUE;
}

/// It advances with nearly every change that PETSc makes to the matrix.
inline PetscObjectState state_of(Mat A) { return as_object(A)->state; }

/// A container that deletes `content` when its last reference goes.
template <class T>
Owned<PetscContainer> contain(std::unique_ptr<T> content) {
  PetscContainer created = nullptr;
  check(PetscContainerCreate(PETSC_COMM_SELF, &created));
  Owned<PetscContainer> container(created);
#if PETSC_VERSION_LT(3, 23, 0)
  check(PetscContainerSetUserDestroy(created, [](void* pointer) {
    delete static_cast<T*>(pointer);
    return PetscErrorCode{};
  }));
#else
  check(PetscContainerSetCtxDestroy(created, [](auto* address_of_pointer) {
    delete static_cast<T*>(*static_cast<void**>(address_of_pointer));
    return PetscErrorCode{};
  }));
#endif
  check(PetscContainerSetPointer(created, content.release()));
  return container;
}

/// A then owns `content`.
template <class T>
T* attach(Mat A, const char* key, std::unique_ptr<T> content) {
  T* const address = content.get();
  check(PetscObjectCompose(as_object(A), key, as_object(contain(std::move(content)).get())));
  return address;
}

/// Null if there is none.
template <class T>
T* attached(Mat A, const char* key) {
  PetscObject container = nullptr;
  check(PetscObjectQuery(as_object(A), key, &container));
  void* content = nullptr;
  if (container != nullptr) {
    check(PetscContainerGetPointer(reinterpret_cast<PetscContainer>(container), &content));
  }
  return static_cast<T*>(content);
}

/// A function of any signature, as PETSc's tables hold it.
using AnyFunction = void (*)();

template <class Function>
AnyFunction erased(Function* function) {
  return reinterpret_cast<AnyFunction>(function);
}

template <class... Arguments>
void call(AnyFunction function, Arguments... arguments) {
  check(reinterpret_cast<PetscErrorCode (*)(Arguments...)>(function)(arguments...));
}

#if PETSC_VERSION_LT(3, 24, 0)
using OperationPointer = AnyFunction;
#else
using OperationPointer = PetscErrorCodeFn*;
#endif

inline AnyFunction get_operation(Mat A, MatOperation operation) {
  OperationPointer function = nullptr;
  check(MatGetOperation(A, operation, &function));
  return erased(function);
}

inline void set_operation(Mat A, MatOperation operation, AnyFunction function) {
  check(MatSetOperation(A, operation, reinterpret_cast<OperationPointer>(function)));
}

/// Returns the function that the operation had.
template <class Function>
AnyFunction replace_operation(Mat A, MatOperation operation, Function* function) {
  const AnyFunction old = get_operation(A, operation);
  set_operation(A, operation, erased(function));
  return old;
}

/// Returns the constructor that the type had.
inline AnyFunction replace_constructor(MatType type, PetscErrorCode (*constructor)(Mat)) {
  AnyFunction old = nullptr;
  check(PetscFunctionListFind(MatList, type, &old));
  check(MatRegister(type, constructor));
  return old;
}

inline std::string conversion_method(const std::string& from, const std::string& to) {
  return "MatConvert_" + from + "_" + to + "_C";
}

/// Methods are the functions that PETSc looks up by name. Null stands for none.
inline AnyFunction get_method(Mat A, const std::string& name) {
  AnyFunction function = nullptr;
  check(PetscObjectQueryFunction(as_object(A), name.c_str(), &function));
  return function;
}

inline void set_method(Mat A, const std::string& name, AnyFunction function) {
  check(PetscObjectComposeFunction(as_object(A), name.c_str(), function));
}

/// Returns the function that the method had.
template <class Function>
AnyFunction replace_method(Mat A, const std::string& name, Function* function) {
  const AnyFunction old = get_method(A, name);
  set_method(A, name, erased(function));
  return old;
}

}  // namespace windrow::petsc
