#include "suites/amg_problems.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>

#include "windrow/io.hpp"

namespace windrow::bench {
namespace {

AmgSystem generated(const std::string& name) {
  io::HostCsr<double> A = io::generate(name);
  const bool is_elastic = name.starts_with("tet-elastic");
  return {is_elastic ? 3 : 1,
          {A.offsets.begin(), A.offsets.end()},
          std::move(A.columns),
          std::move(A.values),
          is_elastic ? io::generate_modes(name) : std::vector<double>(),
          {}};
}

/// Gives each link of the 7-point Laplacian a weight. Its links to the boundary weigh 1.
template <class Weight>
AmgSystem weighted(const std::string& size, const Weight& weight_of) {
  AmgSystem system = generated("poisson3d" + size);
  for (std::int32_t row = 0; row < system.rows(); ++row) {
    const std::int32_t end = system.offsets[row + 1];
    std::int32_t diagonal = 0;
    double sum = 7 - (end - system.offsets[row]);
    for (std::int32_t entry = system.offsets[row]; entry < end; ++entry) {
      if (system.columns[entry] == row) {
        diagonal = entry;
      } else {
        sum -= system.values[entry] = -weight_of(row, system.columns[entry]);
      }
    }
    system.values[diagonal] = sum;
  }
  return system;
}

std::optional<AmgSystem> without_b(const std::string& name) {
  const std::string size = name.substr(std::min(name.find(':'), name.size()));
  if (name.starts_with("anisotropic")) {
    const int side = std::stoi(size.substr(1));
    return weighted(size, [=](int a, int b) { return std::abs(a - b) > side ? 1 : 1e-4; });
  }
  if (name.starts_with("jumps")) {
    const int side = std::stoi(size.substr(1));
    std::vector<double> resistances(std::size_t{1} * side * side * side);
    std::mt19937 random(1);
    for (double& resistance : resistances) resistance = random() % 2 == 0 ? 1 : 1e6;
    return weighted(size, [&](int a, int b) { return 2 / (resistances[a] + resistances[b]); });
  }
  if (!name.starts_with("bracket")) return generated(name);

  const char* const data = std::getenv("WINDROW_DATA");
  if (data == nullptr || !std::filesystem::exists(std::filesystem::path(data) / "meshes"))
    return {};
  const ScratchFile file;
  if (!output_of({"python3", std::filesystem::path(WINDROW_BENCH_SOURCES) / "suites/bracket.py",
                  std::filesystem::path(data) / "meshes", name, file.path}))
    throw std::runtime_error("cannot assemble " + name + ", which needs python3 with SciPy");
  return AmgSystem::load(file.path);
}

}  // namespace

std::optional<AmgSystem> make_amg_system(const std::string& name) {
  std::optional<AmgSystem> system = without_b(name);
  if (!system) return {};
  std::mt19937_64 random(0);
  std::normal_distribution normal;
  system->b.resize(system->rows());
  for (double& element : system->b) element = normal(random);
  return system;
}

ScratchFile::ScratchFile() {
  std::string name = std::filesystem::temp_directory_path() / "windrow-bench-XXXXXX";
  if (close(mkstemp(name.data())) != 0) throw std::runtime_error("cannot create " + name);
  path = name;
}

ScratchFile::~ScratchFile() { unlink(path.c_str()); }

std::optional<std::string> output_of(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += " '";
    for (const char letter : word) line += letter == '\'' ? R"('\'')" : std::string(1, letter);
    line += "'";
  }
  std::FILE* const pipe = popen(line.c_str(), "r");
  if (pipe == nullptr) return {};
  std::string text;
  for (int next = 0; (next = std::fgetc(pipe)) != EOF;) text += static_cast<char>(next);
  return pclose(pipe) == 0 ? std::optional(text) : std::nullopt;
}

}  // namespace windrow::bench
