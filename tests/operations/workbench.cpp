#include "operations/workbench.hpp"

namespace windrow::test {

bool Workbench::is_next_faulty(Leeway leeway) {
  if (operands_++ != setting_.faulty) return false;
  const bool is_excused =
      (setting_.fault == Fault::too_short && leeway.any_size) ||
      (setting_.fault == Fault::nan && leeway.is_unread) ||
      (setting_.fault == Fault::wrong_memory && leeway.may_be_on_host && on_gpu());
  has_fault_ = !is_excused;
  // A GPU's memory cannot stand in for the host's.
  return has_fault_ || setting_.fault != Fault::wrong_memory;
}

template <class T>
VectorView<T> Workbench::with_fault(VectorView<T> view) const {
  const Memory elsewhere = view.memory() == Memory::host ? Memory::device : Memory::host;
  return {setting_.fault == Fault::null ? nullptr : view.data(),
          view.size() - (setting_.fault == Fault::too_short ? 1 : 0),
          setting_.fault == Fault::wrong_memory ? elsewhere : view.memory()};
}

Out<double> Workbench::numbers(const Numbers& values, Leeway leeway) {
  const bool is_faulty = is_next_faulty(leeway);
  Numbers given = values;
  if (is_faulty && setting_.fault == Fault::nan) given.front() = nan<double>;
  const Out<double> view = numbers_.emplace_back(device, given, setting_.shifted);
  return is_faulty ? with_fault(view) : view;
}

Out<double> Workbench::output(int size, Leeway leeway) {
  leeway.is_unread = true;
  return input(size, leeway);
}

std::vector<Out<double>> Workbench::inputs(int count) {
  std::vector<Out<double>> list(count);
  for (Out<double>& vector : list) vector = input();
  return list;
}

std::vector<Out<double>> Workbench::outputs(int count) {
  std::vector<Out<double>> list(count);
  for (Out<double>& vector : list) vector = output();
  return list;
}

IndexView Workbench::indices(const std::vector<int>& values, Leeway leeway) {
  leeway.is_unread = true;
  const bool is_faulty = is_next_faulty(leeway);
  const VectorView<int> view = keep(Placed<int>(device, values, setting_.shifted));
  return is_faulty ? with_fault(view) : view;
}

Workbench::Numbers Workbench::contents() const {
  Numbers all;
  for (const Placed<double>& operand : numbers_) {
    const Numbers host = operand.to_host();
    all.insert(all.end(), host.begin(), host.end());
  }
  return all;
}

void Workbench::set_contents(const Numbers& contents) {
  const Array<double> placed(device, contents);
  std::int64_t first = 0;
  for (Placed<double>& operand : numbers_) {
    copy(device, placed.subview(first, operand.size()), operand);
    first += operand.size();
  }
  device.synchronize();
}

}  // namespace windrow::test
