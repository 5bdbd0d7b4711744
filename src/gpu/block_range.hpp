#pragma once

namespace windrow::gpu {

/// The blocks of one launch. A kernel with more threads than a launch may have takes several
/// launches, and still sees its blocks numbered from 0 to `total`.
struct BlockRange {
  int first;
  int count;
  int total;
};

}  // namespace windrow::gpu
