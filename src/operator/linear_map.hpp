#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "core/fail.hpp"
#include "operator/entries.hpp"
#include "vector/product_dots.hpp"
#include "windrow/preconditioner.hpp"

namespace windrow::detail {

/// Unwinds a solve whose callback has returned false.
struct CallbackFailed : std::exception {};

/// What every Operator is inside: a matrix, a callback or a preconditioner. A new kind overrides
/// the first four functions, and whichever others apply to it.
template <class T>
class LinearMap {
 public:
  static LinearMap& of(const Operator<T>& A) { return *A.map_; }
  static Operator<T> as_operator(MapHandle<T> map) { return Operator<T>(std::move(map)); }

  LinearMap() = default;
  LinearMap(const LinearMap&) = delete;
  LinearMap& operator=(const LinearMap&) = delete;
  virtual ~LinearMap() = default;

  virtual std::int64_t rows() const = 0;
  virtual std::int64_t cols() const = 0;
  /// y = A x, for vectors that are checked and apart. On a GPU, once it has run, it must only queue
  /// work, since a solver records it in a graph.
  virtual void apply(const Device& device, In<T> x, Out<T> y) const = 0;
  /// Roughly how many numbers `apply` reads and writes besides x and y, if that is known. A solver
  /// queues fewer iterations ahead the more they cost.
  virtual std::optional<std::int64_t> cost() const = 0;

  /// Throws unless it is square.
  std::int64_t size() const {
    if (rows() == cols()) return rows();
    fail(ErrorCode::invalid_argument, "a solver needs a square matrix, but A is ", rows(), " x ",
         cols());
  }

  /// Throws if `device` cannot apply it, unless `apply` would.
  virtual void require_usable_by(const Device& /*device*/, const char* /*operation*/) const {}
  virtual bool is_callback() const { return false; }
  virtual bool is_capturable() const { return true; }
  /// Roughly how many kernels `apply` starts.
  virtual int launches() const { return 1; }
  /// Graphs of `apply` are valid while this stays the same.
  virtual std::int64_t revision() const { return 0; }
  /// As sparse::multiply_with_dots.
  virtual bool apply_with_dots(const Device& /*device*/, In<T> /*x*/, Out<T> /*y*/,
                               const vector::TileDots<Number<T>>& /*dots*/) const {
    return false;
  }

  static constexpr int most_vectors = 8;
  /// Whether `apply_to_several` is much faster than as many calls of `apply`.
  virtual bool gains_by_several() const { return false; }
  /// y[j] = A x[j], with the bits of `apply`, for vectors that are a whole number of elements
  /// apart.
  virtual void apply_to_several(const Device& device, int count, const Number<T>* const* x,
                                Number<T>* const* y) const {
    apply_in_turn(device, count, x, y);
  }
  void apply_in_turn(const Device& device, int count, const Number<T>* const* x,
                     Number<T>* const* y) const {
    for (int j = 0; j < count; ++j) {
      apply(device, {reinterpret_cast<const T*>(x[j]), cols(), device.memory()},
            {reinterpret_cast<T*>(y[j]), rows(), device.memory()});
    }
  }

  // For a matrix, whose entries can be read.

  virtual bool has_entries() const { return false; }
  virtual std::int64_t block_height() const { return 1; }
  virtual void report_on_rows(const Device& /*device*/,
                              const sparse::RowReport<Number<T>>& /*out*/) const {}
  /// Overwrites `blocks` with the square blocks on its diagonal, each stored by rows.
  virtual void copy_diagonal_blocks(const Device& /*device*/, const char* operation, int /*height*/,
                                    Array<T>& /*blocks*/) const {
    refuse_to_read(operation);
  }
  virtual sparse::SortedCsr<InDouble<T>> copy_entries(const Device& /*device*/,
                                                      const char* operation) const {
    refuse_to_read(operation);
  }
  virtual sparse::Pattern copy_pattern(const Device& device, const char* operation) const {
    return copy_entries(device, operation).pattern;
  }
  /// Its entries are the same while this is, if it has one.
  virtual std::optional<std::int64_t> edition() const { return {}; }
  /// As csr/locality.hpp measures it, if that is known.
  virtual double fresh_share() const { return 0; }

  // For a preconditioner.

  /// Takes the present values of A, which has the right size.
  virtual void refresh(const Operator<T>& /*A*/) {}
  virtual std::optional<std::int64_t> singular_row() const { return {}; }
  /// If it only multiplies each element by a factor: those, which a method applies on its way.
  virtual In<T> factors() const { return {}; }
  /// Its rounding errors may be far larger than those of its vectors. It is then not quite linear.
  virtual bool is_rough() const { return false; }
  /// What it has found that may keep a solve from converging, as a phrase for people.
  virtual std::string hindrance() const { return {}; }
  virtual bool has_found_singular_matrix() const { return false; }
  virtual std::vector<LevelStatistics> levels() const { return {}; }
  virtual std::optional<FactorStatistics> factor_statistics() const { return {}; }

 private:
  [[noreturn]] void refuse_to_read(const char* operation) const {
    fail(ErrorCode::invalid_argument, operation, ": A is a ",
         is_callback() ? "callback" : "preconditioner",
         ", whose entries are not known; make the preconditioner a callback too");
  }
};

}  // namespace windrow::detail
