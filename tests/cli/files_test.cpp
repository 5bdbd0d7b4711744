// No command loses a file, or leaves part of one.

#include <csignal>
#include <nlohmann/json.hpp>

#include "shell.hpp"

namespace windrow::test {
namespace {

namespace fs = std::filesystem;

/// Every file is an .svg, so that any option can name it.
class CommandFiles : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    save("A.svg", diagonal_matrix(2));
    save("b.svg", "3\n4\n");
    fs::create_directory("out");
  }
};

TEST_F(CommandFiles, AnOutputIsNeverAnInputByAnyName) {
  const std::vector<std::pair<std::string, std::string>> uses = {
      {"A.svg", "multiply A.svg -o "},
      {"A.svg", "multiply - <A.svg -o "},
      {"A.svg", "multiply /dev/stdin <A.svg >>"},
      {"A.svg", "solve A.svg -o "},
      {"A.svg", "solve A.svg --json >>"},
      {"A.svg", "solve A.svg --plot "},
      {"A.svg", "info A.svg --plot "},
      {"A.svg", "info A.svg >>"},
      {"A.svg", "bench A.svg >>"},
      {"b.svg", "multiply A.svg b.svg -o "},
      {"b.svg", "solve A.svg b.svg -o "},
      {"b.svg", "solve A.svg b.svg --guess b.svg -o "},
      {"b.svg", "solve A.svg --guess b.svg --plot "},
      {"b.svg", "solve A.svg --guess b.svg -o /dev/fd/3 3>>"}};
  for (const auto& [input, command] : uses) {
    const std::string before = contents(input);
    fs::create_symlink(input, "soft.svg");
    fs::create_hard_link(input, "hard.svg");
    for (const std::string& name : Names{input, "out/../" + input, "soft.svg", "hard.svg"}) {
      expect_failures({{command + name, 2, "are the same file"}});
      EXPECT_EQ(contents(name), before) << command << name;
    }
    fs::remove("soft.svg");
    fs::remove("hard.svg");
  }
}

TEST_F(CommandFiles, TwoOutputsAreNeverOneFile) {
  fs::create_symlink("out/new.svg", "dangling.svg");
  fs::create_symlink("out", "folder");
  fs::create_hard_link("b.svg", "hard.svg");
  const std::string cause = "are the same file; give the plot a file of its own";
  expect_failures({{"solve A.svg -o new.svg --plot ./new.svg", 2, cause},
                   {"solve A.svg -o out/new.svg --plot dangling.svg", 2, cause},
                   {"solve A.svg -o out/new.svg --plot folder/new.svg", 2, cause},
                   {"solve A.svg -o b.svg --plot hard.svg", 2, cause},
                   {"solve A.svg --plot b.svg >>b.svg", 2, cause},
                   {"info A.svg --plot b.svg >>b.svg", 2, cause}});
  EXPECT_EQ(contents("b.svg"), "3\n4\n");
  EXPECT_TRUE(fs::is_empty("out"));
  output_of("windrow solve A.svg -o new.svg --plot out/new.svg");
  EXPECT_EQ(contents("new.svg"), column("real", {"1", "0.5"}));
}

TEST_F(CommandFiles, ASolveContinuesInTheFileOfItsGuess) {
  save("x", "1\n1\n");
  output_of("windrow solve A.svg b.svg --guess x -o x");
  EXPECT_EQ(contents("x"), column("real", {"3", "2"}));
}

TEST_F(CommandFiles, AVectorGoesFromOneCommandToTheNextAsNpy) {
  output_of("windrow multiply A.svg b.svg -o y.npy; windrow solve A.svg y.npy -o x.npy.gz");
  EXPECT_TRUE(contents("y.npy").starts_with("\x93NUMPY"));
  EXPECT_EQ(output_of("cat x.npy.gz | windrow multiply A.svg -"), column("real", {"3", "8"}));
}

TEST_F(CommandFiles, ANullSpaceMayBeNpy) {
  save("singular", "%%MatrixMarket matrix array real general\n2 2\n1\n-1\n-1\n1\n");
  save("b", "1\n-1\n");
  save("halves", "1\n0.5\n");
  output_of("windrow multiply A.svg halves -o ones.npy");
  output_of("windrow solve singular b --null-space ones.npy --preconditioner none -o x");
  EXPECT_EQ(contents("x"), column("real", {"0.5", "-0.5"}));
}

TEST_F(CommandFiles, AnNpzOutputIsRefusedBeforeAnyInputIsRead) {
  EXPECT_TRUE(contains(run("windrow solve b.svg -o x.npz").err, "use .npy for a vector"));
  EXPECT_FALSE(fs::exists("x.npz"));
}

TEST_F(CommandFiles, ASolveThatGainedNothingKeepsAnEarlierX) {
  save("nan", "nan\n1\n");
  save("hollow", "%%MatrixMarket matrix array real general\n2 2\n0\n-1\n1\n0\n");
  const auto writes_x = [](const std::string& arguments) {
    const Outcome outcome = run("windrow solve " + arguments + " -o x --json");
    EXPECT_EQ(outcome.status, 1);
    return nlohmann::json::parse(outcome.out).at("x_written").get<bool>();
  };
  for (const char* arguments :
       {"A.svg --max-iterations 0", "A.svg --max-iterations 0 --guess b.svg", "A.svg nan",
        "A.svg --guess nan", "hollow --preconditioner jacobi",
        "hollow --method bicgstab --preconditioner none"}) {
    SCOPED_TRACE(arguments);
    save("x", "earlier");
    EXPECT_FALSE(writes_x(arguments));
    EXPECT_EQ(contents("x"), "earlier");
  }
  EXPECT_TRUE(contains(run("windrow solve A.svg nan -o x").out, "the old file stays"));
  EXPECT_TRUE(writes_x("poisson2d:10 --preconditioner jacobi --max-iterations 10"));
  EXPECT_NE(contents("x"), "earlier");
  fs::remove("x");
  EXPECT_TRUE(writes_x("A.svg --max-iterations 0"));
  EXPECT_EQ(contents("x"), column("real", {"0", "0"}));
}

#ifdef WINDROW_INTERRUPT_WRITE
/// The exit status, as a shell gives it. The command's last argument is out/old.svg.
int interrupted(const std::string& settings, int signal, const std::string& command) {
  save("out/old.svg", "old");
  // A test runner may ignore some signals, and its children would too.
  const auto disposition = std::signal(signal, SIG_DFL);
  const Outcome outcome =
      run("ulimit -c 0; " + settings + " SIGNAL=" + std::to_string(signal) +
          " LD_PRELOAD='" WINDROW_INTERRUPT_WRITE "' windrow " + command + " out/old.svg; exit $?");
  std::signal(signal, disposition);
  return outcome.status;
}

TEST_F(CommandFiles, ASignalLeavesTheOldFileAndNoOther) {
  for (const char* command :
       {"multiply A.svg -o", "solve A.svg -o", "solve A.svg --json --plot", "info A.svg --plot"}) {
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGVTALRM, SIGXCPU,
                             SIGUSR1, SIGUSR2}) {
      SCOPED_TRACE(testing::Message() << command << ", signal " << signal);
      EXPECT_EQ(interrupted("NAMED=1", signal, command), 128 + signal);
      EXPECT_EQ(output_of("ls -A out; cat out/old.svg"), "old.svg\nold");
    }
  }
}

TEST_F(CommandFiles, AnIgnoredSignalStaysIgnored) {
  EXPECT_EQ(interrupted("trap '' HUP; NAMED=1", SIGHUP, "multiply A.svg -o"), 0);
  EXPECT_EQ(output_of("ls -A out; cat out/old.svg"), "old.svg\n" + column("real", {"1", "2"}));
}

TEST_F(CommandFiles, EvenAKillLeavesNothingWhereFilesCanBeNameless) {
  const int trial = open("out", O_TMPFILE | O_WRONLY, 0600);
  if (trial < 0) GTEST_SKIP() << "this file system has no nameless files";
  close(trial);
  EXPECT_EQ(interrupted("", SIGKILL, "multiply A.svg -o"), 128 + SIGKILL);
  EXPECT_EQ(output_of("ls -A out; cat out/old.svg"), "old.svg\nold");
  // So the tests above do have a name to remove.
  interrupted("NAMED=1", SIGKILL, "multiply A.svg -o");
  EXPECT_TRUE(contains(output_of("ls -A out"), ".windrow-"));
}
#endif

}  // namespace
}  // namespace windrow::test
