// Random inputs, compared with the CPU styles. MDACCEL_TEST_SEEDS=first:last draws other or more of them.
// This suite alone also runs under mpirun.
#include <cstdio>
#include <numeric>
#include <regex>

#include "lammps/core/host/host.h"
#include "tests/support/beside_cpu.h"
#include "tests/support/random_input.h"

namespace mdaccel::test {
namespace {

// Nearly every seed needs new kernels, so the precisions share the seeds out.
constexpr unsigned seeds_per_precision = 12;
unsigned first_seed(Precision precision) { return precision == Precision::full ? 1 : 1 + seeds_per_precision; }

class RandomSystems : public BesideCpu {
 protected:
  static const LAMMPS_NS::LAMMPS& engine(Lammps& lammps) { return *static_cast<LAMMPS_NS::LAMMPS*>(lammps.handle()); }
  int ranks() { return engine(cpu_).comm->nprocs; }

  static std::string package_command(const std::string& keywords) {
    return std::string("package gpu 0 api ") + name_of(GetParam().api) + " precision " + name_of(GetParam().precision) +
           " " + keywords + "\n";
  }

  std::vector<double> summed_over_ranks(std::vector<double> own) {
    std::vector<double> sums(own.size());
    MPI_Allreduce(own.data(), sums.data(), static_cast<int>(own.size()), MPI_DOUBLE, MPI_SUM, engine(cpu_).world);
    return sums;
  }
  bool on_any_rank(bool holds) { return summed_over_ranks({holds ? 1.0 : 0.0}).front() > 0; }

  /// By ID, since rounding may decide which rank has an atom. Those that are gone have zeros.
  std::vector<double> of_all_ranks(Lammps& lammps, const char* name) {
    constexpr std::size_t most_atoms = 1000;
    const LAMMPS_NS::Atom& atom = *engine(lammps).atom;
    double** rows = lammps.array(name);
    std::vector<double> values(3 * most_atoms);
    for (int k = 0; k < 3 * atom.nlocal; ++k) values.at(3 * (atom.tag[k / 3] - 1) + k % 3) = rows[k / 3][k % 3];
    return summed_over_ranks(values);
  }

  /// False if the device asks for a set-up after pair_coeff, as docs/running.md allows for styles other than lj/cut.
  bool run_stage(const std::string& commands, const std::string& whole_input) {
    const auto has = [](const std::string& text, const char* words) { return text.find(words) != std::string::npos; };
    try {
      cpu_.run(std::regex_replace(commands, std::regex("/gpu"), ""));
      device_.run(commands);
    } catch (const std::runtime_error& error) {
      const bool may_ask = has(commands, "pair_coeff") && has(commands, "pre no") && !has(whole_input, "lj/cut");
      if (may_ask && has(error.what(), "use 'pre yes'")) return false;
      if (ranks() == 1) throw;
      // The other ranks may be waiting for this one.
      ADD_FAILURE() << error.what();
      MPI_Abort(engine(cpu_).world, 1);
    }
    return true;
  }

  void expect_same_state(const std::string& whole_input) {
    for (const char* name : {"x", "v", "f"})
      EXPECT_LT(relative_error(of_all_ranks(device_, name), of_all_ranks(cpu_, name)), drift_tolerance()) << name;
    for (const char* value : {"atoms", "pe", "temp", "sqrt(pxx^2+pyy^2+pxy^2)"}) expect_same_value(value);
    if (whole_input.find("c_sums[*]") != std::string::npos) expect_same_value("c_sums[1]+c_sums[2]+c_sums[3]");
  }
};

TEST_P(RandomSystems, FollowTheCpuWhateverTheOutputInterval) {
  unsigned first = first_seed(GetParam().precision);
  unsigned last = first + seeds_per_precision - 1;
  const char* range = std::getenv("MDACCEL_TEST_SEEDS");
  if (range != nullptr) {
    ASSERT_EQ(std::sscanf(range, "%u:%u", &first, &last), 2);
  }
  bool met_an_empty_rank = false;
  for (unsigned seed = first; seed <= last; ++seed) {
    RandomInput input(seed);
    std::string so_far = input.output_settings();
    if (ranks() > 1 && seed % 2 == 0) so_far.insert(0, package_command("pool off"));
    device_.run("clear\n" + so_far);
    cpu_.run("clear\n" + input.output_settings());
    for (const std::string& stage : input.stages()) {
      so_far += stage;
      SCOPED_TRACE("seed " + std::to_string(seed) + " on " + std::to_string(ranks()) + " ranks:\n" + so_far);
      bool has_run = false;
      ASSERT_NO_THROW(has_run = run_stage(stage, so_far));
      if (!has_run) break;
      expect_same_state(so_far);
      if (on_any_rank(HasFailure())) return;
      met_an_empty_rank = on_any_rank(met_an_empty_rank || engine(device_).atom->nlocal == 0);
    }
  }
  EXPECT_TRUE(met_an_empty_rank || ranks() == 1 || range != nullptr);
}

MDACCEL_IN_BOTH_PRECISIONS(RandomSystems);

TEST(RandomInputs, TheUsualSeedsDrawEveryKindOfCommand) {
  std::string first_stages;
  std::string later_stages;
  for (unsigned seed = 1; seed <= 2 * seeds_per_precision; ++seed) {
    const RandomInput input(seed);
    first_stages += input.stages().front();
    later_stages = std::accumulate(input.stages().begin() + 1, input.stages().end(), later_stages);
  }
  for (const char* pattern : {"pair_style [^ ]*/gpu", "fix [^\n]*/gpu", "compute [^\n]*/gpu", "lattice fcc 0.02"})
    EXPECT_THAT(first_stages, testing::ContainsRegex(pattern));
  for (const char* pattern : {"pair_coeff[^\n]*\nrun [0-9]+ pre no", "reset_timestep", "velocity", "displace_atoms",
                              "\nset ", "unfix", "change_box", "neigh_modify", "delete_atoms", "\nmass "}) {
    EXPECT_THAT(later_stages, testing::ContainsRegex(pattern));
  }
}

}  // namespace
}  // namespace mdaccel::test
