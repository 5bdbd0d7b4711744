#pragma once

// What surrounds the kernel of a vector operation.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "device/call.hpp"
#include "device/numerics.hpp"
#include "vector/operand_list.hpp"
#include "vector/passes.hpp"
#include "vector/results.hpp"
#include "vector/table.hpp"
#include "windrow/vector.hpp"

namespace windrow::vector {

/// Checks the arguments as it puts them into an operation, and then runs that.
template <class T>
class CheckedCall {
  using N = Number<T>;
  using Real = RealOf<T>;

 public:
  /// The call has `items` items, and at most `per_item` vectors and coefficients for each.
  CheckedCall(const Device& device, const char* operation, detail::Form form, std::int64_t items,
              std::int64_t per_item)
      : device_(device),
        operation_(operation),
        form_(form),
        call_(device, operation),
        checking_(checks_numerics(device)),
        tables_(device, countable(larger<std::int64_t>(items, 1), per_item)),
        operands_(device, operation) {
    if (items < 0) fail(ErrorCode::invalid_argument, operation, ": a list has a size of ", items);
  }

  Name name(const char* list, int j, int k = -1) const {
    return {list, k, form_ == detail::Form::list ? j : -1};
  }

  void require_count(Name list, std::int64_t count, std::int64_t expected,
                     const char* source) const {
    if (count == expected) return;
    fail(ErrorCode::invalid_argument, operation_, ": ", list.k < 0 ? list.list : list.text(),
         " has ", count, " vectors, but needs ", expected, " (as many as ", source, ")");
  }

  template <class V>
  auto* take(Name name, VectorView<V> vector, Role role = {}) {
    role.written = !std::is_const_v<V>;
    operands_.add({name, role, vector.data(), sizeof(V)}, vector.size(), vector.memory());
    return as_numbers(vector.data());
  }

  /// Vector j is item j's. `coefficient_of(j)` says which of the coefficients scales it.
  template <class Pointer, class V, class Function>
  void take(ListTable<Pointer>& table, const char* list, VectorList<V> vectors,
            const Function& coefficient_of) {
    fill(table, static_cast<int>(vectors.size()), [&](int j) {
      return take(name(list, j), vectors[j], {j, coefficient_of(j)});
    });
  }

  template <class Pointer, class V>
  void take(ListTable<Pointer>& table, const char* list, VectorList<V> vectors) {
    take(table, list, vectors, [](int) { return Role::none; });
  }

  template <class AnyTable, class Function>
  void fill(AnyTable& table, int count, const Function& entry_at) {
    tables_.fill(table, count, entry_at);
  }

  /// Coefficients come after the vectors, and are numbered in the order in which they come.
  template <int capacity>
  void take(Table<N, capacity>& table, const char* list, VectorView<const T> numbers,
            std::int64_t count) {
    const Argument array = argument(operation_, list, numbers);
    array.require_size(count, "one for each term");
    array.require_on_host_or(device_);
    const N* first = as_numbers(numbers.data());
    const bool read_later = state_of(device_).is_gpu() && numbers.memory() != Memory::host;
    if (read_later) {
      operands_.require_apart_from(array, true);
      table.elsewhere = first;
    } else {
      fill(table, static_cast<int>(count), [&](int i) { return first[i]; });
    }
    for (int i = 0; checking_ && i < count; ++i) {
      const N value = read_later ? fetch_number(device_, first + i) : first[i];
      if (!is_finite(value))
        fail_not_finite(operation_, Name{list, count > 1 ? i : -1}.text(), value);
      is_zero_.push_back(is_zero(value));
    }
  }

  Work check_overlaps(Work work, Aliasing allowed = Aliasing::any) const {
    const Overlaps found = operands_.find_overlaps(allowed);
    work.length = operands_.length();
    work.chained = found.chained;
    work.in_place = found.in_place;
    return work;
  }

  /// Runs `launch`, which does so many multiplications and additions for each element.
  template <class Launch>
  void run(std::int64_t flops_each, const Launch& launch, const Real* mask = nullptr) {
    if (checking_) check_inputs(mask);
    launch();
    for (const Operand& operand : operands_.all()) {
      if (checking_ && operand.role.written) check(operand, "the result ", nullptr);
      call_.bytes_moved += operands_.length() * static_cast<std::int64_t>(operand.element_bytes);
    }
    call_.flops = (is_complex<N> ? 4 : 1) * flops_each * operands_.length();
  }

  /// The same for `reduce_into(target)`.
  template <class Result, class Function>
  void run_into(VectorView<Result> results, int count, std::int64_t flops_each,
                const Function& reduce_into, const Real* mask = nullptr) {
    const Argument array =
        argument(operation_, form_ == detail::Form::list ? "results" : "result", results);
    array.require_size(count, "one for each sum");
    array.require_on_host_or(device_);
    operands_.require_apart_from(array, false);
    const auto launch = [&] {
      deliver(device_, results, [&](Result* target) { reduce_into(as_numbers(target)); });
    };
    run(flops_each, launch, mask);
    if (checking_) check_on_host(array.name, as_numbers(results.data()), count, nullptr);
  }

 private:
  std::int64_t countable(std::int64_t items, std::int64_t per_item) const {
    if (per_item < 0 || per_item > std::numeric_limits<int>::max() / items) {
      fail(ErrorCode::invalid_argument, operation_, ": the lists must have from 0 to 2^31 entries");
    }
    return items * per_item;
  }

  bool is_scaled_away(Role role) const {
    if (role.coefficient == Role::all)
      return std::count(is_zero_.begin(), is_zero_.end(), false) == 0;
    return role.coefficient != Role::none && is_zero_[role.coefficient];
  }

  /// Looks only at what reaches a result.
  void check_inputs(const Real* mask) const {
    for (const Operand& operand : operands_.all()) {
      if (operand.role.written || is_scaled_away(operand.role) ||
          operands_.is_overwritten_first(operand))
        continue;
      check(operand, "", operand.data != mask ? mask : nullptr);
    }
  }

  void check(const Operand& operand, const char* prefix, const Real* mask) const {
    const std::string name = prefix + operand.name.text();
    const auto check_as = [&](const auto* numbers) {
      if (mask != nullptr) return check_on_host(name, numbers, operands_.length(), mask);
      require_finite(device_, operation_, name.c_str(), numbers, operands_.length());
    };
    if (operand.element_bytes == sizeof(N)) return check_as(static_cast<const N*>(operand.data));
    check_as(static_cast<const Real*>(operand.data));
  }

  template <class V>
  void check_on_host(const std::string& name, const V* numbers, std::int64_t count,
                     const Real* mask) const {
    const std::vector<V> values = fetch_numbers(device_, numbers, count);
    const std::vector<Real> marks = fetch_numbers(device_, mask, mask != nullptr ? count : 0);
    for (std::int64_t i = 0; i < count; ++i) {
      if (!is_finite(values[i]) && (mask == nullptr || marks[i] > 0)) {
        fail_not_finite(operation_, join(name, "[", i, "]"), values[i]);
      }
    }
  }

  const Device& device_;
  const char* operation_;
  detail::Form form_;
  Call call_;
  bool checking_;
  TableWriter tables_;
  OperandList operands_;
  std::vector<bool> is_zero_;  ///< Of each coefficient, if numerics are checked.
};

}  // namespace windrow::vector
