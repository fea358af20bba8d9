// fix dt/reset, with the time step on the device.
#include "tests/support/steps_ahead.h"

namespace mdaccel::test {
namespace {

using AdaptiveTimestep = StepsAhead;

const std::string of_clock = "dt time f_pace";

TEST_P(AdaptiveTimestep, TheTimestepAdaptsOnTheDevice) {
  // The second input has the fix first, two integrators and a bound that often holds.
  for (const char* fixes : {"fix 1 all nve\nfix pace all dt/reset 1 NULL NULL 0.03 units box",
                            "fix pace one dt/reset 3 0.004 0.0055 0.03 emax 3.0 units box\n"
                            "fix 1 one nve\nfix 2 two nve\nfix drag two viscous 0.1"}) {
    SCOPED_TRACE(fixes);
    expect_same_run("clear\n" + two_groups + fixes, of_clock, "run 7\ntimestep 0.001\nrun 120 pre no");
    expect_host_was_ahead();
  }
  expect_same_run("unfix pace", "dt time");
}

TEST_P(AdaptiveTimestep, HostCodeSeesTheAdaptedTimestep) {
  expect_same_run(two_groups + R"(
    fix 1 one nve
    fix 2 two nve/noforce
    fix pace all dt/reset 1 NULL NULL 0.03 units box
    variable now equal time
    fix mean all ave/time 5 2 10 v_now)",
                  of_clock + " f_mean");
}

TEST_P(AdaptiveTimestep, ATimestepThatOtherStylesUseCostsOneWaitAStep) {
  for (const char* fixes : {"fix 1 all nvt temp 2 2 0.5",
                            "fix 1 all nve\nvariable push equal time\n"
                            "fix 2 one addforce v_push 0 0"}) {
    SCOPED_TRACE(fixes);
    expect_same_run("clear\n" + two_groups + fixes + "\nfix pace all dt/reset 1 NULL NULL 0.03 units box", of_clock);
    EXPECT_LT(waits(), 120 + 80);
  }
}

MDACCEL_INSTANTIATE(AdaptiveTimestep, Precision::full);

}  // namespace
}  // namespace mdaccel::test
