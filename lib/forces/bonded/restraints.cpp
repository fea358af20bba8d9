#include "lib/forces/bonded/restraints.h"

#include <algorithm>
#include <map>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {

std::vector<int> Restraints::find_atoms(const std::vector<HostRestraint>& restraints) {
  const AtomMap::View map = packed_.atom_map().view();
  std::vector<int> ids;
  for (const HostRestraint& restraint : restraints) ids.insert(ids.end(), restraint.atom, restraint.atom + 4);
  if (context_.device().is_on_standby()) return std::vector<int>(ids.size(), -1);
  context_.device().assign(found_, ids);
  kernel("find_restrained")({ids.size()}, static_cast<int>(ids.size()), map.bits, map.table, map.ids, found_);
  return context_.device().read<int>(found_, ids.size());
}

std::vector<int> Restraints::set(const std::vector<HostRestraint>& restraints, EvaluatedBy ranks) {
  using End = RestraintEnd<double, double, double>;
  const std::vector<int> found = find_atoms(restraints);
  const auto is_owned = [&](int atom) { return atom >= 0 && atom < atoms_.owned(); };
  KernelParams rows;
  std::map<int, std::vector<End>> ends_of_atom;
  int row = 0;
  for (std::size_t k = 0; k < restraints.size(); ++k) {
    const HostRestraint& given = restraints[k];
    const int* atom = &found[4 * k];
    const int members = given.kind == RESTRAIN_DIHEDRAL ? 4 : given.kind == RESTRAIN_ANGLE ? 3 : 2;
    if (ranks == EvaluatedBy::owner_of_second_atom ? !is_owned(atom[1]) : std::none_of(atom, atom + 3, is_owned))
      continue;
    if (std::count(atom, atom + members, -1) > 0) return {given.atom, given.atom + members};
    append(rows, context_.format().params<Restraint>([&](auto& p) {
      std::copy_n(given.stiffness, 2, p.stiffness);
      std::copy_n(given.target, 2, p.target);
      std::copy_n(atom, 4, p.atom);
      p.kind = given.kind;
      p.multiplicity = given.multiplicity;
    }));
    int counts = 1;
    for (int member = 0; member < members; ++member) {
      if (is_owned(atom[member])) ends_of_atom[atom[member]].push_back({row, member, std::exchange(counts, 0)});
    }
    ++row;
  }

  std::vector<int> starts{0};
  std::vector<End> ends;
  for (const auto& [atom, own] : ends_of_atom) {
    ends.insert(ends.end(), own.begin(), own.end());
    starts.push_back(static_cast<int>(ends.size()));
  }
  context_.device().assign(restraints_, rows);
  context_.device().assign(starts_, starts);
  context_.device().assign(ends_, ends);
  restrained_atoms_ = ends_of_atom.size();
  generation_ = atoms_.generation();
  return {};
}

void Restraints::follow(const Progress& progress) {
  RunProgress<double, double, double> run{};
  progress.store(context_.status(), run);
  program_.add(std::make_unique<PlainStage>([this, run] { run_ = run; }));
}

void Restraints::compute(Buffer& forces, ForceUpdate update, Tallies /*tallies*/) {
  check_order(update == ForceUpdate::add && generation_ == atoms_.generation(),
              "restraints follow the other forces, and are set again after each load of the atoms");
  const KernelParams launch = context_.format().params<RestraintLaunch>([&](auto& p) {
    p.run.wraps = run_.wraps;
    p.run.inverse_length = run_.inverse_length;
    p.run.first = run_.first;
    p.atoms = static_cast<int>(restrained_atoms_);
    p.slot = context_.status().slot();
  });
  // A rank without restraints takes part in the exchange too.
  const Buffer& positions = packed_.positions();
  kernel("apply_restraints")({restrained_atoms_}, launch, restraints_, starts_, ends_, packed_.device_index(),
                             positions, forces, room_for_totals(Tallies::totals, restrained_atoms_, TALLY_COUNT),
                             parts_.prepare(restrained_atoms_, RESTRAINT_KINDS), context_.status().for_reading());
}

}  // namespace mdaccel
