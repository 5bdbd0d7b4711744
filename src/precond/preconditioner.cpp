#include "core/names.hpp"
#include "precond/table.hpp"
#include "windrow/vector.hpp"

namespace windrow {

std::vector<std::string> preconditioner_names() { return names_in(precond::table<double>); }

template <Value T>
Preconditioner<T> Preconditioner<T>::named(const Device& device, std::string_view name,
                                           const Operator<T>& A,
                                           const PreconditionerOptions& options) {
  auto* const make =
      precond::table<T>[index_of_name(precond::table<T>, name, "preconditioner")].make;
  if (make == nullptr) return {};
  A.size();  // It throws unless A is square.
  const detail::Current current(device);
  return Preconditioner(detail::LinearMap<T>::as_operator(make(device, A, options)));
}

template <Value T>
Preconditioner<T> Preconditioner<T>::jacobi(const Device& device, const Operator<T>& A) {
  return named(device, "jacobi", A);
}

template <Value T>
Preconditioner<T> Preconditioner<T>::block_jacobi(const Device& device, const Operator<T>& A,
                                                  std::int64_t block_size) {
  return named(device, "block-jacobi", A, {.block_size = block_size});
}

template <Value T>
void Preconditioner<T>::apply(const Device& device, In<T> r, Out<T> z) const {
  if (inverse_) return inverse_->apply(device, r, z);
  copy(device, r, z);
}

template <Value T>
void Preconditioner<T>::refresh(const Operator<T>& A) {
  if (!inverse_) return;
  if (A.size() != inverse_->rows()) {
    fail(ErrorCode::invalid_argument, "refresh: A has ", A.size(),
         " rows, but the preconditioner has ", inverse_->rows());
  }
  detail::LinearMap<T>::of(*inverse_).refresh(A);
}

template <Value T>
std::optional<std::int64_t> Preconditioner<T>::singular_row() const {
  return inverse_ ? detail::LinearMap<T>::of(*inverse_).singular_row() : std::nullopt;
}

WINDROW_COMPILE_CLASS(Preconditioner)

}  // namespace windrow
