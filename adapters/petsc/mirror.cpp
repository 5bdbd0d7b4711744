#include "mirror.hpp"

#include <memory>
#include <utility>

#include "contents.hpp"
#include "events.hpp"
#include "failure.hpp"
#include "fingerprint.hpp"
#include "loans.hpp"
#include "objects.hpp"
#include "petsc_gpu.hpp"
#include "placement.hpp"
#include "solves.hpp"

namespace windrow::petsc {
namespace {

constexpr const char* mirror_key = "WindrowMirror";

std::int64_t count_rows_with_entries(const CsrView<PetscScalar>& csr) {
  const auto* offsets = static_cast<const PetscInt*>(csr.offsets.data());
  std::int64_t count = 0;
  for (std::int64_t row = 0; row < csr.rows; ++row) count += offsets[row + 1] > offsets[row];
  return count;
}

}  // namespace

Mirror& Mirror::kept_by(Mat A) {
  auto* mirror = attached<Mirror>(A, mirror_key);
  return mirror != nullptr ? *mirror : *attach(A, mirror_key, std::make_unique<Mirror>());
}

Mirror& Mirror::of(Mat A) {
  Mirror& mirror = kept_by(A);
  mirror.catch_up(A);
  return mirror;
}

bool Mirror::transposing_pays(Mat A) {
  return ++kept_by(A).transposed_products_ > placement().transposes_after;
}

void Mirror::doubt(Mat A) {
  if (auto* mirror = attached<Mirror>(A, mirror_key)) mirror->stamp_.reset();
}

void Mirror::offer(Mat A, Array<PetscScalar> values) {
  kept_by(A).offer_ = {std::move(values), hash_of_values(csr_of(A))};
}

bool Mirror::may_change_unseen(Mat A) { return program_can_write(A) && !is_operator_of_solve(A); }

void Mirror::discard(Mat A) { check(PetscObjectCompose(as_object(A), mirror_key, nullptr)); }

void Mirror::catch_up(Mat A) {
  const CsrView<PetscScalar> csr = csr_of(A);
  const bool on_gpu = is_on_gpu(A);
  const Stamp stamp{A, state_of(A), program_can_write(A), on_gpu ? 0 : hash_of_sample(csr)};
  const std::uint64_t solve = current_solve();
  // A solve relies on no earlier check, so it sees even a change that left the stamp as it was.
  const bool is_new_solve = solve != 0 && solve != solve_of_last_check_;
  if (stamp == stamp_ && !is_new_solve && !may_change_unseen(A)) return;

  // A failed analysis leaves no matrix, and so must leave no stamp.
  const bool has_same_stamp = std::exchange(stamp_, {}) == stamp;
  on_gpu ? copy_within_gpu(A, csr, has_same_stamp) : copy_changes(A, csr);
  stamp_ = stamp;
  solve_of_last_check_ = solve;
}

// There, even an analysis takes less time than a check would on the host.
void Mirror::copy_within_gpu(Mat A, const CsrView<PetscScalar>& csr, bool is_same_pattern) {
  hash_of_pattern_.reset();
  const auto event = logged(is_same_pattern ? update_event : analysis_event, A);
  const Placement& here = placement();
  here.run_in_order([&] {
    if (is_same_pattern) return update_values(here.device, *matrix_, csr.values);
    matrix_.emplace(here.device, csr, here.matrix_options);
  });
}

void Mirror::copy_changes(Mat A, CsrView<PetscScalar> csr) {
  const auto [pattern, values] = [&] {
    const auto event = logged(check_event, A);
    return std::pair(hash_of_pattern(csr), hash_of_values(csr));
  }();
  const std::optional<Offer> offer = std::exchange(offer_, {});
  const bool is_same_pattern = matrix_ && pattern == hash_of_pattern_;
  if (is_same_pattern && values == hash_of_values_) return;

  const auto event = logged(is_same_pattern ? update_event : analysis_event, A);
  if (offer && offer->hash == values) {
    csr.values = offer->values;
  } else {
    log_upload(csr.values.size() * sizeof(PetscScalar));
  }
  if (is_same_pattern) {
    update_values(placement().device, *matrix_, csr.values);
  } else {
    analyse(csr);
  }
  hash_of_pattern_ = pattern;
  hash_of_values_ = values;
}

void Mirror::analyse(const CsrView<PetscScalar>& csr) {
  staging_.clear();
  // This frees the old layout first, so the two never need room at once.
  matrix_.emplace(placement().device, csr, placement().matrix_options);
  rows_with_entries_ = count_rows_with_entries(csr);
  log_upload((csr.offsets.size() + csr.columns.size()) * sizeof(PetscInt));
}

void Mirror::log_upload(std::size_t bytes) {
  if (!placement().is_gpu()) return;
  uploaded_bytes_ += static_cast<std::int64_t>(bytes);
  log_copy_to_gpu(static_cast<std::int64_t>(bytes));
}

}  // namespace windrow::petsc
