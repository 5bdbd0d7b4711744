#pragma once

#include "arrays.hpp"
#include "gil.hpp"
#include "turns.hpp"

namespace windrow::python {

using AnyOperator = OfAnyType<Operator>;

/// A matrix of any kind and type.
class Operand {
 public:
  explicit Operand(SharedTurns turns) : turns_(std::move(turns)) {}
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;
  virtual ~Operand() = default;

  virtual void multiply(const Device& device, const AnyNumber& alpha, const Input& x,
                        const AnyNumber& beta, const Output& y) const = 0;
  virtual void multiply_add(const Device& device, const Input& x, const Input& y,
                            const Output& z) const = 0;
  /// For vectors of the matrix's own type.
  virtual void multiply_dense(const Device& device, const AnyNumber& alpha, const Input& x,
                              bool x_by_rows, const AnyNumber& beta, const Output& y,
                              bool y_by_rows) const = 0;
  virtual AnyOperator for_vectors_of(ValueType type) const = 0;

  const SharedTurns& turns() const { return turns_; }

 private:
  SharedTurns turns_;
};

void bind_matrices(nb::module_& module);
void bind_conversions(nb::module_& module);
void bind_vectors(nb::module_& module);
void bind_solvers(nb::module_& module);
void bind_batches(nb::module_& module);

}  // namespace windrow::python
