#include "matrix/state.hpp"

#include <optional>
#include <span>

#include "csr/setup.hpp"
#include "csr/staged.hpp"
#include "device/call.hpp"
#include "device/fetch_index.hpp"
#include "device/numerics.hpp"

namespace windrow::detail {
namespace {

using sparse::Layout;
using sparse::StoredValues;

std::int64_t new_revision() {
  static std::atomic<std::int64_t> last = 0;
  return ++last;
}

void require_declarable(const sparse::GivenPattern& A, Symmetry symmetry) {
  if (symmetry == Symmetry::general) return;
  if (symmetry != Symmetry::symmetric && symmetry != Symmetry::hermitian) {
    fail(ErrorCode::invalid_argument, "Matrix: the symmetry is ", static_cast<int>(symmetry),
         ", but must be from 0 to 2");
  }
  if (A.rows != A.cols || A.block.rows != A.block.cols) {
    fail(ErrorCode::invalid_argument,
         "Matrix: a symmetric or Hermitian matrix and its blocks must be square, but A is ", A.rows,
         " x ", A.cols, ", in blocks of ", A.block.rows, " x ", A.block.cols);
  }
}

template <class T>
void extract_csr(const Device& user, const Layout& layout, const StoredValues& values,
                 IndexWriter offsets, std::int32_t* columns, T* csr_values) {
  dispatch(user, [&](const auto& exec) {
    sparse::extract_pattern(exec, layout, offsets, columns);
    sparse::extract_values(exec, layout, values, sparse::ValueOrder::of_csr(layout),
                           as_numbers(csr_values));
  });
}

template <class T>
sparse::SortedCsr<Number<T>> extracted(const Device& user, const Layout& layout,
                                       const StoredValues& values) {
  auto csr = sparse::SortedCsr<Number<T>>::allocate(user, layout.rows, layout.cols, layout.entries);
  extract_csr(user, layout, values, writer_of(csr.pattern.offsets), csr.pattern.columns.data(),
              csr.values.view().values);
  return csr;
}

template <class T>
void require_finite_entries(const Device& user, const char* operation, const Layout& layout,
                            const StoredValues& values) {
  const auto is_finite_array = [&](const Array<std::byte>& bytes) {
    const std::int64_t count = bytes.size() / static_cast<std::int64_t>(sizeof(T));
    return first_not_finite(user, reinterpret_cast<const Number<T>*>(bytes.data()), count) == count;
  };
  if (values.parts.size() == 0 && is_finite_array(values.slots) && is_finite_array(values.strips))
    return;
  const auto csr = extracted<T>(user, layout, values);
  const Number<T>* numbers = csr.values.view().values;
  const std::int64_t entry = first_not_finite(user, numbers, layout.entries);
  if (entry == layout.entries) return;
  const std::int64_t row = partition_point(layout.rows, [&](std::int64_t r) {
    return fetch(user, csr.pattern.offsets, r + 1) <= entry;
  });
  fail_not_finite(user, operation,
                  join("A(", row, ", ", fetch(user, csr.pattern.columns, entry), ")"),
                  numbers + entry);
}

template <class T>
StoredValues encode(const Device& user, const Layout& layout,
                    const sparse::GivenValues<Number<T>>& given, bool fits) {
  StoredValues values;
  dispatch(user, [&](const auto& exec) {
    sparse::plan_values(exec, layout, given, fits, values).replace(values);
    sparse::store_values(exec, layout, given, values);
  });
  return values;
}

}  // namespace

template <class T>
MatrixState<T>::MatrixState(const Device& on, const sparse::GivenPattern& given,
                            VectorView<const T> given_values, const MatrixOptions& chosen)
    : device(on),
      options(chosen),
      revision(new_revision()),
      edition(revision),
      symmetry_(options.symmetry),
      knows_transpose_(symmetry_ != Symmetry::general) {
  require_declarable(given, symmetry_);
  const Call call(device, "Matrix");
  state_of(device).require_not_capturing("build a Matrix");
  // Indices and values from the host are on the GPU one after the other, never together.
  {
    const sparse::StagedPattern staged(device, given);
    if (!given.is_own) sparse::require_valid(device, *staged);
    layout = dispatch(
        device, [&](const auto& exec) { return sparse::analyse(exec, *staged, symmetry_, map); });
  }
  Array<T> copy;
  if (!state_of(device).can_read(given_values.memory())) {
    copy = {device, given_values};
    given_values = copy;
  }
  require_finite_input(device, "Matrix", given_values.data());
  require_declared_symmetry(device, "Matrix", given_values.data());
  values = encode<T>(device, layout, as_given(given_values.data()), may_fit());
  // Taking the scratch memory now makes the first product a warm one.
  sparse::ProductScratch<N>(device, layout);
  device.synchronize();
}

template <class T>
void MatrixState<T>::require_usable_by(const Device& user, const char* operation) const {
  if (state_of(user).kind != state_of(device).kind ||
      state_of(user).index != state_of(device).index) {
    fail(ErrorCode::wrong_memory, operation, ": the Matrix is on ", device.name(),
         ", but the device is ", user.name(), "; copy it there with Matrix(device, A)");
  }
}

template <class T>
auto MatrixState<T>::transposed(const Device& user) -> Operand {
  if (!knows_transpose()) {
    const Call call(user, "transpose");
    state_of(user).require_not_capturing("build the transposed layout");
    const std::lock_guard lock(building_);
    if (!knows_transpose()) {
      symmetry_ = find_symmetry(user);
      if (symmetry_ == Symmetry::general) build_transpose(user);
      knows_transpose_.store(true, std::memory_order_release);
    }
  }
  if (const Transpose* built = transposed_if_built())
    return {built->pattern.layout, built->values, false};
  return {layout, values, symmetry_ == Symmetry::hermitian};
}

template <class T>
auto MatrixState<T>::transposed_for(const Device& user, const char* operation, bool conjugate)
    -> Operand {
  if (update_was_captured && !knows_transpose()) {
    fail(ErrorCode::not_prepared, operation,
         ": a graph that updates this Matrix would not refresh its transpose; call "
         "windrow::prepare(device, transposed(A)), and then capture the update again");
  }
  Operand transpose = transposed(user);
  transpose.conjugate = transpose.conjugate != conjugate;
  return transpose;
}

template <class T>
Symmetry MatrixState<T>::find_symmetry(const Device& user) const {
  if (!may_fit() || layout.rows != layout.cols) return Symmetry::general;
  const auto csr = extracted<T>(user, layout, values);
  return dispatch(user,
                  [&](const auto& exec) { return sparse::find_symmetry(exec, csr.values.view()); });
}

template <class T>
void MatrixState<T>::build_transpose(const Device& user) {
  const auto order = sparse::ValueOrder::as_given(layout, map);
  auto built = std::make_unique<Transpose>();
  built->pattern =
      dispatch(user, [&](const auto& exec) { return sparse::transpose(exec, layout, order); });
  Array<N> in_order(user, map.given, uninitialized);
  dispatch(user, [&](const auto& exec) {
    sparse::extract_values(exec, layout, values, order, in_order.data());
  });
  built->values = encode<T>(user, built->pattern.layout, {in_order.data(), built->pattern.order()},
                            values.fitted && may_fit());
  // Another Device's stream may use it next.
  user.synchronize();
  transpose_ = std::move(built);
}

template <class T>
sparse::GivenValues<Number<T>> MatrixState<T>::as_given(const T* given_values) const {
  const auto order = sparse::ValueOrder::as_given(layout, map);
  const bool is_declared = options.symmetry != Symmetry::general;
  return {as_numbers(given_values), is_declared ? sparse::ValueOrder::of_csr(layout) : order,
          map.source.reader(),      map.first.reader(),
          order.block_size(),       map.mirrored.reader(),
          options.symmetry};
}

template <class T>
void MatrixState<T>::require_declared_symmetry(const Device& user, const char* operation,
                                               const T* given_values) const {
  if (!map.has_both_triangles) return;
  const sparse::GivenValues<N> read = as_given(given_values);
  const sparse::GivenValues<N> given{read.values, sparse::ValueOrder::as_given(layout, map),
                                     read.source, read.first, read.unit};
  const std::int64_t row = dispatch(user, [&](const auto& exec) {
    return sparse::find_asymmetric_row(exec, layout, read, given);
  });
  if (row == layout.rows) return;
  const bool is_hermitian = options.symmetry == Symmetry::hermitian;
  fail(ErrorCode::invalid_matrix, operation, ": A is declared ",
       is_hermitian ? "Hermitian" : "symmetric", ", but row ", row, " differs from ",
       is_hermitian ? "the conjugate of " : "", "column ", row, ", counted from 0");
}

template <class T>
void MatrixState<T>::require_finite_input(const Device& user, const char* operation,
                                          const T* given_values) const {
  if (!checks_numerics(user)) return;
  if (layout.rows % layout.block.rows == 0 && layout.cols % layout.block.cols == 0) {
    return require_finite(user, operation, "values", as_numbers(given_values), map.given);
  }
  // What lies beyond the matrix may be anything, and only storing the values leaves it out.
  require_finite_entries<T>(user, operation, layout,
                            encode<T>(user, layout, as_given(given_values), false));
}

template <class T>
void MatrixState<T>::update(const Device& user, const char* operation, const T* given_values) {
  const bool is_own_transpose =
      knows_transpose() && !transpose_ && options.symmetry == Symmetry::general;
  if (state_of(user).capturing() &&
      (is_own_transpose || values.fitted || (transpose_ && transpose_->values.fitted))) {
    fail(ErrorCode::not_prepared, operation,
         ": this Matrix relies on its values being symmetric or few, which a captured graph could "
         "not check again; build it with the option values_change_often");
  }
  require_finite_input(user, operation, given_values);
  if ((!options.values_change_often && !state_of(user).capturing()) || checks_numerics(user))
    require_declared_symmetry(user, operation, given_values);

  // All that can fail comes before the first value changes.
  struct Side {
    const Layout* layout;
    StoredValues* values;
    sparse::GivenValues<N> given;
    std::optional<sparse::ValuePlan> plan;
  };
  Side sides[] = {{&layout, &values, as_given(given_values), {}}, {}};
  if (transpose_) {
    sides[1] = {&transpose_->pattern.layout, &transpose_->values, sides[0].given, {}};
    sides[1].given.order = transpose_->pattern.order();
  }
  const std::span in_use(sides, transpose_ ? 2 : 1);
  for (Side& side : in_use) {
    if (side.values->fitted)
      side.plan = dispatch(user, [&](const auto& exec) {
        return sparse::plan_values(exec, *side.layout, side.given, may_fit(), *side.values);
      });
  }
  if (sides[0].plan || sides[1].plan || is_own_transpose) revision = new_revision();
  for (Side& side : in_use) {
    if (side.plan) side.plan->replace(*side.values);
    dispatch(user, [&](const auto& exec) {
      sparse::store_values(exec, *side.layout, side.given, *side.values);
    });
  }
  if (is_own_transpose) knows_transpose_ = false;
  edition = new_revision();
}

template <class T>
void MatrixState<T>::zero(const Device& user) {
  dispatch(user, [&](const auto& exec) {
    sparse::store_zeros(exec, values, is_complex<T>);
    if (transposed_if_built() != nullptr)
      sparse::store_zeros(exec, transpose_->values, is_complex<T>);
  });
  edition = new_revision();
}

template <class T>
void MatrixState<T>::require_finite_values(const Device& user, const char* operation) const {
  require_finite_entries<T>(user, operation, layout, values);
}

template <class T>
void MatrixState<T>::extract(const Device& user, IndexWriter offsets, std::int32_t* columns,
                             T* csr_values) const {
  extract_csr(user, layout, values, offsets, columns, csr_values);
}

WINDROW_COMPILE_CLASS(MatrixState)

}  // namespace windrow::detail
