#include "settings.hpp"

#include <petsc/private/matimpl.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "failure.hpp"
#include "petsc_gpu.hpp"
#include "windrow/error.hpp"

namespace windrow::petsc {
namespace {

using OptionText = std::array<char, 1024>;

struct GivenOptions {
  OptionText device{};
  OptionText tuning{};
  PetscInt threads = 1;
  PetscBool values_change_often = PETSC_FALSE;
  PetscInt transposes_after = -1;
};

/// PETSc's macros for -help return its error codes, so they get a function to themselves.
PetscErrorCode read_options(GivenOptions& given) {
  PetscOptionsBegin(PETSC_COMM_SELF, nullptr, "Windrow options", "Mat");
  PetscCall(PetscOptionsString("-mat_windrow_device", "cpu, cuda or hip, with :N for one GPU",
                               nullptr, "", given.device.data(), given.device.size(), nullptr));
  PetscCall(PetscOptionsInt("-mat_windrow_threads", "CPU threads a rank; 0 for all it may use",
                            nullptr, given.threads, &given.threads, nullptr));
  PetscCall(PetscOptionsString("-mat_windrow_tuning", "Forces layouts and kernels", nullptr, "",
                               given.tuning.data(), given.tuning.size(), nullptr));
  PetscCall(PetscOptionsBool("-mat_windrow_values_change_often", "Makes new values cheaper",
                             nullptr, given.values_change_often, &given.values_change_often,
                             nullptr));
  PetscCall(PetscOptionsInt("-mat_windrow_transpose_after", "Transposed products left to AIJ",
                            nullptr, given.transposes_after, &given.transposes_after, nullptr));
  PetscOptionsEnd();
  return PetscErrorCode{};
}

/// Not Device::named, which would start a GPU that PETSc may not have given to this rank.
void parse_device(const std::string& source, const std::string& name, Settings& settings) {
  const std::size_t colon = name.find(':');
  std::string kind = name.substr(0, colon);
  std::transform(kind.begin(), kind.end(), kind.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  bool is_valid = kind == "cuda" || kind == "hip" || (kind == "cpu" && kind.size() == name.size());
  if (colon != std::string::npos) {
    int index = 0;
    const char* last = name.data() + name.size();
    const auto [end, error] = std::from_chars(name.data() + colon + 1, last, index);
    is_valid = is_valid && error == std::errc{} && end == last && index >= 0;
    settings.gpu_index = index;
  }
  if (!is_valid) {
    throw Error(ErrorCode::invalid_argument,
                source + " is '" + name + "', not cpu, cuda or hip, with :N for a GPU's index");
  }
  settings.kind = kind == "cpu"    ? DeviceKind::cpu
                  : kind == "cuda" ? DeviceKind::cuda
                                   : DeviceKind::hip;
}

/// A GPU pays only if the vectors can stay on it.
DeviceKind default_kind() {
  const std::optional<DeviceKind> gpu = PetscGpu::kind();
  return gpu && Device::count(*gpu) > 0 ? *gpu : DeviceKind::cpu;
}

}  // namespace

Settings read_settings() {
  GivenOptions given;
  check(read_options(given));
  if (given.threads < 0 || !std::in_range<int>(given.threads)) {
    throw Error(ErrorCode::invalid_argument, "-mat_windrow_threads is " +
                                                 std::to_string(given.threads) +
                                                 ", which is no number of threads");
  }

  Settings settings;
  settings.threads = static_cast<int>(given.threads);
  settings.tuning = given.tuning.data();
  settings.values_change_often = given.values_change_often == PETSC_TRUE;
  if (given.transposes_after >= 0) settings.transposes_after = given.transposes_after;
  const char* from_environment = std::getenv("WINDROW_DEVICE");
  if (given.device[0] != '\0') {
    parse_device("-mat_windrow_device", given.device.data(), settings);
  } else if (from_environment != nullptr && *from_environment != '\0') {
    parse_device("WINDROW_DEVICE", from_environment, settings);
  } else {
    settings.kind = default_kind();
  }
  return settings;
}

bool is_default_seqaij_type(const std::string& type) {
  OptionText given{};
  check(PetscOptionsGetString(nullptr, nullptr, "-mat_seqaij_type", given.data(), given.size(),
                              nullptr));
  return type == given.data();
}

bool has_seqaij_type_option(Mat A) {
  PetscBool is_set = PETSC_FALSE;
  check(PetscOptionsHasName(A->hdr.options, A->hdr.prefix, "-mat_seqaij_type", &is_set));
  return is_set == PETSC_TRUE;
}

}  // namespace windrow::petsc
