// mdaccel-bench: the library's speed without LAMMPS.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iomanip>
#include <iostream>

#include "bench/workloads.h"

namespace {

struct Options {
  std::string workload = "lj";
  long atoms = 32000;
  int steps = 500;
  int warm_up = 100;
  std::string api;
  std::string precision;
  mdaccel::DeviceRequest request;
  bool json = false;
};

struct Result {
  mdaccel::DeviceInfo device;
  const char* precision;
  std::size_t atoms;
  double million_atom_steps_per_second;
  double bytes_per_atom;
  double energy_per_atom;
  std::vector<mdaccel::KernelTime> kernels;
};

Result measure(Options options) {
  if (!options.api.empty()) options.request.api = mdaccel::parse_api(options.api);
  if (!options.precision.empty()) options.request.precision = mdaccel::parse_precision(options.precision);
  mdaccel::Model model = mdaccel::bench::make_workload(options.workload, options.atoms);
  const std::size_t count = model.positions.size();
  const auto atoms = static_cast<double>(count);
  mdaccel::Simulation simulation(std::move(model), options.request);
  simulation.run(options.warm_up);

  const auto start = std::chrono::steady_clock::now();
  simulation.run(options.steps);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  const mdaccel::Observables end = simulation.observe();
  std::vector<mdaccel::KernelTime> kernels = simulation.profile(options.steps);
  std::sort(kernels.begin(), kernels.end(), [](const auto& a, const auto& b) { return a.seconds > b.seconds; });
  return {simulation.device(),
          name_of(simulation.precision()),
          count,
          1e-6 * atoms * options.steps / elapsed.count(),
          static_cast<double>(simulation.peak_device_bytes()) / atoms,
          (end.potential_energy + end.kinetic_energy) / atoms,
          std::move(kernels)};
}

double gigabytes_per_second(const mdaccel::KernelTime& kernel) {
  return kernel.seconds > 0 ? 1e-9 * kernel.bytes / kernel.seconds : 0;
}

void print_table(const Options& options, const Result& result) {
  std::printf("%s, %s, %s precision\n", result.device.name.c_str(), name_of(result.device.api), result.precision);
  std::printf("%s, %zu atoms, %d steps: %.4g million atom-steps/s, %.0f bytes per atom, energy %.6g per atom\n\n",
              options.workload.c_str(), result.atoms, options.steps, result.million_atom_steps_per_second,
              result.bytes_per_atom, result.energy_per_atom);
  std::printf("%-20s %9s %12s %12s %9s\n", "kernel", "launches", "us/launch", "us/step", "GB/s");
  for (const mdaccel::KernelTime& kernel : result.kernels) {
    std::printf("%-20s %9ld %12.1f %12.1f %9.1f\n", kernel.name.c_str(), kernel.launches,
                1e6 * kernel.seconds / static_cast<double>(kernel.launches), 1e6 * kernel.seconds / options.steps,
                gigabytes_per_second(kernel));
  }
}

void print_json(const Options& options, const Result& result) {
  std::cout << R"({"workload": )" << std::quoted(options.workload) << R"(, "atoms": )" << result.atoms
            << R"(, "steps": )" << options.steps << R"(, "device": )" << std::quoted(result.device.name)
            << R"(, "api": )" << std::quoted(name_of(result.device.api)) << R"(, "precision": )"
            << std::quoted(result.precision) << R"(, "million_atom_steps_per_second": )"
            << result.million_atom_steps_per_second << R"(, "device_bytes_per_atom": )" << result.bytes_per_atom
            << R"(, "energy_per_atom": )" << result.energy_per_atom << R"(, "kernels": [)";
  const char* separator = "";
  for (const mdaccel::KernelTime& kernel : result.kernels) {
    std::cout << std::exchange(separator, ", ") << R"({"name": )" << std::quoted(kernel.name) << R"(, "launches": )"
              << kernel.launches << R"(, "seconds": )" << kernel.seconds << R"(, "gigabytes_per_second": )"
              << gigabytes_per_second(kernel) << '}';
  }
  std::cout << "]}\n";
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CLI::App app("Times a workload on one device, and each of its kernels.");
  app.option_defaults()->always_capture_default();
  app.add_option("workload,-w,--workload", options.workload,
                 "A Lennard-Jones melt, hot copper, hot silicon, or rigid water with PPPM")
      ->check(CLI::IsMember({"lj", "eam", "tersoff", "water"}));
  app.add_option("-n,--atoms", options.atoms, "Rounded to whole cells")->check(CLI::Range(4L, 1'000'000'000L));
  app.add_option("-s,--steps", options.steps, "Timed steps")->check(CLI::Range(1, 1'000'000'000));
  app.add_option("--warm-up", options.warm_up, "Steps before the timed ones")->check(CLI::Range(0, 1'000'000'000));
  app.add_option("--api", options.api)->check(CLI::IsMember({"cuda", "hip", "opencl"}));
  app.add_option("--precision", options.precision)->check(CLI::IsMember({"single", "mixed", "double"}));
  app.add_option("--device", options.request.id, "An id from mdaccel-devices");
  app.add_option("--platform", options.request.platform, "An OpenCL platform from mdaccel-devices");
  app.add_flag("--json", options.json, "Print JSON in place of the table");
  CLI11_PARSE(app, argc, argv);
  (options.json ? print_json : print_table)(options, measure(options));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mdaccel-bench: %s\n", error.what());
  return 1;
}
