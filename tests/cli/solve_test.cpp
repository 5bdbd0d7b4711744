#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "shell.hpp"

namespace windrow::test {
namespace {

using Json = nlohmann::json;
using Numbers = std::vector<double>;

/// A Matrix Market array, whose values go column by column.
void save_matrix(const char* name, const std::string& field, int n, const std::string& values) {
  std::string text = "%%MatrixMarket matrix array " + field + " general\n" + std::to_string(n) +
                     " " + std::to_string(n) + "\n" + values + "\n";
  std::replace(text.begin(), text.end(), ',', '\n');
  save(name, text);
}

/// Those of a written vector, with the real and imaginary parts in turn.
Numbers numbers_in(const std::string& text) {
  std::istringstream stream(text.substr(text.find('\n', text.find('\n') + 1)));
  return {std::istream_iterator<double>(stream), {}};
}

void expect_x(const Numbers& expected) {
  const Numbers found = numbers_in(contents("x"));
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-7) << i;
}

/// The report of a solve that ends with `status`, and leaves its result in the file x.
Json solve(const std::string& arguments, int status = 0) {
  std::filesystem::remove("x");
  const Outcome outcome = run("windrow solve " + arguments + " -o x --json");
  EXPECT_EQ(outcome.status, status) << arguments;
  EXPECT_EQ(outcome.err, "") << arguments;
  return Json::parse(outcome.out);
}

class SolveCommand : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    save_matrix("definite", "real", 2, "2,1,1,3");
    save_matrix("negative", "real", 2, "-2,1,1,-3");
    save_matrix("indefinite", "real", 2, "1,-3,-3,2");
    save_matrix("mixed", "real", 2, "2,1,1,-3");
    save_matrix("general", "real", 2, "2,0,1,4");
    save_matrix("hollow", "real", 2, "1,2,1,0");
    save_matrix("hermitian", "complex", 2, "2 0,0 -1,0 1,1 0");
    save_matrix("symmetric", "complex", 2, "2 0,0 1,0 1,1 0");
    save("b", "4\n7\n");
    save("z", column("complex", {"4 2", "7 1"}));
  }
};

TEST_F(SolveCommand, ChoosesAMethodThatSuitsTheMatrix) {
  const std::vector<std::tuple<std::string, std::string, Numbers>> solves = {
      {"definite", "cg", {0.4, 0.2}},
      {"definite b", "cg", {1, 2}},
      {"definite z", "cg", {1, 1, 2, 0}},
      {"negative", "cg", {-0.8, -0.6}},
      {"hermitian b", "cg", {4, -7, 14, 4}},
      {"mixed", "bicgstab", {4. / 7, -1. / 7}},
      {"general", "bicgstab", {0.375, 0.25}},
      {"symmetric", "bicgstab", {1. / 3, -1. / 3, 2. / 3, -1. / 3}},
      {"definite - --method bicgstab <b", "bicgstab", {1, 2}},
      {"definite b --method GMRES --block 2x1", "gmres", {1, 2}},
      {"definite b --guess z", "cg", {1, 0, 2, 0}}};
  for (const auto& [arguments, method, x] : solves) {
    SCOPED_TRACE(arguments);
    const Json report = solve(arguments + " --preconditioner jacobi");
    EXPECT_EQ(report.at("method"), method);
    EXPECT_EQ(report.at("tried_first"), Json::array());
    EXPECT_EQ(report.at("preconditioner"), "jacobi");
    EXPECT_EQ(report.at("reason"), "converged");
    expect_x(x);
    solve(arguments);
    expect_x(x);
  }
}

TEST_F(SolveCommand, ChoosesAPreconditionerAndSaysWhy) {
  const Json large = solve("tet-poisson:25");
  EXPECT_EQ(large.at("method"), "cg");
  EXPECT_EQ(large.at("preconditioner"), "amg");
  EXPECT_TRUE(contains(large.at("why").get<std::string>(), "near-null vectors"));
  EXPECT_EQ(large.at("attempts").size(), 1);

  const Json hollow = solve("hollow");
  EXPECT_EQ(hollow.at("preconditioner"), "ilu");
  EXPECT_EQ(hollow.at("mended_pivots"), 0);
  expect_x({0.5, 0.5});

  save_matrix("singular", "real", 2, "1,2,2,4");
  EXPECT_EQ(solve("singular", 1).at("reason"), "singular");
}

TEST_F(SolveCommand, FactorsFollowTheirDropTolerance) {
  const std::string ilu = "poisson2d:30 --preconditioner ilu";
  const Json level_zero = solve(ilu);
  const Json strong = solve(ilu + " --drop-tolerance 1e-3");
  EXPECT_EQ(level_zero.at("factor_entries"), level_zero.at("entries"));
  EXPECT_GT(strong.at("factor_entries"), level_zero.at("factor_entries"));
  EXPECT_LT(strong.at("iterations"), level_zero.at("iterations"));
  EXPECT_EQ(solve(ilu + " --drop-tolerance 0").at("iterations"), 1);
}

TEST_F(SolveCommand, BlockJacobiFindsTheBlocks) {
  const std::string elastic = "tet-elastic:5 --preconditioner ";
  const Json found = solve(elastic + "block-jacobi");
  EXPECT_EQ(found.at("residual"), solve(elastic + "block-jacobi --block 3x3").at("residual"));
  EXPECT_NE(found.at("residual"), solve(elastic + "jacobi").at("residual"));
}

TEST_F(SolveCommand, GoesOnWithAnotherMethodUnlessOneIsNamed) {
  const std::string indefinite = "indefinite --preconditioner jacobi";
  const Json report = solve(indefinite);
  EXPECT_EQ(report.at("tried_first"), Json::array({"cg"}));
  EXPECT_EQ(report.at("method"), "minres");
  expect_x({-5. / 7, -4. / 7});
  EXPECT_TRUE(contains(output_of("windrow solve -o x " + indefinite), "Tried first     cg with "));
  EXPECT_EQ(solve(indefinite + " --method cg", 1).at("reason"), "indefinite");

  // BiCGStab's first step divides by b . A b, which is zero here.
  save_matrix("skew", "real", 2, "0,-1,1,0");
  EXPECT_EQ(solve("skew --preconditioner none").at("tried_first"), Json::array({"bicgstab"}));
  expect_x({-1, 1});
  EXPECT_EQ(solve("skew --preconditioner none --method bicgstab", 1).at("reason"), "breakdown");
}

TEST_F(SolveCommand, SaysWhereTheDiagonalIsZero) {
  EXPECT_TRUE(contains(run("windrow solve hollow --preconditioner jacobi -o x").out,
                       "jacobi, but row 2 has a zero on the diagonal"));
  const Json report = solve("hollow --preconditioner jacobi", 1);
  EXPECT_EQ(report.at("reason"), "zero_diagonal");
  EXPECT_EQ(report.at("singular_row"), 2);
  EXPECT_EQ(solve("hollow --preconditioner none").at("singular_row"), nullptr);
  // Its one block is the whole matrix.
  EXPECT_EQ(solve("hollow --preconditioner block-jacobi --block 2x2").at("iterations"), 1);
  EXPECT_EQ(solve("hollow --preconditioner Block_Jacobi --block 2x2").at("iterations"), 1);
}

TEST_F(SolveCommand, ReportsTheTrueResidualOfTheXThatItWrites) {
  const Json report = solve("poisson2d:10 --preconditioner jacobi --max-iterations 3", 1);
  EXPECT_EQ(report.at("converged"), false);
  EXPECT_EQ(report.at("reason"), "iteration_limit");
  EXPECT_EQ(report.at("iterations"), 3);
  double squares = 0;
  for (const double y : numbers_in(output_of("windrow multiply poisson2d:10 x"))) {
    squares += (1 - y) * (1 - y);
  }
  EXPECT_NEAR(report.at("residual").get<double>(), std::sqrt(squares), 1e-12);
  EXPECT_NEAR(report.at("relative_residual").get<double>(), std::sqrt(squares) / 10, 1e-12);
}

TEST_F(SolveCommand, FollowsItsTolerancesGuessAndRestart) {
  const auto iterations = [](const std::string& options) {
    return solve("poisson2d:16 --preconditioner jacobi " + options).at("iterations").get<int>();
  };
  EXPECT_LT(iterations("--rtol 0.0625"), iterations(""));
  EXPECT_EQ(iterations("--rtol 0.0625"), iterations("--rtol 0 --atol 1"));
  EXPECT_LT(iterations("--method gmres"), iterations("--method gmres --restart 5"));
  std::filesystem::rename("x", "solved");
  EXPECT_EQ(iterations("--guess solved"), 0);

  save("zero", "0\n0\n");
  EXPECT_EQ(solve("definite zero --guess b").at("reason"), "zero_rhs");
  expect_x({0, 0});
  save("nan", "nan\n1\n");
  EXPECT_EQ(solve("definite nan", 1).at("reason"), "not_finite");
}

TEST_F(SolveCommand, KeepsTheReportApartFromX) {
  EXPECT_TRUE(contains(output_of("windrow solve definite -o x"), "Result          converged\n"));
  const std::string x = contents("x");
  for (const std::string option : {"", "-o -", "-o /dev/stdout"}) {
    const Outcome outcome = run("windrow solve definite " + option + " | cat");
    EXPECT_EQ(outcome.out, x);
    EXPECT_TRUE(contains(outcome.err, "Result          converged\n"));
  }
  EXPECT_EQ(Json::parse(output_of("windrow solve definite --json")).at("converged"), true);

  const Terminal terminal;
  if (!terminal.open()) GTEST_SKIP() << "this system has no pseudo-terminals";
  output_of("windrow solve definite >" + terminal.path());
  EXPECT_TRUE(contains(terminal.shown(), "not written; -o FILE keeps it"));
}

TEST_F(SolveCommand, ShowsProgressOnlyOnATerminal) {
  // It is still far from done when it is stopped.
  const std::string slow =
      "timeout 3 windrow solve poisson2d:200 --method gmres --restart 1 "
      "--preconditioner jacobi --max-iterations 10000000 --rtol 0 --threads 1 -o x";
  const Terminal terminal;
  if (!terminal.open()) GTEST_SKIP() << "this system has no pseudo-terminals";
  run(slow + " 2>quiet & " + slow + " 2>" + terminal.path() + "; wait");
  EXPECT_TRUE(contains(terminal.shown(), "\r\x1b[KSolving: iteration "));
  EXPECT_EQ(contents("quiet"), "");
}

TEST_F(SolveCommand, PlotsTheResidualOnALogScale) {
  // One step takes the residual from 1 to 1/7, on an axis from 1 to 1e-5 that is 380 pixels high.
  solve("definite --preconditioner none --max-iterations 1 --rtol 1e-4 --plot p.svg", 1);
  const std::string svg = contents("p.svg");
  EXPECT_TRUE(contains(svg, R"(points="76.0,64.0 716.0,128.2 )"));
  EXPECT_TRUE(contains(svg, R"(d="M76 368.0H716")"));
  EXPECT_TRUE(contains(svg, ">tolerance 0.0001<"));
  EXPECT_TRUE(contains(svg, ">cg, 1 iteration: the iteration limit was reached<"));
}

TEST_F(SolveCommand, PlotsAnySolveInASmallFile) {
  save("zero", "0\n0\n");
  save("huge", "inf\n1\n");
  for (const std::string arguments :
       {"definite zero", "definite huge", "indefinite --rtol 0",
        "poisson2d:40 --preconditioner jacobi --method gmres --restart 1 --max-iterations 5000"}) {
    SCOPED_TRACE(arguments);
    std::filesystem::remove("p.svg");
    run("windrow solve " + arguments + " --plot p.svg");
    const std::string svg = contents("p.svg");
    EXPECT_TRUE(svg.ends_with("</svg>\n"));
    EXPECT_LT(svg.size(), 25'000);
    for (const char* number : {",nan", ",-nan", ",inf", ",-inf"})
      EXPECT_FALSE(contains(svg, number));
  }
}

TEST_F(SolveCommand, RefusesBadInputBeforeWritingAnything) {
  save("wide", "%%MatrixMarket matrix coordinate real general\n2 3 1\n1 1 1\n");
  expect_failures({
      {"solve wide -o x", 2, "A (wide) is 2 x 3, but a solve needs a square matrix"},
      {"solve poisson2d:2 b -o x", 2, "b (b) has length 2, but A (poisson2d:2) is 4 x 4"},
      {"solve poisson2d:2 --guess z", 2, "the guess (z) has length 2"},
      {"solve none --rtol -1", 2, "--rtol is '-1', but must be a finite number, 0 or more"},
      {"solve none --rtol nan", 2, "--rtol is 'nan'"},
      {"solve none --rtol tight", 2, "--rtol"},
      {"solve none --rtol ''", 2, "--rtol: it is empty"},
      {"solve none --rtol 1%", 2, "--rtol"},
      {"solve none --rtol 0,5", 2, "--rtol"},
      {"solve none --atol inf", 2, "--atol is 'inf'"},
      {"solve none --max-iterations -1", 2, "--max-iterations is '-1'"},
      {"solve none --restart 0", 2, "from 1 to 1000"},
      {"solve none --method lu", 2, "must be one of auto, cg, bicgstab, gmres, minres"},
      {"solve none --preconditioner sor", 2, "must be one of auto, none, jacobi, block-jacobi"},
      {"solve none --drop-tolerance 0", 2, "needs --preconditioner ilu"},
      {"solve none --preconditioner ilu --drop-tolerance -1", 2, "--drop-tolerance is '-1'"},
      {"solve definite --preconditioner block-jacobi --block 200x1", 2, "from 1 to 128"},
      {"solve definite - --guess -", 2, "b and the guess cannot both come from standard input"},
      {"solve none --plot x", 2, "ends in .svg"},
      {"solve none -o none/x", 3, "none/x: cannot write it"},
  });
  EXPECT_FALSE(std::filesystem::exists("x"));
}

TEST_F(SolveCommand, MultigridTakesTheModesOfAGeneratedProblemOrOfAFile) {
  const Json with_modes = solve("tet-elastic:8 --preconditioner amg");
  EXPECT_LE(with_modes["iterations"], 18);
  EXPECT_GE(with_modes["levels"], 2);
  save("one", "%%MatrixMarket matrix coordinate real general\n1944 1 1\n1 1 1\n");
  EXPECT_GT(solve("tet-elastic:8 --preconditioner amg --near-null-space one")["iterations"], 40);
  EXPECT_NE(run("windrow solve poisson2d:9 --preconditioner amg -o x").out.find("Level 1"),
            std::string::npos);

  for (const auto& [arguments, phrase] :
       {std::pair{"--preconditioner amg --near-null-space one", "(one) has length 1944"},
        {"--preconditioner ilu --near-null-space one", "needs --preconditioner amg"},
        {"--null-space one -o one", "the null space"}}) {
    const Outcome refused = run(std::string("windrow solve poisson2d:9 ") + arguments);
    EXPECT_EQ(refused.status, 2);
    EXPECT_NE(refused.err.find(phrase), std::string::npos) << refused.err;
  }
}

TEST_F(SolveCommand, TakesSeveralColumnsAndReportsOnEach) {
  save("B", "%%MatrixMarket matrix coordinate real general\n2 3 4\n1 1 4\n2 1 7\n1 3 2\n2 3 1\n");
  const Json report = solve("definite - < B");
  expect_x({1, 2, 0, 0, 1, 0});
  EXPECT_TRUE(contains(contents("x"), "\n2 3\n"));
  ASSERT_EQ(report["columns"].size(), 3);
  EXPECT_EQ(report["columns"][1]["reason"], "zero_rhs");
  EXPECT_TRUE(contains(output_of("windrow solve definite B -o x.npy"), "Column 3"));
  EXPECT_EQ(solve("definite B --guess x.npy")["columns"][2]["iterations"], 0);
  expect_x({1, 2, 0, 0, 1, 0});

  // The column that has failed must not cost the user the other, even if it replaces a file.
  save_matrix("bad", "real", 2, "nan,1,4,7");
  EXPECT_EQ(run("windrow solve definite bad -o x").status, 1);
  expect_x({0, 0, 1, 2});

  for (const auto& [arguments, phrase] :
       {std::pair{"definite B --guess b", "as many columns, but have 1 and 3"},
        {"stencil7:2 B", "b (B) has 2 rows"}}) {
    const Outcome refused = run(std::string("windrow solve ") + arguments);
    EXPECT_EQ(refused.status, 2);
    EXPECT_TRUE(contains(refused.err, phrase));
  }
  save("huge", "%%MatrixMarket matrix coordinate real general\n9000000 9000000 0\n");
  EXPECT_TRUE(contains(run("windrow solve definite huge").err, "a dense 9000000 x 9000000"));
}

TEST_F(SolveCommand, ProjectsOutANullSpace) {
  save_matrix("A", "real", 2, "1,-1,-1,1");
  save("b", "3\n1\n");
  save("ones", "%%MatrixMarket matrix array real general\n2 1\n1\n1\n");
  solve("A b --null-space ones");
  expect_x({0.5, -0.5});
}

}  // namespace
}  // namespace windrow::test
