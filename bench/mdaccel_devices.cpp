// mdaccel-devices: what mdaccel can run on.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "bench/self_test.h"

namespace {

// A precision that the hardware lacks is no failure.
bool check(const mdaccel::DeviceInfo& device) {
  using mdaccel::Precision;
  bool passes = true;
  for (const Precision precision : {Precision::single, Precision::mixed, Precision::full}) {
    std::string verdict = "ok";
    try {
      if (device.has_double || precision == Precision::single) {
        run_self_test(device, precision);
      } else {
        verdict = "not available: the device has no fp64";
      }
    } catch (const std::runtime_error& error) {
      verdict = std::string("FAILED: ") + error.what();
      passes = false;
    }
    std::printf("check %s platform %d id %d, %s precision: %s\n", name_of(device.api), device.platform, device.id,
                name_of(precision), verdict.c_str());
    std::fflush(stdout);
  }
  return passes;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Lists the devices that mdaccel can use. The status is 1 if there are none, or if a check fails.");
  bool checks = false;
  app.add_flag("--check", checks, "Compile and run a short self-test on each device, in each precision");
  CLI11_PARSE(app, argc, argv);

  const mdaccel::DeviceList list = mdaccel::list_devices();
  if (!list.devices.empty()) std::printf("api    platform id kind units memory/MiB fp64 name (driver)\n");
  for (const mdaccel::DeviceInfo& device : list.devices) {
    std::printf("%-6s %8d %2d %-4s %5d %10zu %-4s %s (%s)\n", name_of(device.api), device.platform, device.id,
                device.is_gpu ? "GPU" : "CPU", device.compute_units, device.memory_bytes >> 20,
                device.has_double ? "yes" : "no", device.name.c_str(), device.driver.c_str());
  }
  for (const std::string& problem : list.problems) std::printf("no device under %s\n", problem.c_str());
  bool all_pass = !list.devices.empty();
  for (const mdaccel::DeviceInfo& device : list.devices) all_pass = (!checks || check(device)) && all_pass;
  return all_pass ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mdaccel-devices: %s\n", error.what());
  return 1;
}
