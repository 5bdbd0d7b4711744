#include <iomanip>

#include "core/names.hpp"
#include "precond/table.hpp"
#include "windrow/vector.hpp"

namespace windrow {
namespace {

std::string table_of(const std::vector<LevelStatistics>& levels) {
  using std::setw;
  const auto line = [](const auto& name, const auto& rows, const auto& entries, const auto& block,
                       const auto& bytes) {
    return join(setw(5), name, setw(12), rows, setw(14), entries, setw(7), block, setw(15), bytes,
                "\n");
  };
  std::string text =
      join("Multigrid with ", levels.size(), levels.size() == 1 ? " level\n" : " levels\n") +
      line("level", "rows", "entries", "block", "bytes");
  LevelStatistics total;
  for (const LevelStatistics& level : levels) {
    text += line(&level - levels.data(), level.rows, level.entries, level.block_size, level.bytes);
    total = {total.rows + level.rows, total.entries + level.entries, 0, total.bytes + level.bytes};
  }
  const auto ratio = [](std::int64_t all, std::int64_t finest) {
    return finest > 0 ? static_cast<double>(all) / static_cast<double>(finest) : 1;
  };
  return text + line("all", total.rows, total.entries, "", total.bytes) +
         join(std::fixed, std::setprecision(2), "Operator complexity ",
              ratio(total.entries, levels[0].entries), ", grid complexity ",
              ratio(total.rows, levels[0].rows), "\n");
}

std::string text_of(const FactorStatistics& factors) {
  const double drop = factors.drop_tolerance.value_or(0);
  return join(factors.drop_tolerance == 0 ? "Complete " : "Incomplete ",
              factors.is_cholesky ? "Cholesky" : "LU", " factors",
              factors.drop_tolerance ? "" : " of level 0",
              factors.block_size > 1 ? join(", in blocks of ", factors.block_size) : "",
              drop > 0 ? join(", without entries below ", drop) : "", "\n", factors.entries,
              " entries, ", factors.bytes, " bytes, depth ", factors.depth, "\n");
}

}  // namespace

void precond::require_same_place(const char* operation, const Device& owner, const Device& user) {
  if (user.kind() == owner.kind() && user.index() == owner.index()) return;
  fail(ErrorCode::wrong_memory, operation, ": the preconditioner is on ", owner.name(),
       ", but the device is ", user.name());
}

int precond::checked_block_size(const char* operation, std::int64_t asked, std::int64_t given,
                                std::int64_t rows) {
  constexpr int most = 32;  // The work for a node grows with its cube.
  if (asked == 0)
    return given > 1 && given <= most && rows % given == 0 ? static_cast<int>(given) : 0;
  if (asked < 0 || asked > most)
    fail(ErrorCode::invalid_argument, operation, ": the block size is ", asked,
         ", but must be from 1 to ", most);
  if (rows % asked != 0)
    fail(ErrorCode::invalid_argument, operation, ": the block size is ", asked,
         ", which does not divide the ", rows, " rows of A");
  return static_cast<int>(asked);
}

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
Preconditioner<T> Preconditioner<T>::amg(const Device& device, const Operator<T>& A,
                                         const PreconditionerOptions& options) {
  return named(device, "amg", A, options);
}

template <Value T>
Preconditioner<T> Preconditioner<T>::ilu(const Device& device, const Operator<T>& A,
                                         const PreconditionerOptions& options) {
  return named(device, "ilu", A, options);
}

template <Value T>
Preconditioner<T> Preconditioner<T>::triangular(const Device& device, const Operator<T>& A,
                                                Triangle triangle, Diagonal diagonal) {
  const detail::Current current(device);
  return Preconditioner(
      detail::LinearMap<T>::as_operator(precond::make_triangular(device, A, triangle, diagonal)));
}

template <Value T>
Preconditioner<T> Preconditioner<T>::block_diagonal(const std::vector<Preconditioner>& parts) {
  std::vector<Operator<T>> maps;
  for (const Preconditioner& part : parts) {
    if (!part.inverse_)
      fail(ErrorCode::invalid_argument, "block_diagonal: part ", maps.size(),
           " is none, which has no size");
    maps.push_back(*part.inverse_);
  }
  return Preconditioner(detail::LinearMap<T>::as_operator(precond::make_block_diagonal(maps)));
}

template <Value T>
void Preconditioner<T>::apply(const Device& device, In<T> r, Out<T> z) const {
  if (inverse_) return inverse_->apply(device, r, z);
  copy(device, r, z);
}

template <Value T>
void Preconditioner<T>::apply(const Device& device, const DenseIn<T>& R,
                              const DenseOut<T>& Z) const {
  if (inverse_) return inverse_->apply(device, R, Z);
  const auto identity = [&](In<T> r, Out<T> z, void* /*stream*/) {
    copy(device, r, z);
    return true;
  };
  Operator<T>(R.rows, identity, {.capturable = true}).apply(device, R, Z);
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

template <Value T>
std::vector<LevelStatistics> Preconditioner<T>::levels() const {
  return inverse_ ? detail::LinearMap<T>::of(*inverse_).levels() : std::vector<LevelStatistics>{};
}

template <Value T>
std::optional<FactorStatistics> Preconditioner<T>::factors() const {
  return inverse_ ? detail::LinearMap<T>::of(*inverse_).factor_statistics() : std::nullopt;
}

template <Value T>
std::string Preconditioner<T>::summary() const {
  if (!inverse_) return "No preconditioner\n";
  const std::vector<LevelStatistics> all = levels();
  const std::string hindrance = detail::LinearMap<T>::of(*inverse_).hindrance();
  const std::optional<FactorStatistics> found = factors();
  return (found         ? text_of(*found)
          : all.empty() ? join("A preconditioner for ", inverse_->rows(), " rows\n")
                        : table_of(all)) +
         (hindrance.empty() ? "" : join("Note: ", hindrance, "\n"));
}

WINDROW_COMPILE_CLASS(Preconditioner)

}  // namespace windrow
