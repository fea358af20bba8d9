// mdaccel-devices: what mdaccel can run on.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "mdaccel/device.h"

int main(int argc, char** argv) try {
  CLI::App app("Lists the devices that mdaccel can use. The status is 1 if there are none.");
  CLI11_PARSE(app, argc, argv);

  const mdaccel::DeviceList list = mdaccel::list_devices();
  if (!list.devices.empty()) std::printf("api    platform id kind units memory/MiB fp64 name (driver)\n");
  for (const mdaccel::DeviceInfo& device : list.devices) {
    std::printf("%-6s %8d %2d %-4s %5d %10zu %-4s %s (%s)\n", name_of(device.api), device.platform, device.id,
                device.is_gpu ? "GPU" : "CPU", device.compute_units, device.memory_bytes >> 20,
                device.has_double ? "yes" : "no", device.name.c_str(), device.driver.c_str());
  }
  for (const std::string& problem : list.problems) std::printf("no device under %s\n", problem.c_str());
  return list.devices.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mdaccel-devices: %s\n", error.what());
  return 1;
}
