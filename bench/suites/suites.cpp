#include "suites/suites.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "suites/time_matrix.hpp"
#include "suites/time_setup.hpp"
#include "suites/time_views.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {
namespace {

// The size at which a problem has about a tenth of the entries.
int tenth_of_cube(int side) { return static_cast<int>(std::lround(side / std::cbrt(10.0))); }
int tenth_of_scale(int scale) { return scale - 3; }
int tenth_of_rows(int rows) { return rows / 10; }

struct GeneratedCase {
  const char* name;
  const char* problem;
  int size;
  int quick_size;
  int (*tenth)(int size);  ///< Null for a small case.
  bool with_narrow_values = false;

  int size_in(const Run& run) const { return run.quick ? quick_size : size; }
  io::HostCsr<double> generate(int at_size) const {
    return io::generate(fmt::format("{}:{}", problem, at_size));
  }
};

constexpr std::array generated_cases{
    GeneratedCase{"stencil7", "stencil7", 200, 40, tenth_of_cube},
    GeneratedCase{"stencil7-sym", "stencil7-sym", 200, 40, tenth_of_cube},
    GeneratedCase{"stencil27", "stencil27", 128, 26, tenth_of_cube, true},
    GeneratedCase{"stencil27-sym", "stencil27-sym", 128, 26, tenth_of_cube},
    GeneratedCase{"stencil27-const", "stencil27-const", 128, 26, tenth_of_cube},
    GeneratedCase{"mesh", "mesh", 120, 30, tenth_of_cube, true},
    GeneratedCase{"mesh-3dof", "mesh-3dof", 70, 16, tenth_of_cube},
    GeneratedCase{"elastic-3dof", "elastic-3dof", 64, 12, tenth_of_cube, true},
    GeneratedCase{"rmat", "rmat", 21, 15, tenth_of_scale},
    GeneratedCase{"circuit", "circuit", 5'000'000, 80'000, tenth_of_rows},
    GeneratedCase{"routers", "routers", 7'500'000, 100'000, tenth_of_rows},
    GeneratedCase{"small", "stencil5", 256, 256, nullptr},
};

template <class Given>
void time_file(const Run& run, const std::string& name, const io::HostCsr<Given>& matrix) {
  with_types<Given>(run, [&]<class T>(T /*tag*/, const char* type) {
    const Problem<T> tile = make_problem<T>(matrix);
    if (run.wants(name)) time_matrix(run, blank_result(run, "real", name, type, tile), tile);
    if (!run.wants(name + "-tiled") || tile.entries() == 0) return;
    const Problem<T> tiled = tile_diagonally(tile, run.quick ? 500'000 : 30'000'000);
    time_matrix(run, blank_result(run, "real", name + "-tiled", type, tiled), tiled);
  });
}

/// Calls `time(recipe, blank, problem)` for each case and type. A case is generated once.
template <class Time>
void time_generated(const Run& run, const char* suite, const Time& time) {
  for (const GeneratedCase& recipe : generated_cases) {
    if (!run.wants(recipe.name)) continue;
    const io::HostCsr<double> matrix = recipe.generate(recipe.size_in(run));
    with_types<double>(run, [&]<class T>(T /*tag*/, const char* type) {
      const auto problem = make_problem<T>(matrix);
      time(recipe, blank_result(run, suite, recipe.name, type, problem), problem);
    });
  }
}

}  // namespace

void run_sparse_suite(const Run& run) {
  time_generated(
      run, "sparse",
      // NOLINTNEXTLINE(performance-unnecessary-value-param): it is changed for doubles.
      [&]<class T>(const GeneratedCase& recipe, Result blank, const Problem<T>& problem) {
        if constexpr (std::is_same_v<T, double>) {
          if (recipe.with_narrow_values) time_narrow_values(run, problem, blank);
        }
        time_matrix(run, blank, problem);
      });
}

void run_setup_suite(const Run& run) {
  time_generated(
      run, "setup",
      [&]<class T>(const GeneratedCase& recipe, const Result& blank, const Problem<T>& problem) {
        if (recipe.tenth == nullptr) return;
        const int tenth = recipe.tenth(recipe.size_in(run));
        time_setup(run, blank, problem, make_problem<T>(recipe.generate(tenth)));
      });
}

void run_views_suite(const Run& run) {
  time_generated(run, "views",
                 [&](const GeneratedCase& /*recipe*/, const Result& blank, const auto& problem) {
                   time_views(run, blank, problem);
                 });
}

std::map<std::string, std::filesystem::path> real_matrices(const char* suite) {
  const char* data = std::getenv("WINDROW_DATA");
  if (data == nullptr) {
    fmt::print(
        "{}: real matrices are skipped, since WINDROW_DATA does not name a folder that holds "
        "matrices/\n",
        suite);
    return {};
  }
  std::map<std::string, std::filesystem::path> paths;
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::path(data) / "matrices")) {
    const std::string file = entry.path().filename().string();
    const std::string name = file.substr(0, std::min(file.find(".mtx"), file.find(".tar")));
    if (name != file) paths[name] = entry.path();
  }
  return paths;
}

void run_real_suite(const Run& run) {
  for (const auto& file : real_matrices("real")) {
    const std::string& name = file.first;
    if (!run.wants(name) && !run.wants(name + "-tiled")) continue;
    std::visit([&](const auto& coo) { time_file(run, name, sorted(coo)); },
               io::read_matrix(file.second));
  }
}

}  // namespace windrow::bench
