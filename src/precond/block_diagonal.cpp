// Preconditioners side by side, each for its own range of rows.

#include <algorithm>
#include <utility>

#include "precond/table.hpp"

namespace windrow::precond {
namespace {

template <class T>
class SideBySide final : public LinearMap<T> {
 public:
  explicit SideBySide(const std::vector<Operator<T>>& parts) {
    if (parts.empty()) fail(ErrorCode::invalid_argument, "block_diagonal: there are no parts");
    for (const Operator<T>& part : parts) {
      parts_.push_back({part, &LinearMap<T>::of(part), rows_, part.size()});
      rows_ += part.size();
    }
  }

  std::int64_t rows() const override { return rows_; }
  std::int64_t cols() const override { return rows_; }
  bool is_callback() const override { return count(&LinearMap<T>::is_callback) > 0; }
  bool is_rough() const override { return count(&LinearMap<T>::is_rough) > 0; }
  bool is_capturable() const override {
    return count(&LinearMap<T>::is_capturable) == std::ssize(parts_);
  }
  int launches() const override { return static_cast<int>(count(&LinearMap<T>::launches)); }
  /// No part's ever falls.
  std::int64_t revision() const override { return count(&LinearMap<T>::revision); }

  void apply(const Device& device, In<T> r, Out<T> z) const override {
    for (const Part& part : parts_)
      part.map->apply(device, r.subview(part.first, part.rows), z.subview(part.first, part.rows));
  }

  std::optional<std::int64_t> cost() const override {
    std::int64_t total = 0;
    for (const Part& part : parts_) {
      const std::optional<std::int64_t> own = part.map->cost();
      if (!own) return {};
      total += *own;
    }
    return total;
  }

  void require_usable_by(const Device& user, const char* operation) const override {
    for (const Part& part : parts_) part.map->require_usable_by(user, operation);
  }

  void refresh(const Operator<T>& /*A*/) override {
    fail(ErrorCode::invalid_argument,
         "refresh: the parts of a block_diagonal have matrices of their own; refresh each part");
  }

  std::optional<std::int64_t> singular_row() const override {
    for (const Part& part : parts_) {
      if (const auto row = part.map->singular_row()) return part.first + *row;
    }
    return {};
  }

  std::string hindrance() const override {
    for (const Part& part : parts_) {
      const std::string own = part.map->hindrance();
      if (!own.empty()) return join("in part ", &part - parts_.data(), ", ", own);
    }
    return {};
  }

 private:
  struct Part {
    Operator<T> owner;
    const LinearMap<T>* map;
    std::int64_t first;
    std::int64_t rows;
  };

  template <class Result>
  std::int64_t count(Result (LinearMap<T>::*property)() const) const {
    std::int64_t total = 0;
    for (const Part& part : parts_) total += (part.map->*property)();
    return total;
  }

  std::vector<Part> parts_;
  std::int64_t rows_ = 0;
};

}  // namespace

template <class T>
MapHandle<T> make_block_diagonal(const std::vector<Operator<T>>& parts) {
  return std::make_shared<SideBySide<T>>(parts);
}

WINDROW_COMPILE_FUNCTION(make_block_diagonal)

}  // namespace windrow::precond
