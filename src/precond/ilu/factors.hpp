#pragma once

// What incomplete factors and a triangular solve share: triangles on a device, as a linear map.

#include <cstdint>
#include <optional>
#include <utility>

#include "csr/algebra.hpp"
#include "csr/traits.hpp"
#include "device/call.hpp"
#include "device/numerics.hpp"
#include "precond/ilu/setup.hpp"
#include "precond/table.hpp"

namespace windrow::factor {

/// A's pattern in blocks, with all of the diagonal. A refresh keeps it.
class Outline {
 public:
  Outline() = default;

  /// It may take A's pattern, whose values then still point to it.
  template <class Executor>
  Outline(const Executor& exec, Pattern& A, int block_size)
      : fingerprint_(sparse::fingerprint(exec, A)), block_size_(block_size) {
    Pattern grouped = block_size > 1 ? sparse::grouped_pattern(exec, A, block_size) : Pattern{};
    Pattern& own = block_size > 1 ? grouped : A;
    WholeDiagonal whole = complete_diagonal(exec, own);
    blocks_ = std::move(whole.pattern ? *whole.pattern : own);
    diagonals_ = std::move(whole.entries);
  }

  Half half(bool is_upper) const {
    return {blocks_.view(), diagonals_.data(), block_size_, is_upper};
  }
  std::int64_t bytes() const {
    return bytes_of(blocks_.offsets) + bytes_of(blocks_.columns) + bytes_of(diagonals_);
  }

  template <class Executor>
  void require_same(const Executor& exec, const Pattern& A) const {
    if (sparse::fingerprint(exec, A) == fingerprint_) return;
    fail(ErrorCode::invalid_argument,
         "refresh: A has another pattern than the matrix that the preconditioner was set up for; "
         "set it up anew");
  }

  /// A's values on this pattern.
  template <class Executor, class W>
  CsrValues<W> take(const Executor& exec, CsrValues<W> A) const {
    if (block_size_ == 1 && A.size() == blocks_.entries()) return A;
    return sparse::grouped_values(exec, A.view(), blocks_, block_size_);
  }

 private:
  std::int64_t fingerprint_ = 0;
  int block_size_ = 1;
  Pattern blocks_;
  Array<std::int64_t> diagonals_;
};

template <class T>
class Triangles : public detail::LinearMap<T> {
 public:
  using N = Number<T>;
  using W = InDouble<T>;

  std::int64_t rows() const override { return rows_; }
  std::int64_t cols() const override { return rows_; }
  int launches() const override { return 3; }

  std::optional<std::int64_t> cost() const override {
    // A GPU moves about so many numbers while one level waits for another.
    constexpr std::int64_t of_level = 1 << 18;
    return entries() + of_level * depth();
  }

  void apply(const Device& device, In<T> r, Out<T> z) const override {
    if (rows_ == 0) return;
    if (checks_numerics(device)) require_finite(device, name_, "r", as_numbers(r.data()), rows_);
    dispatch(device, [&](const auto& exec) {
      substitute(exec, first_, second(), as_numbers(r.data()), as_numbers(z.data()));
    });
  }

  bool gains_by_several() const override { return true; }
  void apply_to_several(const Device& device, int count, const N* const* r,
                        N* const* z) const override {
    if (count <= 2) return this->apply_in_turn(device, count, r, z);
    dispatch(device,
             [&](const auto& exec) { substitute_several(exec, first_, second(), count, r, z); });
  }

  void require_usable_by(const Device& user, const char* operation) const override {
    precond::require_same_place(operation, device_, user);
    if (!is_whole_)
      fail(ErrorCode::not_prepared, operation,
           ": the preconditioner's last refresh failed; refresh it again");
  }

 protected:
  Triangles(const Device& device, const char* name, std::int64_t rows)
      : device_(device), name_(name), rows_(rows) {}

  /// Runs `job(exec, entries)` as a set-up or a refresh.
  template <class Job>
  void compute_from(const Operator<T>& A, const char* operation, const Job& job) {
    const Call call(device_, operation);
    state_of(device_).require_not_capturing("compute triangular factors");
    const detail::Recycling recycling(device_);
    sparse::SortedCsr<W> entries = detail::LinearMap<T>::of(A).copy_entries(device_, operation);
    if (rows_ > 0) dispatch(device_, [&](const auto& exec) { job(exec, entries); });
    state_of(device_).template work_vectors<N>(2 *
                                               work_stride(rows_));  // So that `apply` need not.
    // Another Device's stream may use it next.
    device_.synchronize();
    is_whole_ = true;
  }

  /// Returns the position of each row. `rows` gives the row of r for each, unless it is null.
  template <class Executor>
  Array<std::int32_t> lay_out_first(const Executor& exec, const Half& half, const Levels& levels,
                                    const std::int32_t* rows, Diagonal diagonal) {
    Array<std::int32_t> positions = lay_out(exec, half, levels, first_);
    first_.block_size = half.block_size;
    first_.sources = label_positions(exec, first_.schedule, rows, half.block_size);
    if (diagonal == Diagonal::stored)
      first_.inverses = {device_, rows_ * half.block_size, uninitialized};
    return positions;
  }

  /// `columns` gives the row of z for each, unless it is null.
  template <class Executor>
  void lay_out_second(const Executor& exec, const Half& half, const Levels& levels,
                      const Array<std::int32_t>& positions_in_first, const std::int32_t* columns) {
    lay_out(exec, half, levels, second_);
    second_.sources = label_positions(exec, second_.schedule, positions_in_first.data());
    second_.targets = label_positions(exec, second_.schedule, columns);
  }

  std::int64_t entries() const {
    return first_.values.size() + first_.inverses.size() + second_.values.size();
  }
  std::int64_t depth() const { return first_.schedule.levels + second_.schedule.levels; }
  std::int64_t bytes() const { return bytes_in(first_) + bytes_in(second_); }

  Device device_;
  const char* name_;
  std::int64_t rows_;
  Triangular<N> first_;
  Triangular<N> second_;  ///< It may be empty.
  bool is_whole_ = true;

 private:
  const Triangular<N>* second() const { return second_.schedule.levels > 0 ? &second_ : nullptr; }

  template <class Executor>
  Array<std::int32_t> lay_out(const Executor& exec, const Half& half, const Levels& levels,
                              Triangular<N>& out) const {
    out = {};
    out.schedule = make_schedule(exec, half, levels, false);
    Array<std::int32_t> positions = invert_order(exec, out.schedule);
    out.pattern = pattern_by_position(exec, half, out.schedule, positions.data());
    out.values = {device_, out.pattern.entries(), uninitialized};
    return positions;
  }

  static std::int64_t bytes_in(const Triangular<N>& t) {
    return bytes_of(t.schedule.order) + bytes_of(t.schedule.firsts) +
           bytes_of(t.schedule.lane_bits) + bytes_of(t.pattern.offsets) +
           bytes_of(t.pattern.columns) + bytes_of(t.values) + bytes_of(t.sources) +
           bytes_of(t.inverses) + bytes_of(t.targets);
  }
};

}  // namespace windrow::factor
