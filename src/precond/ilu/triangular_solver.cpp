// The inverse of one triangle of a matrix.

#include "precond/ilu/factors.hpp"

namespace windrow::factor {
namespace {

template <class T>
class OneTriangle final : public Triangles<T> {
  using Entries = sparse::SortedCsr<InDouble<T>>;

 public:
  OneTriangle(const Device& device, const Operator<T>& A, Triangle triangle, Diagonal diagonal)
      : Triangles<T>(device, "triangular", A.size()),
        is_upper_(triangle == Triangle::upper),
        diagonal_(diagonal) {
    this->compute_from(A, "triangular", [&](const auto& exec, Entries& entries) {
      outline_ = {exec, entries.pattern, 1};
      const Half half = outline_.half(is_upper_);
      this->lay_out_first(exec, half, find_levels(exec, half), nullptr, diagonal_);
      this->first_.targets = label_positions(exec, this->first_.schedule, nullptr);
      store(exec, entries);
    });
  }

  std::optional<std::int64_t> singular_row() const override { return singular_row_; }

  void refresh(const Operator<T>& A) override {
    this->compute_from(A, "refresh", [&](const auto& exec, Entries& entries) {
      outline_.require_same(exec, entries.pattern);
      store(exec, entries);
    });
  }

 private:
  template <class Executor>
  void store(const Executor& exec, Entries& entries) {
    const Half half = outline_.half(is_upper_);
    const auto values = outline_.take(exec, std::move(entries.values));
    if (diagonal_ == Diagonal::stored) {
      const std::int64_t row = divide_by_diagonal(exec, half, values.view().values);
      singular_row_ = row < this->rows_ ? std::optional(row) : std::nullopt;
    }
    store_values(exec, half, values.view().values, this->first_);
  }

  bool is_upper_;
  Diagonal diagonal_;
  Outline outline_;
  std::optional<std::int64_t> singular_row_;
};

}  // namespace
}  // namespace windrow::factor

namespace windrow::precond {

template <class T>
MapHandle<T> make_triangular(const Device& device, const Operator<T>& A, Triangle triangle,
                             Diagonal diagonal) {
  return std::make_shared<factor::OneTriangle<T>>(device, A, triangle, diagonal);
}

WINDROW_COMPILE_FUNCTION(make_triangular)

}  // namespace windrow::precond
