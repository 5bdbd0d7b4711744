#pragma once

#include <cstdint>
#include <exception>

#include "solve/backend.hpp"
#include "vector/product_dots.hpp"
#include "windrow/operator.hpp"

namespace windrow::detail {

/// Unwinds a solve whose callback has returned false.
struct CallbackFailed : std::exception {};

/// A matrix of any kind, or a callback.
template <class T>
class OperatorState {
 public:
  static const OperatorState& of(const Operator<T>& A) { return *A.state_; }

  OperatorState() = default;
  OperatorState(const OperatorState&) = delete;
  OperatorState& operator=(const OperatorState&) = delete;
  virtual ~OperatorState() = default;

  /// Throws unless it is square.
  virtual std::int64_t size() const = 0;
  /// What a product reads; 0 if that is not known.
  virtual std::int64_t stored_values() const { return 0; }
  virtual std::int64_t block_height() const { return 1; }

  virtual bool is_callback() const { return false; }
  virtual bool is_capturable() const { return true; }
  /// Graphs of its products are valid while this stays the same.
  virtual std::int64_t revision() const { return 0; }

  virtual void apply(const Device& device, In<T> x, Out<T> y) const = 0;
  /// As sparse::multiply_with_dots.
  virtual bool apply_with_dots(const Device& /*device*/, In<T> /*x*/, Out<T> /*y*/,
                               const vector::TileDots<Number<T>>& /*dots*/) const {
    return false;
  }

  /// Reads the entries, so a callback does nothing.
  virtual void report_on_rows(const Device& /*device*/,
                              const solve::RowReport<Number<T>>& /*out*/) const {}

  /// Overwrites `blocks` with the square blocks on its diagonal, each stored by rows.
  virtual void copy_diagonal_blocks(const Device& device, const char* operation, int height,
                                    Array<T>& blocks) const = 0;
};

}  // namespace windrow::detail
