#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "suites/amg_system.hpp"
#include "windrow/io.hpp"

namespace windrow::bench {

/// A generated problem such as "tet-elastic:20". "anisotropic:N" is "poisson3d:N" with links along
/// z that are 10⁴ times as strong, and "jumps:N" has a coefficient of 1 or 10⁶ at each node, at
/// random. "bracket-poisson" and "bracket-elastic" give nothing without $WINDROW_DATA/meshes. They
/// are banded, unless "/mesher" follows.
std::optional<AmgSystem> make_amg_system(const std::string& name);

inline io::HostCsr<double> csr_of(const AmgSystem& A) {
  return {A.rows(), A.rows(), {A.offsets.begin(), A.offsets.end()}, A.columns, A.values};
}

/// A file that is removed with it.
struct ScratchFile {
  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  std::filesystem::path path;
};

/// What a program prints, or nothing if it fails.
std::optional<std::string> output_of(const std::vector<std::string>& command);

}  // namespace windrow::bench
