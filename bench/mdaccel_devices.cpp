// mdaccel-devices: what mdaccel can run on.
#include <getopt.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "bench/self_test.h"

namespace {

constexpr const char* usage =
    "Lists the devices that mdaccel can use. The status is 1 if there are none, or if a check fails.\n"
    "Usage: mdaccel-devices [OPTIONS]\n"
    "  -h, --help  Print this message\n"
    "  --check     Compile and run a short self-test on each device, in each precision\n";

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
  const std::array<option, 3> options{{{"check", no_argument, nullptr, 'c'}, {"help", no_argument, nullptr, 'h'}, {}}};
  bool checks = false;
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
    checks = letter == 'c';
    if (checks) continue;
    std::fputs(usage, letter == 'h' ? stdout : stderr);
    return letter == 'h' ? 0 : 2;
  }
  if (optind < argc) throw std::runtime_error(std::string("unexpected argument '") + argv[optind] + "'; see --help");

  const mdaccel::DeviceList list = mdaccel::list_devices();
  if (!list.devices.empty()) std::printf("api    platform id kind units memory/MiB fp64 name (driver)\n");
  for (const mdaccel::DeviceInfo& device : list.devices) {
    std::printf("%-6s %8d %2d %-4s %5d %10zu %-4s %s (%s)\n", name_of(device.api), device.platform, device.id,
                device.is_gpu ? "GPU" : "CPU", device.compute_units, device.memory_bytes >> 20,
                device.has_double ? "yes" : "no", device.name.c_str(), device.driver.c_str());
  }
  for (const std::string& problem : list.problems) {
    const auto is_of_that_api = [&](const auto& device) { return problem.rfind(name_of(device.api), 0) == 0; };
    const bool has_others = std::any_of(list.devices.begin(), list.devices.end(), is_of_that_api);
    std::printf("%s under %s\n", has_others ? "a device is left out" : "no device", problem.c_str());
  }
  bool all_pass = !list.devices.empty();
  for (const mdaccel::DeviceInfo& device : list.devices) all_pass = (!checks || check(device)) && all_pass;
  return all_pass ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mdaccel-devices: %s\n", error.what());
  return 1;
}
