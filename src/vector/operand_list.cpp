#include "vector/operand_list.hpp"

#include <algorithm>
#include <functional>

#include "core/fail.hpp"

namespace windrow::vector {
namespace {

std::vector<Operand>& emptied_list() {
  thread_local std::vector<Operand> uses;
  uses.clear();
  return uses;
}

std::span<const Operand* const> by_address(std::span<const Operand> uses) {
  thread_local std::vector<const Operand*> kept;
  std::vector<const Operand*>& sorted = kept;
  detail::reserve(sorted, std::ssize(uses));
  sorted.resize(uses.size());
  for (std::size_t i = 0; i < uses.size(); ++i) sorted[i] = &uses[i];
  std::sort(sorted.begin(), sorted.end(),
            [](const Operand* a, const Operand* b) { return std::less<>{}(a->data, b->data); });
  return sorted;
}

const Operand* output_among(std::span<const Operand* const> uses) {
  const auto found = std::find_if(uses.begin(), uses.end(),
                                  [](const Operand* operand) { return operand->role.written; });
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

OperandList::OperandList(const Device& device, const char* operation)
    : device_(device), operation_(operation), operands_(emptied_list()) {}

Argument OperandList::describe(const Operand& operand, const char* name, std::int64_t size,
                               Memory memory) const {
  return {operation_, name, operand.data, size, operand.element_bytes, memory};
}

// Names are spelt out only for an error.

void OperandList::check_closely(const Operand& operand, std::int64_t size, Memory memory) const {
  if (size == 0 && length_ == 0) return;
  const std::string name = operand.name.text();
  const Argument vector = describe(operand, name.c_str(), size, memory);
  vector.require_on(device_);
  vector.require_size(length_, join("the length of ", operands_.front().name.text()).c_str());
}

bool OperandList::overlaps(const Operand& operand, const void* data, std::size_t bytes) const {
  return overlap(operand.data, length_ * operand.element_bytes, data, bytes);
}

void OperandList::require_same_or_apart(const Operand& a, const Operand& b) const {
  if (!overlaps(a, b.data, length_ * b.element_bytes)) return;
  describe(a, a.name.text().c_str(), length_, {})
      .require_same_or_apart(describe(b, b.name.text().c_str(), length_, {}));
}

void OperandList::require_apart_from(const Argument& array, bool outputs_only) const {
  for (const Operand& operand : operands_) {
    if ((operand.role.written || !outputs_only) && overlaps(operand, array.data, array.bytes())) {
      array.require_apart_from(describe(operand, operand.name.text().c_str(), length_, {}));
    }
  }
}

void OperandList::require_first_term_only(std::span<const Operand* const> same) const {
  const Operand& output = *output_among(same);
  for (const Operand* operand : same) {
    if (operand == &output ||
        (operand->role.coefficient == 0 && operand->role.item == output.role.item)) {
      continue;
    }
    fail(ErrorCode::invalid_argument, operation_, ": ", output.name.text(), " is also ",
         operand->name.text(), ", but an output may only be its own first term");
  }
}

Overlaps OperandList::find_overlaps(Aliasing allowed) const {
  Overlaps found;
  if (length_ == 0) return found;
  // The vectors are equally long, so one that overlaps any other overlaps a neighbour.
  const std::span<const Operand* const> sorted = by_address(operands_);
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && sorted[end]->data == sorted[begin]->data) ++end;
    const std::span<const Operand* const> same = sorted.subspan(begin, end - begin);
    const Operand* output = output_among(same);
    if (output == nullptr) continue;
    if (begin > 0) require_same_or_apart(*output, *sorted[begin - 1]);
    if (end < sorted.size()) require_same_or_apart(*output, *sorted[end]);
    if (allowed == Aliasing::first_term_only) require_first_term_only(same);
    for (const Operand* operand : same) {
      found.in_place |= !operand->role.written;
      found.chained |= operand->role.shared || operand->role.item != output->role.item;
    }
  }
  return found;
}

bool OperandList::is_overwritten_first(const Operand& input) const {
  return std::any_of(operands_.begin(), operands_.end(), [&](const Operand& operand) {
    return operand.role.written && operand.data == input.data &&
           operand.role.item < input.role.item;
  });
}

}  // namespace windrow::vector
