#include "lib/api/engine.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "lib/api/model_checks.h"
#include "lib/api/pppm_choice.h"
#include "lib/core/error.h"
#include "lib/domain/box_geometry.h"

namespace mdaccel {
namespace {

// PPPM's error grows with the fifth power of the mesh's spacing, and so by 60% over this stretch of the box.
constexpr double most_stretch_of_mesh = 0.1;
// The whole mesh is on the device and wraps around, so a stencil may start this many points away from it.
constexpr int farthest_mesh_point = 1 << 20;

Model with_checked_force_field(Model model) {
  check_force_field(model);
  return model;
}

// Returns from how many bonds away partners differ from other pairs.
int depth_of(const SpecialBonds& weights) {
  int depth = 3;
  while (depth > 0 && weights.lj.at(depth - 1) == 1 && weights.coul.at(depth - 1) == 1) --depth;
  return depth;
}

template <typename Value>
Value* data_or_null(std::vector<Value>& values) {
  return values.empty() ? nullptr : values.data();
}

}  // namespace

Engine::Engine(Model given, const DeviceRequest& request)
    : model(with_checked_force_field(std::move(given))),
      forces(atom_count()),
      parts_(PotentialRecipe::parts_of(model.potential, {model.units})),
      bonded_types_{read_bonded_types("bond", model.bonds.coefficients),
                    read_bonded_types("angle", model.angles.coefficients),
                    read_bonded_types("dihedral", model.dihedrals.coefficients),
                    read_bonded_types("improper", model.impropers.coefficients)},
      constraints_(model, bonded_types_[0], bonded_types_[1]),
      partners_(model.bonds, atom_count(), depth_of(model.special_bonds)),
      context(choose_device(request)),
      system(context, [this] { return host_atoms(); }),
      types_(model.types),
      ids_(atom_count()) {
  check_parts();
  for (int& type : types_) ++type;
  std::iota(ids_.begin(), ids_.end(), 1);
  gather_bonded_parts();
  if (model.kspace) others_.push_back(&pppm_.emplace(context, system.atoms(), system.packed()));
  system.set_term_count(parts_.size());
  system.program().update_lists = [this](ListUpdate update, std::int64_t /*step*/, Haste haste) {
    check_faults();
    if (update == ListUpdate::finish_rebuild) --neighbor_builds_;
    rebuild(haste);
  };
}

double Engine::ewald_cutoff() const {
  double cutoff = 0;
  for (const PotentialPart& part : parts_) {
    require_of_model(cutoff == 0 || part.ewald_cutoff == 0, "only one pair style may have a long-range Coulomb term");
    cutoff = std::max(cutoff, part.ewald_cutoff);
  }
  return cutoff;
}

void Engine::check_parts() const {
  for (const PotentialPart& part : parts_) {
    require_of_model(part.potential->coulomb_formula() == nullptr || !model.charges.empty(),
                     "its potential has a Coulomb term, but it has no charges");
    require_of_model(part.potential->traits().extra != ExtraData::radius || !model.radii.empty(),
                     "its potential reads the atoms' radii, but it has none");
  }
  require_of_model(ewald_cutoff() == 0 || model.kspace, "a pair style with coul/long needs kspace");
  require_of_model(ewald_cutoff() > 0 || !model.kspace, "kspace needs a pair style with coul/long");
}

void Engine::check_new_box(const Box& box) const {
  check_box(box);
  require_of_model(!model.kspace || box.periodic == Box().periodic, "PPPM needs a periodic box");
}

HostAtoms Engine::host_atoms() {
  HostAtoms atoms;
  atoms.owned = static_cast<int>(atom_count());
  atoms.type_count = model.potential->type_count();
  atoms.positions = model.positions.front().data();
  atoms.velocities = model.velocities.empty() ? nullptr : model.velocities.front().data();
  atoms.forces = forces.front().data();
  atoms.types = types_.data();
  atoms.ids = ids_.data();
  atoms.masses = data_or_null(model.masses);
  atoms.charges = data_or_null(model.charges);
  atoms.radii = data_or_null(model.radii);
  atoms.coulomb_constant = model.units.qqr2e;
  atoms.special_counts = data_or_null(partners_.counts);
  atoms.special_ids = data_or_null(partners_.ids);
  atoms.special_stride = partners_.stride;
  return atoms;
}

// `type_of` gives a term's type within the potential, or -1 to leave it out.
void Engine::add_bonded_part(BondedPotential potential, const Bonded& terms,
                             const std::function<int(std::size_t)>& type_of) {
  const std::size_t width = potential.formula.num_atoms;
  std::vector<int> rows;
  for (std::size_t term = 0; term < terms.types.size(); ++term) {
    if (type_of(term) < 0) continue;
    rows.push_back(type_of(term));
    rows.insert(rows.end(), &terms.atoms[width * term], &terms.atoms[width * term] + width);
    rows.push_back(0);
  }
  if (rows.empty()) return;
  auto force = std::make_unique<BondedForce>(context, system.atoms(), system.packed());
  others_.push_back(force.get());
  bonded_.push_back({std::move(potential), {std::move(rows)}, std::move(force)});
}

// The types of one kind that share a formula make one term.
void Engine::gather_bonded_parts() {
  const std::array<const Bonded*, 4> kinds{&model.bonds, &model.angles, &model.dihedrals, &model.impropers};
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    const Bonded& terms = *kinds[kind];
    const std::vector<BondedType>& types = bonded_types_[kind].types;
    std::map<std::string, std::vector<int>> types_of_formula;
    for (std::size_t type = 0; type < types.size(); ++type) {
      if (const auto& own = types[type].potential)
        types_of_formula[own->formula.file].push_back(static_cast<int>(type));
    }
    for (const auto& entry : types_of_formula) {
      BondedPotential potential = types[entry.second.front()].potential.value();
      potential.parameters.clear();
      potential.table = bonded_types_[kind].table;
      std::vector<int> place_of_type(types.size(), -1);
      int places = 0;
      for (const int type : entry.second) {
        const std::vector<double>& own = types[type].potential.value().parameters;
        potential.parameters.insert(potential.parameters.end(), own.begin(), own.end());
        place_of_type[type] = places++;
      }
      add_bonded_part(std::move(potential), terms, [&](std::size_t term) {
        const bool is_held =
            (kind == 0 && constraints_.holds_bond[term]) || (kind == 1 && constraints_.holds_angle[term]);
        return is_held ? -1 : place_of_type[terms.types[term]];
      });
    }
  }

  const std::vector<BondedType>& dihedrals = bonded_types_[2].types;
  if (std::none_of(dihedrals.begin(), dihedrals.end(), [](const BondedType& type) { return type.weight_14 > 0; }))
    return;
  const auto charmm =
      std::find_if(parts_.begin(), parts_.end(), [](const auto& part) { return !part.pairs_14.empty(); });
  const char* coulomb = charmm != parts_.end() ? charmm->potential->coulomb_formula() : nullptr;
  require_of_model(coulomb != nullptr, "a charmm dihedral with a weight needs a pair style lj/charmm/coul/...");
  require_of_model(model.special_bonds.lj[2] == 0 && model.special_bonds.coul[2] == 0,
                   "a charmm dihedral with a weight needs special bonds with the 1-4 weights 0");
  const bool is_implicit = std::string_view(coulomb) == "potentials/coulomb/implicit_solvent.cl";
  add_bonded_part(potential_of_ends(bonded_types_[2], charmm->pairs_14, is_implicit), model.dihedrals,
                  [&](std::size_t term) {
                    const int type = model.dihedrals.types[term];
                    return dihedrals[type].weight_14 > 0 ? type : -1;
                  });
}

ListRules Engine::list_rules(const PotentialPart& part, const PairForce::CutoffOf& cutoff_of) const {
  ListRules rules;
  const int types = part.potential->type_count();
  for (int pair = 0; pair < types * types; ++pair) {
    const double cutoff = cutoff_of(pair / types, pair % types);
    rules.cutoffs.push_back(cutoff > 0 ? cutoff + model.neighbors.skin : 0);
  }
  // As in LAMMPS, partners whose weights are both 0 are left out of all lists, unless a Coulomb term corrects for them.
  const bool keeps_all = std::any_of(parts_.begin(), parts_.end(), std::mem_fn(&PotentialPart::corrects_partners));
  const bool has_charges = part.potential->coulomb_formula() != nullptr;
  for (int level = 0; level < 3; ++level) {
    const double lj = model.special_bonds.lj.at(level);
    const double coul = model.special_bonds.coul.at(level);
    rules.special.at(level) = {keeps_all || lj != 0 || coul != 0, part.weighs_special_bonds ? lj : 1,
                               has_charges ? coul : 1};
  }
  return rules;
}

bool Engine::mesh_suits(const Box& box) const {
  if (!model.kspace) return true;
  if (!box_of_mesh_) return false;
  const BoxMatrix strain = strain_between(*box_of_mesh_, box);
  return std::all_of(strain.begin(), strain.end(), [](double part) { return std::abs(part) <= most_stretch_of_mesh; });
}

void Engine::load_pppm() {
  Pppm& pppm = pppm_.value();
  const std::vector<double>& q = model.charges;
  pppm.settings.box = model.box;
  pppm.settings.g_ewald = kspace_.gewald;
  pppm.settings.net_charge = std::accumulate(q.begin(), q.end(), 0.0);
  pppm.settings.sum_of_squared_charges = std::inner_product(q.begin(), q.end(), q.begin(), 0.0);
  pppm.mesh.size = kspace_.mesh;
  pppm.mesh.order = kspace_.order;
  // As in LAMMPS, 4 pi has nine digits, and the sum over aliases ends at a Gaussian's tail of 1e-7.
  pppm.mesh.strength = 12.5663706 / (4 * M_PI);
  pppm.mesh.alias_reach = kspace_.gewald / M_PI * std::pow(-std::log(1e-7), 0.25);
  pppm.mesh.lowest.fill(-farthest_mesh_point);
  pppm.mesh.highest.fill(farthest_mesh_point);
}

void Engine::load() {
  if (!mesh_suits(model.box)) {
    kspace_ = choose_pppm(model, ewald_cutoff());
    box_of_mesh_ = model.box;
  }
  parts_ = PotentialRecipe::parts_of(model.potential, {model.units, kspace_.gewald, context.format().precision});
  double reach = 0;
  const int types = model.potential->type_count();
  for (const PotentialPart& part : parts_) {
    const ManyBodyPotential* three_body = part.potential->three_body();
    for (int i = 0; i < types; ++i) {
      for (int j = 0; j < types; ++j)
        reach = std::max({reach, part.potential->cutoff(i, j), three_body != nullptr ? three_body->cutoff(i, j) : 0});
    }
  }
  require_of_model(reach > 0, "every cutoff of its potential is 0; without pair forces, use the pair style zero");

  Domain domain{model.box, 3, std::nullopt, reach + model.neighbors.skin};
  // A bonded term may join any image within this distance.
  domain.halo_cutoff = std::max({domain.cutoff, domain.length(0), domain.length(1), domain.length(2)});
  domain.is_triclinic = model.box.xy != 0 || model.box.xz != 0 || model.box.yz != 0 ||
                        (model.ensemble.press && model.ensemble.pressure_style == PressureStyle::tri);
  system.forget_sums();
  system.packed().box_is_on_device = false;
  system.load(domain);
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const PotentialPart& part = parts_[index];
    system.place_term_for(index, *part.potential).set_potential(part.potential, [&](const auto& cutoff_of) {
      return list_rules(part, cutoff_of);
    });
  }
  for (const BondedPart& part : bonded_) {
    part.force->set_potential(part.potential);
    part.force->set_terms(part.terms);
  }
  if (pppm_) load_pppm();
  system.program().schedule.age = 0;
}

void Engine::take_box() {
  if (system.packed().box_is_on_device) model.box = system.packed().fetch_box();
}

void Engine::rebuild(Haste haste) {
  take_box();
  PackedAtoms& packed = system.packed();
  if (!(model.box == packed.domain_at_sort().box)) {
    Domain domain = packed.domain();
    domain.box = model.box;
    packed.set_domain(domain);
  }
  ++neighbor_builds_;
  if (system.rebuild(Wrap::into_box, haste)) return;
  check_faults();
  throw Error("an atom is outside the box or its position is not a number; check the model and the timestep");
}

void Engine::check_lists_always() { system.program().schedule.settings = {model.neighbors.skin, 1, 0, /*check=*/true}; }

// The library's faults count atoms and types from 1, as LAMMPS does.
void Engine::check_faults() {
  std::optional<Fault> fault = system.take_fault();
  if (!fault) return;
  const std::array<int, 2> ids = std::exchange(fault->ids, {});
  for (int& type : fault->types) --type;
  std::string message = fault->message();
  message.pop_back();
  if (ids[0] != 0) message += (ids[1] != 0 ? ", atoms " : ", atom ") + std::to_string(ids[0] - 1);
  if (ids[1] != 0) message += " and " + std::to_string(ids[1] - 1);
  throw Error(message + ")");
}

void Engine::finish(const std::vector<BlockSums*>& more) {
  system.fetch_sums(more);
  check_faults();
  take_box();
  system.packed().box_is_on_device = false;
}

std::vector<ForceTerm*> Engine::terms() {
  std::vector<ForceTerm*> all;
  for (std::size_t index = 0; index < system.term_count(); ++index) all.push_back(&system.term(index));
  all.insert(all.end(), others_.begin(), others_.end());
  return all;
}

ForceTotals Engine::totals() {
  if (pppm_) pppm_->settings.box = model.box;
  ForceTotals sum;
  for (ForceTerm* term : terms()) {
    const TermTotals part = term->totals();
    sum.energy += part.energy + part.coulomb_energy;
    for (int k = 0; k < 6; ++k) sum.virial.at(k) += part.virial.at(k);
  }
  if (!std::isfinite(sum.energy + trace(sum.virial)))
    throw Error(
        "the energy or the virial is not a number; look for atoms on top of each other, and check the potential");
  return sum;
}

void Engine::bring_atoms_to_host() {
  system.atoms().positions.on_host(Access::read);
  system.atoms().velocities.on_host(Access::read);
}

}  // namespace mdaccel
