#include "potentials/amoeba/amoeba_force.h"

#include <algorithm>

#include "lib/core/error.h"

namespace mdaccel {

AmoebaForce::AmoebaForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : PairForce(context, atoms, packed),
      sites_(context, atoms, packed),
      meshes_(context, sites_),
      induction_(context, sites_, meshes_) {}

void AmoebaForce::set_potential(const Potential& potential, const RulesFor& rules_for) {
  parameter_life = ParameterLife::fixed;
  PairForce::set_potential(potential, rules_for);
  sites_.set_model(dynamic_cast<const AmoebaPotential&>(*potential).model());
  meshes_.follow_model();
  induction_.follow_model();
  std::vector<double> wells;
  for (const auto& [radius, depth] : sites_.model().wells)
    wells.insert(wells.end(), {radius > 0 ? 1 / radius : 1, radius > 0 ? depth : 0});
  context_.device().assign(wells_, context_.format().reals(wells));
}

void AmoebaForce::build_lists(Haste haste) {
  list_.build(haste);
  sites_.sort_neighbors(list_, haste);
  was_halted_ = false;
}

void AmoebaForce::in_one_go(const std::function<void()>& work) {
  context_.ranks().drivers() == 1 ? context_.device().as_graph(work) : work();
}

// Each pass is a graph of its own, so that their number can change without a new graph.
void AmoebaForce::take_passes(int count) {
  for (int pass = 0; pass < count; ++pass) in_one_go([&] { induction_.take_pass(); });
}

void AmoebaForce::add_terms_without_dipoles() {
  const Amoeba& model = sites_.model();
  const Buffer& status = context_.status().for_reading();
  if (model.buffered) {
    sites_.launch(sites_.kernel("buffered_forces", "potentials/amoeba/terms/buffered_14_7.cl", 0),
                  sites_.loop_threads(), sites_.sorted, sites_.ends, sites_.reduced, sites_.scales, wells_,
                  sites_.ledgers);
  }
  if (model.multipole) {
    sites_.launch_near(
        sites_.kernel("multipole_forces", "potentials/amoeba/terms/permanent.cl", model.multipole->order), status,
        meshes_.electric_layout(), meshes_.permanent_potential(), sites_.ledgers);
  }
  if (model.repulsion)
    sites_.launch_near(sites_.kernel("repulsion_forces", "potentials/amoeba/terms/repulsion.cl", 0), sites_.kinds,
                       sites_.ledgers);
  if (model.transfer)
    sites_.launch_near(sites_.kernel("transfer_forces", "potentials/amoeba/terms/charge_transfer.cl", 0), sites_.kinds,
                       sites_.ledgers);
  if (!model.dispersion) return;
  meshes_.solve_dispersion();
  sites_.launch_near(
      sites_.kernel("dispersion_forces", "potentials/amoeba/terms/dispersion.cl", model.dispersion->order),
      sites_.kinds, status, meshes_.dispersion_layout(), meshes_.dispersion_potential(), sites_.ledgers);
}

AmoebaProgress AmoebaForce::solve(Tallies tallies) {
  const bool polarizes = sites_.model().polarization.has_value();
  const bool iterates = polarizes && induction_.iterates();
  sites_.prepare();
  if (polarizes) induction_.prepare();
  in_one_go([&] {
    sites_.start_step();
    meshes_.solve_permanent(tallies);
    if (polarizes) induction_.start();
  });
  // Halted turns come in a row, and the transforms of an idle pass still take their time.
  if (iterates && !was_halted_) take_passes(expected_passes_);
  AmoebaProgress progress = sites_.look([&] { in_one_go([&] { add_terms_without_dipoles(); }); });
  const auto has_stopped = [&] {
    return progress.is_solved + progress.longest + progress.lacks_site + progress.is_out_of_range > 0;
  };
  while (iterates && !has_stopped()) {
    take_passes(std::max({expected_passes_ - progress.passes, 1, (progress.passes - expected_passes_) / 2}));
    progress = sites_.look([] {});
  }
  was_halted_ = progress.is_halted != 0;
  if (progress.passes > 0 && progress.longest == 0) expected_passes_ = progress.passes;
  return progress;
}

void AmoebaForce::launch_passes(const Request& request) {
  if (request.tallies == Tallies::per_atom && !context_.is_rehearsing())
    throw SharedError("AMOEBA and HIPPO have no per-atom energy or virial, with or without mdaccel");
  room_for_atom_tallies(request.tallies);
  AmoebaProgress progress = solve(request.tallies);
  for (; progress.longest > 0; progress = solve(request.tallies)) sites_.grow(progress.longest);
  if (progress.lacks_site != 0)
    throw SharedError("AMOEBA or HIPPO has met a new atom, or has lost one that defines another's frame");
  if (progress.is_out_of_range != 0)
    throw SharedError(
        "the induced dipoles have diverged, or an atom's position is not a number; look for overlapping atoms, or take "
        "a shorter timestep");
  const Buffer& block_sums = room_for_totals(request.tallies, sites_.rows_of_rank(), TOTAL_COUNT + AMOEBA_TERMS);
  if (progress.is_halted != 0) return;
  if (progress.has_failed != 0) on_failure();
  in_one_go([&] {
    if (sites_.model().polarization) induction_.finish();
    sites_.collect_forces(request.forces, request.update);
    if (request.tallies != Tallies::none) sites_.sum_ledgers(meshes_.tally_rows(), meshes_.tallies(), block_sums);
  });
}

TermTotals AmoebaForce::totals() {
  TermTotals totals{block_tallies_.result(0), {}, block_tallies_.result(TALLY_COUNT)};
  for (int k = 0; k < 6; ++k) totals.virial.at(k) = block_tallies_.result(1 + k);
  return totals;
}

std::array<double, AMOEBA_TERMS> AmoebaForce::energies() {
  std::array<double, AMOEBA_TERMS> terms{};
  for (int term = 0; term < AMOEBA_TERMS; ++term) terms.at(term) = block_tallies_.result(TOTAL_COUNT + term);
  return terms;
}

}  // namespace mdaccel
