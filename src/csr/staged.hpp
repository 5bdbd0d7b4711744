#pragma once

#include "csr/given_pattern.hpp"
#include "device/device_state.hpp"
#include "device/indices.hpp"

namespace windrow::sparse {

/// A pattern that the device can read: the caller's arrays, or else copies that last as long as
/// this.
class StagedPattern {
 public:
  StagedPattern(const Device& device, const GivenPattern& given) : pattern_(given) {
    stage(device, pattern_.of_rows, rows_copy_);
    stage(device, pattern_.columns, columns_copy_);
  }

  const GivenPattern& operator*() const { return pattern_; }

 private:
  static void stage(const Device& device, IndexView& view, IndexArray& copy) {
    if (state_of(device).can_read(view.memory())) return;
    copy = IndexArray(device, view);
    view = copy.view();
  }

  GivenPattern pattern_;
  IndexArray rows_copy_;
  IndexArray columns_copy_;
};

}  // namespace windrow::sparse
