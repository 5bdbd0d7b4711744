#pragma once

#include <petscmat.h>

#include <optional>
#include <string>

#include "windrow/device.hpp"

namespace windrow::petsc {

/// What the -mat_windrow_ options ask for.
struct Settings {
  DeviceKind kind = DeviceKind::cpu;
  std::optional<int> gpu_index;  ///< Without one, ranks are spread over their node's GPUs.
  int threads = 1;
  std::string tuning;
  bool values_change_often = false;
  std::optional<std::int64_t> transposes_after;
};

Settings read_settings();

/// Whether -mat_seqaij_type names `type`.
bool is_default_seqaij_type(const std::string& type);

/// Whether A has a -mat_seqaij_type under its own prefix and in its own database.
bool has_seqaij_type_option(Mat A);

}  // namespace windrow::petsc
