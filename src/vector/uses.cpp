#include "vector/uses.hpp"

#include <algorithm>
#include <functional>

#include "core/fail.hpp"

namespace windrow::vector {
namespace {

std::vector<Use>& emptied_list() {
  thread_local std::vector<Use> uses;
  uses.clear();
  return uses;
}

std::span<const Use* const> by_address(std::span<const Use> uses) {
  thread_local std::vector<const Use*> kept;
  std::vector<const Use*>& sorted = kept;
  detail::reserve(sorted, std::ssize(uses));
  sorted.resize(uses.size());
  for (std::size_t i = 0; i < uses.size(); ++i) sorted[i] = &uses[i];
  std::sort(sorted.begin(), sorted.end(),
            [](const Use* a, const Use* b) { return std::less<>{}(a->data, b->data); });
  return sorted;
}

const Use* output_among(std::span<const Use* const> uses) {
  const auto found =
      std::find_if(uses.begin(), uses.end(), [](const Use* use) { return use->role.written; });
  return found != uses.end() ? *found : nullptr;
}

}  // namespace

std::string Name::text() const {
  std::string name = list;
  if (k < 0 && j < 0 && name[0] >= 'A' && name[0] <= 'Z') name[0] += 'a' - 'A';
  for (const int index : {k, j}) {
    if (index >= 0) name += join("[", index, "]");
  }
  return name;
}

Uses::Uses(const Device& device, const char* operation)
    : device_(device), operation_(operation), uses_(emptied_list()) {}

Argument Uses::describe(const Use& use, const char* name, std::int64_t size, Memory memory) const {
  return {operation_, name, use.data, size, use.element_bytes, memory};
}

// Names are spelt out only for an error.

void Uses::check_closely(const Use& use, std::int64_t size, Memory memory) const {
  if (size == 0 && length_ == 0) return;
  const std::string name = use.name.text();
  const Argument vector = describe(use, name.c_str(), size, memory);
  vector.require_on(device_);
  vector.require_size(length_, join("the length of ", uses_.front().name.text()).c_str());
}

bool Uses::overlaps(const Use& use, const void* data, std::size_t bytes) const {
  return overlap(use.data, length_ * use.element_bytes, data, bytes);
}

void Uses::require_same_or_apart(const Use& a, const Use& b) const {
  if (!overlaps(a, b.data, length_ * b.element_bytes)) return;
  describe(a, a.name.text().c_str(), length_, {})
      .require_same_or_apart(describe(b, b.name.text().c_str(), length_, {}));
}

void Uses::require_apart_from(const Argument& array, bool outputs_only) const {
  for (const Use& use : uses_) {
    if ((use.role.written || !outputs_only) && overlaps(use, array.data, array.bytes())) {
      array.require_apart_from(describe(use, use.name.text().c_str(), length_, {}));
    }
  }
}

void Uses::require_first_term_only(std::span<const Use* const> same) const {
  const Use& output = *output_among(same);
  for (const Use* use : same) {
    if (use == &output || (use->role.coefficient == 0 && use->role.item == output.role.item)) {
      continue;
    }
    fail(ErrorCode::invalid_argument, operation_, ": ", output.name.text(), " is also ",
         use->name.text(), ", but an output may only be its own first term");
  }
}

Overlaps Uses::find_overlaps(Aliasing allowed) const {
  Overlaps found;
  if (length_ == 0) return found;
  // The vectors are equally long, so one that overlaps any other overlaps a neighbour.
  const std::span<const Use* const> sorted = by_address(uses_);
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && sorted[end]->data == sorted[begin]->data) ++end;
    const std::span<const Use* const> same = sorted.subspan(begin, end - begin);
    const Use* output = output_among(same);
    if (output == nullptr) continue;
    if (begin > 0) require_same_or_apart(*output, *sorted[begin - 1]);
    if (end < sorted.size()) require_same_or_apart(*output, *sorted[end]);
    if (allowed == Aliasing::first_term_only) require_first_term_only(same);
    for (const Use* use : same) {
      found.in_place |= !use->role.written;
      found.chained |= use->role.shared || use->role.item != output->role.item;
    }
  }
  return found;
}

bool Uses::is_overwritten_first(const Use& input) const {
  return std::any_of(uses_.begin(), uses_.end(), [&](const Use& use) {
    return use.role.written && use.data == input.data && use.role.item < input.role.item;
  });
}

}  // namespace windrow::vector
