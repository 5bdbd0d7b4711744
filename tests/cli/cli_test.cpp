#include <chrono>
#include <nlohmann/json.hpp>
#include <thread>
#include <tuple>
#include <vector>

#include "../../cli/timing.hpp"
#include "shell.hpp"

namespace windrow::test {
namespace {

class Command : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    // R = [1 0 2; 0 3 0] and C = [1+2i 3i].
    save("R", "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 1\n2 2 3\n1 3 2\n");
    save("C", "%%MatrixMarket matrix array complex general\n1 2\n1 2\n0 3\n");
    save("x2", "10\n1\n");
    save("x3", "100\n10\n1\n");
    save("z2", column("complex", {"1 1", "2 0"}));
  }
};

TEST_F(Command, MultipliesInEveryFormAndField) {
  const std::vector<std::pair<std::string, std::string>> products = {
      {"R", column("real", {"3", "3"})},
      {"R x3", column("real", {"102", "30"})},
      {"R --transpose", column("real", {"1", "3", "2"})},
      {"R x2 --conjugate-transpose", column("real", {"10", "3", "20"})},
      {"R z2 --transpose", column("complex", {"1 1", "6 0", "2 2"})},
      {"C x2", column("complex", {"10 23"})},
      {"C z2", column("complex", {"-1 9"})},
      {"C --transpose", column("complex", {"1 2", "0 3"})},
      {"C --conjugate-transpose", column("complex", {"1 -2", "0 -3"})},
      {"poisson2d:2 --device cpu --threads 2", column("real", {"2", "2", "2", "2"})},
      {"- x3 <R", column("real", {"102", "30"})},
      {"R - -o /dev/stdout <x3", column("real", {"102", "30"})}};
  for (const auto& [arguments, y] : products) {
    for (const char* block : {"", " --block 1x2", " --block 3x2"}) {
      EXPECT_EQ(output_of("windrow multiply " + arguments + block), y) << arguments << block;
    }
  }
}

TEST_F(Command, MultipliesThroughTheBlocksAskedFor) {
  // The zeros that fill a block are entries, so an Inf in x shows which rows share one.
  save("P", "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 1\n2 3 1\n3 2 1\n");
  save("x", "inf\n1\n1\n");
  const std::vector<std::pair<std::string, std::vector<std::string>>> products = {
      {"", {"inf", "1", "1"}},
      {"--block 2x1", {"inf", "nan", "1"}},
      {"--block 1x2", {"inf", "1", "nan"}},
      {"--block 2x1 --transpose", {"inf", "1", "nan"}},
      {"--block 1x2 --transpose", {"inf", "nan", "1"}},
      {"--block 3X3", {"inf", "nan", "nan"}},
      {"--block 3×3", {"inf", "nan", "nan"}},
      {"--block '3 x 3'", {"inf", "nan", "nan"}}};
  for (const auto& [options, y] : products) {
    // The sign of a NaN depends on the processor.
    EXPECT_EQ(output_of("windrow multiply P x " + options + " | tr -d -"), column("real", y))
        << options;
  }
}

TEST_F(Command, ReadsBackWhatItWrites) {
  EXPECT_EQ(output_of("windrow multiply R x3 -o y.mtx.xz"), "");
  EXPECT_EQ(output_of("cat y.mtx.xz | windrow multiply R - --transpose"),
            column("real", {"102", "90", "204"}));
}

TEST_F(Command, GivesTheSameBitsForAnyThreadCount) {
  for (const std::string problem : {"rmat:13", "circuit:20000", "mesh-3dof:10"}) {
    EXPECT_TRUE(output_of("OMP_NUM_THREADS=1 windrow multiply " + problem) ==
                output_of("OMP_NUM_THREADS=3 windrow multiply " + problem))
        << problem;
  }
}

TEST_F(Command, FailsWithAStatusAndACause) {
  const std::vector<Failure> failures = {
      {"", 2, "A command is required"},
      {"multiplay R", 2, "The commands are multiply, solve, info and bench"},
      {"multiply", 2, "A is required\nSee 'windrow multiply --help'."},
      {"multiply R --transpose --conjugate-transpose", 2, "excludes"},
      {"multiply R x2 -o y", 2,
       "x (x2) has length 2, but A (R) is 2 x 3, so the product needs length 3"},
      {"multiply R x3 --transpose", 2, "the transposed product needs length 2"},
      {"multiply none.mtx --block 3", 2, "--block is '3', but must be RxC"},
      {"multiply R --block 3x", 2, "must be RxC"},
      {"multiply R --block 2x2x2", 2, "must be RxC"},
      {"multiply R --block 1.5x2", 2, "must be RxC"},
      {"multiply R --block ''", 2, "must be RxC"},
      {"multiply R --block 0x3", 2, "from 1 to 4096 rows"},
      {"multiply R --block 3x-1", 2, "from 1 to 4096 columns"},
      {"multiply R --block 100000x100000 -o y", 2, "from 1 to 4096 rows"},
      {"multiply R --block 2x99999999999999999999", 2, "from 1 to 4096 columns"},
      {"multiply - -", 2, "cannot both come from standard input"},
      {"multiply none.mtx -o y", 2, "none.mtx: cannot open it"},
      {"info x2", 2, "x2:1: not a Matrix Market file"},
      {"bench poison3d:5", 2, "poisson3d:N"},
      {"info R --device abacus", 2, "abacus"},
      {"info R --threads 0", 2, "--threads"},
      {"info R --threads many", 2, "--threads"},
      {"info R --device cuda --threads 2", 2, "--threads is for the CPU"},
      {"info R --tuning colour=red", 2, "colour"},
      {"info R --tuning encodings=zip", 2, "an encoding is 'zip'"},
      {"info none.mtx --plot none/p.svg", 3, "none/p.svg: cannot write it"},
      {"info R --plot y", 2, "--plot is 'y', but must be a file's name that ends in .svg"},
      {"info R --plot ''", 2, "ends in .svg"},
      {"info R --plot", 2, "--plot"},
      {"info none.mtx --plot p.svg", 2, "none.mtx: cannot open it"},
      {"info R --device cuda:99", 3, "cuda"},
      {"multiply none.mtx -o none/y", 3, "none/y: cannot write it"},
      {"multiply R 1<C", 3, "standard output: cannot write it"},
      {"info R 1<C", 3, "standard output: cannot write it"}};
  expect_failures(failures);
  EXPECT_FALSE(std::filesystem::exists("y"));
  EXPECT_FALSE(std::filesystem::exists("p.svg"));
}

TEST_F(Command, ReadsEveryWholeNumberAsDecimal) {
  const auto iterations = [](const std::string& options) {
    const Outcome outcome =
        run("windrow solve poisson2d:16 --json --preconditioner jacobi " + options);
    return nlohmann::json::parse(outcome.out).at("iterations");
  };
  EXPECT_EQ(iterations("--max-iterations 010"), 10);
  EXPECT_EQ(iterations("--max-iterations +09"), 9);
  EXPECT_EQ(iterations("--method gmres --restart 010"), iterations("--method gmres --restart 10"));
  EXPECT_EQ(output_of("windrow info R --threads 010"), output_of("windrow info R --threads 10"));
  for (const std::string option : {"--max-iterations ", "--restart ", "--threads "}) {
    for (const char* text : {"0x10", "1e3", "1,000", "10k", "''"}) {
      expect_failures({{"solve R " + option + text, 2, "is not a whole number"}});
    }
    expect_failures({{"solve R " + option + "99999999999999999999", 2, "too large"}});
  }
}

TEST_F(Command, NamesTheHeaderThatPandasGivesANamelessColumn) {
  save("series", "0\n1.5\n2.5\n3.5\n4.5\n");
  expect_failures({{"multiply poisson2d:2 series", 2, "header=False"},
                   {"solve poisson2d:2 series", 2, "header=False"}});
}

TEST_F(Command, ShowsANameWithoutWhatXmlForbidsOrATerminalObeys) {
  std::vector<std::string> characters = {"\x7F", "\xC2\x9B", "\uFFFE", "\uFFFF"};
  for (char c = 1; c < ' '; ++c) characters.emplace_back(1, c);
  std::string name = "\u00E9\U0001F600";
  std::string shown = name;
  for (const std::string& character : characters) {
    name += character;
    shown += "\uFFFD";
  }
  // A surrogate, whose three bytes are each invalid.
  name += "\xED\xA0\x80";
  shown += "\uFFFD\uFFFD\uFFFD";
  save(name, diagonal_matrix(2));
  for (const std::string& command : {"info '" + name + "'", "solve -o x '" + name + "'"}) {
    EXPECT_TRUE(contains(output_of("windrow " + command + " --plot p.svg"), shown + "\n"));
    EXPECT_TRUE(contains(contents("p.svg"), ">" + shown + " on cpu<"));
  }
}

TEST_F(Command, RefusesBlocksThatDoNotFitInMemory) {
  const Outcome outcome =
      run("ulimit -v 4000000; windrow multiply poisson2d:500 --block 4096x4096 --threads 1");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.err, "--block 4096x4096 fills A with more zeros than fit"));
  EXPECT_TRUE(contains(outcome.err, "asked for"));
}

TEST_F(Command, LeavesTheOldFileAndNoOtherIfTheNewOneDoesNotFit) {
  for (const char* command : {"multiply poisson2d:99 -o", "solve poisson2d:30 -o",
                              "info poisson2d:30 --plot", "solve poisson2d:30 --json --plot"}) {
    std::filesystem::create_directory("out");
    save("out/old.svg", "old");
    const Outcome outcome = run(std::string("ulimit -f 1; windrow ") + command + " out/old.svg");
    EXPECT_EQ(outcome.status, 3) << command;
    EXPECT_TRUE(contains(outcome.err, "out/old.svg: cannot write it"));
    EXPECT_EQ(output_of("ls -A out; cat out/old.svg"), "old.svg\nold");
  }
}

TEST_F(Command, SolvesThoughTheSystemRefusesItThreads) {
#ifdef __clang__
  GTEST_SKIP() << "AddressSanitizer needs more address space than that";
#endif
  // A new thread's stack is as large as the limit on the first.
  const std::string solve = "windrow solve poisson2d:200 --threads 2 2>/dev/null";
  EXPECT_TRUE(output_of("ulimit -v 4000000; ulimit -s 8000000; " + solve) == output_of(solve));
}

TEST_F(Command, MultipliesEmptyShapesAndRepeatedOrZeroEntries) {
  save("x", "inf\n1\n");
  const std::vector<std::tuple<std::string, std::string, std::vector<std::string>>> products = {
      {"0 0 0\n", "", {}},
      {"1 0 0\n", "", {"0"}},
      {"0 1 0\n", "--transpose --block 2x2", {"0"}},
      {"2 2 0\n", "x", {"0", "0"}},
      {"3 2 4\n2 2 1\n1 1 0\n3 1 1\n2 2 3\n", "x", {"nan", "4", "inf"}}};
  for (const auto& [entries, arguments, y] : products) {
    save("A", "%%MatrixMarket matrix coordinate real general\n" + entries);
    EXPECT_EQ(output_of("windrow multiply A " + arguments + " | tr -d -"), column("real", y));
  }
}

TEST_F(Command, InfoDescribesTheMatrix) {
  const auto info = nlohmann::json::parse(output_of("windrow info R --json --threads 1"));
  EXPECT_EQ(info.at("rows"), 2);
  EXPECT_EQ(info.at("cols"), 3);
  EXPECT_EQ(info.at("entries"), 3);
  EXPECT_EQ(info.at("field"), "real");
  EXPECT_EQ(info.at("longest_row"), 2);
  EXPECT_EQ(info.at("device"), "cpu");
  EXPECT_TRUE(contains(info.at("device_description").get<std::string>(), "1 thread"));
  EXPECT_TRUE(contains(output_of("windrow info C"), "Field                 complex\n"));
}

TEST_F(Command, InfoSaysWhatASolveWouldChoose) {
  const auto info = [](const std::string& matrix) {
    return nlohmann::json::parse(output_of("windrow info --json " + matrix));
  };
  const auto elastic = info("tet-elastic:16");
  EXPECT_EQ(elastic.at("symmetry"), "symmetric");
  EXPECT_EQ(elastic.at("block_size"), 3);
  EXPECT_EQ(elastic.at("method"), "cg");
  EXPECT_EQ(elastic.at("preconditioner"), "amg");
  save("A", "%%MatrixMarket matrix array real general\n2 2\n0\n-1\n1\n0\n");
  EXPECT_EQ(info("A").at("zero_diagonals"), 2);
  EXPECT_EQ(info("A").at("method"), "bicgstab");
  EXPECT_FALSE(info("R").contains("method"));  // It is not square.
}

TEST_F(Command, InfoSaysWhatRenumberingWouldGain) {
  EXPECT_TRUE(contains(output_of("windrow info poisson2d:520"), "would gain nothing"));
  // Cubing permutes the numbers below this prime, so it lays a path all over x.
  constexpr std::int64_t n = 300'017;
  std::string path = "%%MatrixMarket matrix coordinate pattern symmetric\n300017 300017 300016\n";
  const auto place = [](std::int64_t i) { return std::to_string(1 + i * i % n * i % n); };
  for (std::int64_t i = 1; i < n; ++i) path += place(i - 1) + " " + place(i) + "\n";
  save("P", path);
  EXPECT_GT(nlohmann::json::parse(output_of("windrow info P --json")).at("renumbering_gain"), 1.5);
}

/// A diagonal of 100 different values, and one stray entry in the corner below it.
const char* save_odd_diagonal() {
  std::string text = diagonal_matrix(100) + "100 1 7\n";
  text.replace(text.find("100 100 100"), 11, "100 100 101");
  save("D", text);
  return "windrow info D --tuning encodings=diagonals";
}

TEST_F(Command, InfoGivesEachEncodingsShare) {
  const std::string command = save_odd_diagonal();
  EXPECT_EQ(nlohmann::json::parse(output_of(command + " --json")).at("encodings"),
            nlohmann::json::parse(R"([{"name": "diagonals", "rows": 99, "entries": 99},
                                      {"name": "32-bit columns", "rows": 1, "entries": 2}])"));
  EXPECT_TRUE(contains(output_of(command),
                       "Share of entries       98.0% diagonals\n"
                       "                       2.0% 32-bit columns\n"));
  EXPECT_TRUE(contains(output_of("windrow info poisson3d:20"), "100.0% diagonals, constant\n"));
}

TEST_F(Command, PlotsEachRowInTheColourOfItsEncoding) {
  const std::string command = save_odd_diagonal();
  EXPECT_EQ(output_of(command + " --plot p.svg"), output_of(command));
  const std::string svg = contents("p.svg");
  EXPECT_TRUE(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
  // A cell is three units wide.
  EXPECT_TRUE(contains(svg, R"(fill="#0072b2" d="M0 0h3v3h-3zM3 3h3v3h-3z)"));
  EXPECT_TRUE(contains(svg, R"(fill="#e69f00" d="M0 297h3v3h-3zM297 297h3v3h-3z")"));
  EXPECT_LT(svg.rfind("#0072b2"), svg.find(">98.0% diagonals<"));
  EXPECT_LT(svg.find(">98.0% diagonals<"), svg.rfind("#e69f00"));
  EXPECT_TRUE(contains(svg, ">2.0% 32-bit columns<"));
}

TEST_F(Command, PlotsAnyShapeAndNameInASmallFile) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  save("empty", banner + "0 0 0\n");
  save("wide", banner + "1 2147483647 1\n1 2147483647 1\n");
  save("<a&\xff>", contents("C"));
  const std::vector<std::pair<std::string, std::string>> plots = {
      {"empty", ">0 x 0, 0 entries<"},
      {"wide", R"(d="M597 0h3v3h-3z")"},
      {"'<a&\xff>'", ">&#60;a&#38;\uFFFD&#62; on cpu<"},
      {"circuit:200000", ">200000 x 200000, "}};
  for (const auto& [matrix, part] : plots) {
    output_of("windrow info " + matrix + " --plot p.SVG");
    EXPECT_TRUE(contains(contents("p.SVG"), part));
    EXPECT_LT(contents("p.SVG").size(), 1'000'000);
  }
}

TEST_F(Command, BenchReportsFiguresThatAgree) {
  const auto bench = nlohmann::json::parse(output_of("windrow bench R --transpose --json"));
  const auto figure = [&](const char* key) { return bench.at(key).get<double>(); };
  EXPECT_EQ(bench.at("product"), "y = A^T x");
  EXPECT_EQ(bench.at("bytes"), 3 * 12 + 2 * 4 + (2 + 3) * 8);
  EXPECT_EQ(bench.at("may_fit_in_cache"), true);
  EXPECT_NEAR(figure("gb_per_s") * figure("product_us") * 1e3, figure("bytes"), 1e-6);
  EXPECT_NEAR(figure("bandwidth_share") * figure("read_bandwidth_gb_per_s"), figure("gb_per_s"),
              1e-9);
  EXPECT_NEAR(figure("setup_products") * figure("product_us"), figure("setup_ms") * 1e3, 1e-6);
  const double gain_us = figure("view_us") - figure("product_us");
  ASSERT_EQ(bench.at("payback_products").is_null(), gain_us <= 0);
  if (gain_us > 0) {
    EXPECT_NEAR(figure("payback_products"), figure("setup_ms") * 1e3 / gain_us + 0.5, 0.501);
  }
  const std::string table = output_of("windrow bench C");
  EXPECT_TRUE(contains(table, "\nPaid for  "));
  EXPECT_TRUE(contains(table, "can pass 100%"));
}

TEST_F(Command, TakesANameForAProblemUnlessItIsOrLooksLikeAFile) {
  for (const std::string name : {"mesh", "mesh:1.5", "misspelt:4"})
    EXPECT_FALSE(contains(run("windrow info " + name).err, "No such file")) << name;
  for (const std::string name : {"mesh.mtx", "run:4.mtx", "data/mesh:4", "matrix"})
    EXPECT_TRUE(contains(run("windrow info " + name).err, "No such file")) << name;
  save("rmat:4", contents("R"));
  EXPECT_EQ(output_of("windrow multiply rmat:4 -o -"), column("real", {"3", "3"}));
}

TEST_F(Command, HelpHasExamplesAndProblems) {
  for (const std::string command : {"", "multiply", "solve", "info", "bench"}) {
    const std::string help = output_of("windrow " + command + " --help");
    EXPECT_TRUE(contains(help, "Examples:\n  windrow " + command));
    EXPECT_TRUE(contains(help, "rmat:SCALE"));
  }
  EXPECT_EQ(output_of("windrow --version"), "windrow " WINDROW_VERSION "\n");
}

TEST_F(Command, ShowsProgressOnlyOnATerminal) {
  const std::string slow_read = "(sleep 1; cat R) | windrow multiply -";
  EXPECT_EQ(run(slow_read).err, "");

  const Terminal terminal;
  if (!terminal.open()) GTEST_SKIP() << "this system has no pseudo-terminals";
  EXPECT_EQ(output_of(slow_read + " 2>" + terminal.path()), column("real", {"3", "3"}));
  EXPECT_EQ(terminal.shown(), "\r\x1b[KReading A: 100% of 3 entries\r\x1b[K");
}

TEST(MedianSeconds, IsTheTimeOfOneWarmCall) {
  using namespace std::chrono_literals;
  int calls = 0;
  const auto call = [&] { std::this_thread::sleep_for(++calls <= 2 ? 200ms : 1ms); };
  const double seconds = cli::median_seconds(Device::cpu(1), call, 0);
  EXPECT_GE(seconds, 1e-3);
  EXPECT_LT(seconds, 50e-3);
  EXPECT_GE(calls, 6);
}

}  // namespace
}  // namespace windrow::test
