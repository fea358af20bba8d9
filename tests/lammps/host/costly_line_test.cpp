// The report quotes the command that costs most on the host. Each input has just one that costs anything, and `timer
// full` has it named whatever its share.
#include <fstream>
#include <set>

#include "tests/support/steps_ahead.h"

namespace mdaccel::test {
namespace {

using testing::EndsWith;
using testing::StartsWith;

class CostlyLine : public BesideCpu {
 protected:
  CostlyLine() { device_.run(melt + "timer full"); }

  /// Returns what the last such line of these commands says after the share, or an empty string if there is none.
  std::string line_after(const std::string& commands) {
    const std::size_t earlier = device_.log().size();
    device_.run(commands);
    const std::string log = device_.log().substr(earlier);
    const std::size_t start = log.rfind("mdaccel: costs most on the host, ");
    if (start == std::string::npos) return "";
    const std::string line = log.substr(start, log.find('\n', start) - start);
    EXPECT_THAT(line, testing::ContainsRegex("host, (100|[1-9]?[0-9])% of the run: `"));
    return line.substr(line.find('`'));
  }

  std::string line_after_script(const std::string& text) {
    std::ofstream("in.script") << text;
    return line_after("include in.script");
  }

  InScratchFolder scratch_;
};

TEST_P(CostlyLine, IsLeftOutWithoutWorkOnTheHost) { EXPECT_EQ(line_after("run 5"), ""); }

TEST_P(CostlyLine, QuotesAContinuedCommandAsTextWithItsPlace) {
  EXPECT_EQ(
      line_after_script(R"input(fix say all print 2 "earlier" screen no

fix   say all print 1 &
      "{} {0} %s %n # $(step)" screen no  # a comment
run 5
fix say all print 3 "later" screen no
)input"),
      R"line(`fix say all print 1 "{} {0} %s %n # $(step)" screen no` at line 3 of in.script: let it act less often)line");
}

TEST_P(CostlyLine, ReadsPastQuotesOfEveryShape) {
  const std::string script = R"input(fix say all print 1 "a b" screen no title 'c'
if "$(step % 2) == 0" then "variable a equal 1" "variable b equal 2" else """variable a equal 3"""
run 5
jump last
fix unread all print 1 "never closed
if 'x' a b c d e "
)input";
  std::ofstream("last") << "# nothing more";
  EXPECT_THAT(line_after_script(script), testing::HasSubstr("title 'c'` at line 1 of in.script: "));
}

TEST_P(CostlyLine, FollowsIncludedFiles) {
  std::ofstream("fixes") << "suffix off\nfix slow all viscous 0.1\nsuffix on";
  std::ofstream("steps") << "run 5";
  EXPECT_EQ(line_after_script("variable last index steps\ninclude fixes\ninclude ${last}\n"),
            "`fix slow all viscous 0.1` at line 2 of fixes: define it while the suffix gpu is on");
}

TEST_P(CostlyLine, GivesNoPlaceThatIsInDoubt) {
  const std::string first = "fix say all print 1 first screen no\n";
  const std::string known = "`fix say all print 1 first screen no`: let it act less often";
  EXPECT_EQ(line_after(first + "run 5"), known);
  EXPECT_EQ(line_after_script(first + "if 0 then 'fix say all print 1 second screen no'\nrun 5\n"), known);
  EXPECT_EQ(line_after_script(first + "jump SELF end\nfix say all print 1 second screen no\nlabel end\nrun 5\n"),
            known);
  EXPECT_THAT(line_after_script("variable k loop 2\nlabel again\n" + first + "run 5\nnext k\njump SELF again\n"),
              testing::HasSubstr("` at line 3 of in.script: "));
}

TEST_P(CostlyLine, NamesWhatKeepsAFixOnTheHost) {
  EXPECT_THAT(line_after("variable power atom 10*type\nfix in all heat 5 v_power\nrun 10"),
              EndsWith("v_power`: it would run on the device without the per-atom variable power"));
}

TEST_P(CostlyLine, BooksARebuildToTheFixThatForcesIt) {
  EXPECT_THAT(line_after("region top block 0 1 0 5 0 5\nfix boil all evaporate 4 1 top 77\nrun 10"),
              StartsWith("`fix boil all evaporate ...`: "));
}

TEST_P(CostlyLine, NamesEachKindOfOutput) {
  EXPECT_THAT(line_after_script("dump film all atom 2 frames\nrun 5\nundump film\n"),
              StartsWith("`dump film all atom 2 frames` at line 1 of in.script: write fewer frames"));
  EXPECT_THAT(line_after_script("restart 2 a b\nrun 5\nrestart 0\n"), StartsWith("`restart 2 a b` at line 1 "));
  EXPECT_EQ(line_after("thermo 2\nrun 5"), "`thermo 2`: print less often");
  EXPECT_THAT(line_after_script("suffix off\ncompute m all msd\nthermo_style custom step c_m[4]\nrun 5\n"),
              StartsWith("`thermo_style custom step c_m[4]` at line 3 of in.script: it reads compute m (msd), "));
}

TEST_P(CostlyLine, NamesAForceStyleOnTheHost) {
  EXPECT_THAT(
      line_after_script("pair_style hybrid/overlay lj/cut 2.5 morse/smooth/linear 1.5\n"
                        "pair_coeff * * lj/cut 1 1\npair_coeff * * morse/smooth/linear 0.1 2 1\nrun 10\n"),
      EndsWith(" 1.5` at line 1 of in.script: replace morse/smooth/linear with a style that runs on the device"));
}

// Each piece of a step's output is written in a call of its own, to be timed.
TEST_P(CostlyLine, OutputsThatCoincideKeepTheirSteps) {
  const auto steps_of_outputs = [](Lammps& lammps, const std::string& name) {
    lammps.run("variable name string " + name + R"(
      variable next equal stride(0,100,3)
      thermo v_next
      dump a all atom 2 ${name}.a.*
      dump b all custom 3 ${name}.b.* id x
      dump c all xyz 1 ${name}.c.*
      dump_modify c every/time 0.0199
      restart 6 ${name}.r.*
      run 12)");
    std::set<std::string> files;
    for (const auto& file : std::filesystem::directory_iterator(".")) {
      const std::string found = file.path().filename();
      if (found.rfind(name, 0) == 0) files.insert(found.substr(name.size()));
    }
    return files;
  };
  cpu_.run(melt);
  const std::set<std::string> expected = steps_of_outputs(cpu_, "cpu");
  EXPECT_GT(expected.size(), 15U);
  EXPECT_EQ(steps_of_outputs(device_, "device"), expected);
  EXPECT_EQ(table_of(device_.log()).size(), table_of(cpu_.log()).size());
}

MDACCEL_INSTANTIATE(CostlyLine, Precision::full);

}  // namespace
}  // namespace mdaccel::test
