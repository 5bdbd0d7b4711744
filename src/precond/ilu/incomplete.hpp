#pragma once

// Tries factorisations until one is usable: Cholesky's if A may be definite, and else LU, each with
// a growing shift of the diagonal (Manteuffel, 1980).

#include <cmath>
#include <limits>
#include <string>

#include "operator/entries.hpp"
#include "precond/ilu/factors.hpp"
#include "windrow/vector.hpp"

namespace windrow::factor {

template <class T>
class Incomplete : public Triangles<T> {
 public:
  std::optional<FactorStatistics> factor_statistics() const override {
    FactorStatistics found = found_;
    found.entries = this->entries();
    found.bytes += this->bytes();
    found.depth = this->depth();
    return found;
  }

  bool has_found_singular_matrix() const override {
    return found_.drop_tolerance == 0 && found_.mended_pivots > 0;
  }

  std::string hindrance() const override {
    const std::int64_t mended = found_.mended_pivots;
    std::string text;
    if (mended > 0) {
      text = join(mended, mended == 1 ? " pivot was" : " pivots were",
                  " zero, or nearly, and had to be replaced",
                  has_found_singular_matrix() ? ", so the matrix looks singular" : "");
    }
    if (found_.shift == 0) return text;
    return join(text, text.empty() ? "" : ", and ", "the diagonal was enlarged by ", found_.shift,
                found_.is_cholesky ? " of itself to keep the factors definite"
                                   : " of each row's largest entry to keep the factors stable");
  }

 protected:
  static constexpr double precision = std::numeric_limits<RealOf<T>>::epsilon();

  Incomplete(const Device& device, const Operator<T>& A, const PreconditionerOptions& options)
      : Triangles<T>(device, "ilu", A.size()), allows_cholesky_(options.allow_cholesky) {}

  /// `factor(sign, shift)` fills the triangles. With a sign, it returns false at a pivot that lacks
  /// it. No shift is tried for Cholesky's factors if the `first_shift` is 0.
  template <class Executor, class FirstShift, class Factor>
  void try_shifts(const Executor& exec, const sparse::Traits& traits, const FirstShift& first_shift,
                  const Factor& factor) {
    constexpr double most_for_cholesky = 4;
    this->is_whole_ = false;
    int sign = allows_cholesky_ ? traits.definite_sign() : 0;
    double shift = 0;
    // With a shift as large as the order, the diagonal dominates.
    while (!(factor(sign, shift) && (sign != 0 || is_stable(exec, traits))) && traits.is_finite &&
           (sign != 0 || shift < static_cast<double>(this->rows_))) {
      shift = shift > 0 ? 4 * shift : sign != 0 ? first_shift() : usual_shift;
      if (sign != 0 && (shift == 0 || shift > most_for_cholesky)) shift = sign = 0;
    }
    found_.is_cholesky = sign != 0;
    found_.shift = shift;
  }

  static constexpr double usual_shift = 1.0 / 128;
  FactorStatistics found_;

 private:
  /// Good pivots of LU do not rule out that errors grow from row to row, until M r overflows. For
  /// an r as large as A's rows, M r should be no larger than A's condition number. Complete factors
  /// only show the growth that A's inverse has, so they need just to stay finite.
  template <class Executor>
  bool is_stable(const Executor& exec, const sparse::Traits& traits) const {
    const double most_growth = found_.drop_tolerance == 0 ? HUGE_VAL : 1e24;
    const Device& device = this->device_;
    Arena::Scope scope = exec.temporaries();
    Number<T>* const r = scope.take<Number<T>>(this->rows_);
    Number<T>* const z = scope.take<Number<T>>(this->rows_);
    sparse::convert_parts(exec, this->rows_, traits.largest.data(), false, false, r);
    substitute(exec, this->first_, &this->second_, r, z);
    return first_not_finite(device, z, this->rows_) == this->rows_ &&
           norm(device, In<T>(reinterpret_cast<T*>(z), this->rows_, device.memory())) <=
               most_growth;
  }

  bool allows_cholesky_;
};

}  // namespace windrow::factor
