// PPPM against the sum over k-vectors that it stands for.
#include "lib/forces/kspace/pppm.h"

#include <complex>

#include "tests/support/thread_ranks.h"
#include "tests/support/toy_host.h"

namespace mdaccel::test {
namespace {

constexpr double ewald_splitting = 0.6;

struct KSpaceSum {
  TermTotals totals;
  std::vector<Vec3> forces;
  std::vector<double> energies;

  KSpaceSum(const Box& box, const std::vector<ToyAtom>& atoms) : forces(atoms.size()), energies(atoms.size()) {
    // The last k-vectors weigh less than 1e-10.
    constexpr int most = 8;
    for (int a = -most; a <= most; ++a) {
      for (int b = -most; b <= most; ++b) {
        for (int c = -most; c <= most; ++c) {
          if (a != 0 || b != 0 || c != 0)
            add(box, atoms, plus_times({}, 2 * M_PI, kvector_of(box, {1. * a, 1. * b, 1. * c})));
        }
      }
    }
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      const double with_itself = ewald_splitting / std::sqrt(M_PI) * atoms[i].charge * atoms[i].charge;
      energies[i] -= with_itself;
      totals.energy -= with_itself;
    }
  }

  void add(const Box& box, const std::vector<ToyAtom>& atoms, const Vec3& k) {
    const BoxMatrix edges = edges_of(box);
    const double width = 1 / (4 * ewald_splitting * ewald_splitting);
    const double weight = 2 * M_PI / (edges[0] * edges[1] * edges[2]) * std::exp(-width * dot_of(k, k)) / dot_of(k, k);
    const auto phasor = [&](const ToyAtom& atom) { return atom.charge * std::polar(1.0, dot_of(k, atom.position)); };
    std::complex<double> structure;
    for (const ToyAtom& atom : atoms) structure += phasor(atom);
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      const std::complex<double> overlap = weight * phasor(atoms[i]) * std::conj(structure);
      energies[i] += overlap.real();
      forces[i] = plus_times(forces[i], 2 * overlap.imag(), k);
    }
    const double energy = weight * std::norm(structure);
    totals.energy += energy;
    const BoxMatrix dyad{k[0] * k[0], k[1] * k[1], k[2] * k[2], k[0] * k[1], k[0] * k[2], k[1] * k[2]};
    for (int n = 0; n < 6; ++n)
      totals.virial[n] += energy * ((n < 3 ? 1 : 0) - 2 * (width + 1 / dot_of(k, k)) * dyad[n]);
  }
};

class MeshAgainstWaves : public OnTarget {
 protected:
  enum class Differentiation { ik, analytic };

  /// Tries a device that the atoms and the mesh keep busy, and one for which they are small.
  static void expect_agreement(const Domain& domain, Differentiation differentiation,
                               const std::array<int, 3>& mesh = {24, 25, 27}) {
    const std::vector<ToyAtom> all = random_atoms(40, domain.box);
    const KSpaceSum expected(domain.box, all);
    Tuning tuning;
    tuning.profile = geryon::profile_for(choose_device(GetParam().request()).info);
    for (const int threads : {1, 100'000}) {
      SCOPED_TRACE(threads);
      tuning.profile->threads_per_compute_unit = threads;
      expect_sum(expected, all, domain, differentiation, mesh, tuning);
    }
  }

 private:
  /// Forces and the atoms' energies are about 0.1 here, and the mesh is fine enough for a ten-thousandth of that.
  static void expect_sum(const KSpaceSum& expected, const std::vector<ToyAtom>& all, const Domain& domain,
                         Differentiation differentiation, const std::array<int, 3>& mesh, const Tuning& tuning) {
    const int count = std::max(static_cast<int>(domain.subdomains.size()), 1);
    ThreadRank::run(count, [&](std::unique_ptr<Communicator> ranks) {
      ToyHost host(GetParam(), domain, all, std::move(ranks), tuning);
      Pppm solver(host.context, host.system.atoms(), host.system.packed());
      solver.settings.box = domain.box;
      solver.settings.g_ewald = ewald_splitting;
      for (const ToyAtom& atom : all) solver.settings.sum_of_squared_charges += atom.charge * atom.charge;
      solver.mesh = {mesh, 6, differentiation == Differentiation::analytic, {}, {-4, -4, -4}};
      solver.mesh.highest.fill(*std::max_element(mesh.begin(), mesh.end()) + 4);
      // A charge at the origin of the mesh touches the points from -2 to 3.
      for (int axis = 0; axis < 3 && domain.is_split(); ++axis) {
        const Bounds& own = domain.subdomains[host.context.ranks().rank()];
        solver.mesh.lowest[axis] = static_cast<int>(own.low[axis] * solver.mesh.size[axis]) - 2;
        solver.mesh.highest[axis] = static_cast<int>(own.high[axis] * solver.mesh.size[axis]) + 3;
      }
      // The second time it must start from an empty mesh, and add to the forces.
      solver.compute(host.system.atoms().forces.on_device(Access::overwrite), ForceUpdate::overwrite, Tallies::none);
      host.system.add_forces(solver, Tallies::per_atom);
      host.system.fetch_sums();

      const TermTotals totals = solver.totals();
      EXPECT_NEAR(totals.energy, expected.totals.energy, 1e-5);
      EXPECT_THAT(totals.virial, testing::Pointwise(testing::DoubleNear(1e-5), expected.totals.virial));
      const std::vector<ToyAtom> found = host.atoms();
      ASSERT_FALSE(found.empty());
      std::vector<double> energies(found.size());
      solver.add_atom_tallies(energies.data(), nullptr);
      for (std::size_t i = 0; i < found.size(); ++i) {
        const int k = found[i].id - 1;
        ASSERT_LT(distance_between(plus_times({}, 0.5, found[i].force), expected.forces[k]), 1e-5) << k;
        ASSERT_NEAR(energies[i], expected.energies[k], 1e-5) << k;
      }
    });
  }
};

TEST_P(MeshAgainstWaves, InATiltedBox) {
  expect_agreement({{{-3, 1, 2}, {3, 7.5, 9}, 1, -0.7, 0.5}, 3, std::nullopt, 2.1}, Differentiation::ik);
}

TEST_P(MeshAgainstWaves, WithOddAndEvenSidesUpToTheLongestOfASmallMesh) {
  for (const std::array<int, 3>& mesh : {std::array{25, 24, 64}, {60, 27, 30}, {27, 64, 25}})
    expect_agreement({{{-3, 1, 2}, {3, 7.5, 9}}, 3, std::nullopt, 2.1}, Differentiation::ik, mesh);
}

TEST_P(MeshAgainstWaves, WithAnalyticSlopesOnTwoRanks) {
  expect_agreement(split_domain({{-3, 1, 2}, {3, 7.5, 9}}, 2.1, {0, 0.4, 1}), Differentiation::analytic);
}

TEST_P(MeshAgainstWaves, InBricksOfFourRanks) {
  expect_agreement(split_domain({{-3, 1, 2}, {3, 7.5, 9}, 1, -0.7, 0.5}, 2.1, {0, 0.4, 1}, {0, 0.55, 1}),
                   Differentiation::ik);
}

MDACCEL_INSTANTIATE(MeshAgainstWaves, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
