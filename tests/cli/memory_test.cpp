// What a command says that it needs, against the memory that it takes.

#include <sys/resource.h>

#include <sstream>

#include "shell.hpp"

namespace windrow::test {
namespace {

using CommandMemory = InScratchFolder;

/// In bytes.
double peak_of(const std::string& arguments) {
  const std::string script =
      "exec '" WINDROW_BIN_DIR "/windrow' " + arguments + " --threads 1 >/dev/null 2>&1";
  const pid_t child = fork();
  if (child == 0) _exit(execl("/bin/sh", "sh", "-c", script.c_str(), nullptr));
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) <= 1) << arguments;
  return 1024 * static_cast<double>(usage.ru_maxrss);
}

/// In bytes, from the refusal of a matrix that is too large.
double stated_need(const std::string& arguments) {
  const Outcome outcome = run("ulimit -d 200000; windrow " + arguments + " --threads 1");
  EXPECT_EQ(outcome.status, 2) << outcome.err;
  return 1e9 * std::stod(outcome.err.substr(outcome.err.find(" needs ") + 7));
}

/// `large` is 1,000 times `small`. Too high an estimate would refuse what fits.
void expect_need_near_peak(const std::string& command, const std::string& small,
                           const std::string& large) {
  static const double program = peak_of("solve poisson2d:2");
  constexpr double page_rounding = 4e6;
  const double peak = peak_of(command + " " + small) - program;
  const double need = stated_need(command + " " + large) / 1000;
  EXPECT_LE(peak, need + page_rounding) << command << " " << small;
  EXPECT_LE(need, 2 * peak + page_rounding) << command << " " << small;
}

const std::vector<std::string> commands = {
    "info",
    "multiply",
    "multiply --transpose",
    "multiply --block 1x1",
    "solve --json --max-iterations 2 --preconditioner jacobi --method cg",
    "solve --json --max-iterations 2 --preconditioner none --method bicgstab",
    "solve --json --max-iterations 6 --preconditioner none --method gmres --restart 5",
    "solve --json --max-iterations 2 --preconditioner ilu",
    "solve --json --max-iterations 2 --preconditioner ilu --drop-tolerance 0.5"};

void expect_needs_near_peaks(std::int64_t rows, std::int64_t entries) {
  for (const std::string field : {"real", "complex"}) {
    const auto header = [&](std::int64_t scale) {
      std::ostringstream text;
      text << "%%MatrixMarket matrix coordinate " << field << " general\n"
           << scale * rows << ' ' << scale * rows << ' ' << scale * entries << '\n';
      return text.str();
    };
    std::ofstream file(field);
    file << header(1);
    for (std::int64_t k = 0; k < entries; ++k) {
      file << k * 7919 % rows + 1 << ' ' << (k * 104'729 + k / rows) % rows + 1 << ' ' << k << ".1"
           << (field == "real" ? "\n" : " 0.1\n");
    }
    file.close();
    save("large", header(1000));
    for (const std::string& command : commands) expect_need_near_peak(command, field, "large");
  }
}

TEST_F(CommandMemory, ForRows) { expect_needs_near_peaks(1'000'000, 1); }

TEST_F(CommandMemory, ForEntries) { expect_needs_near_peaks(20'000, 700'000); }

TEST_F(CommandMemory, ForBlockJacobi) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  expect_need_near_peak("solve --json --method cg --preconditioner block-jacobi --block 8x8",
                        save("small", banner + "500000 500000 0\n"),
                        save("large", banner + "500000000 500000000 0\n"));
}

TEST_F(CommandMemory, ForGeneratedProblems) {
  const std::string solve = "solve --json --max-iterations 2 --preconditioner ";
  for (const std::string family : {"poisson3d", "stencil7"}) {
    for (const std::string& command : {std::string("multiply"), solve + "jacobi"}) {
      expect_need_near_peak(command, family + ":60", family + ":600");
    }
  }
  expect_need_near_peak(solve + "amg", "poisson3d:60", "poisson3d:600");
}

TEST_F(CommandMemory, AnAutomaticSolveTakesWhatFits) {
  const std::string mesh = "windrow solve poisson2d:800 --threads 1 --max-iterations 1 -o x";
  EXPECT_TRUE(contains(run(mesh).out, "Preconditioner  amg"));
  EXPECT_TRUE(contains(run("ulimit -d 170000; " + mesh).out, "Preconditioner  jacobi"));

  // BiCGStab breaks down at once, since b . A b is zero.
  save("A", "%%MatrixMarket matrix coordinate real skew-symmetric\n100000 100000 1\n2 1 1\n");
  const std::string solve =
      "ulimit -d 400000; windrow solve A --threads 1 -o x --preconditioner none --restart 1000";
  EXPECT_TRUE(contains(run(solve).out, "Method          gmres"));
  EXPECT_TRUE(contains(run(solve + " --method gmres").err, "needs 0.8 GB"));
}

}  // namespace
}  // namespace windrow::test
