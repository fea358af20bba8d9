#include "lammps/core/computes/tallies/tallied_terms.h"

#include <algorithm>

#include "lammps/core/bind/sampling/tallying_fix.h"

namespace mdaccel::lammps {
namespace {

// A fix keeps the lengths of its per-atom arrays protected.
struct TallyLengths : Fix {
  static std::size_t of(const Fix& fix, TallyKind kind) {
    return fix.*(kind == TallyKind::energy   ? &TallyLengths::maxeatom
                 : kind == TallyKind::virial ? &TallyLengths::maxvatom
                                             : &TallyLengths::maxcvatom);
  }
};

}  // namespace

TalliedTerms::TalliedTerms(LAMMPS* lmp, Sampler& sampler, TallyKind kind, std::vector<std::string> keywords)
    : lmp_(lmp),
      sampler_(sampler),
      kind_(kind),
      keywords_(std::move(keywords)),
      slots_(term_slots(lmp)),
      sum_(sampler.system(), kind) {}

bool TalliedTerms::includes(const std::string& keyword) const {
  return keywords_.empty() || std::any_of(keywords_.begin(), keywords_.end(), [&](const std::string& word) {
           return word == keyword || (word == "virial" && keyword != "ke");
         });
}

bool TalliedTerms::renew() {
  const std::uint64_t revision = sampler_.revision();
  if (std::exchange(revision_, revision) == revision) return false;
  if (!sampler_.is_rehearsing() && sampler_.session().step_of_atom_tallies != lmp_->update->ntimestep) {
    throw SharedError(
        "per-atom energy or stress is read before the step's forces; define that compute under 'suffix off' to get the "
        "values of an earlier step");
  }
  sum_.clear();
  System& system = sampler_.system();
  for (std::size_t index = 0; index < system.term_count() && includes("pair"); ++index)
    sum_.add(system.counted_term(index));
  for (const TermSlot& slot : slots_) {
    if (!slot.is_on_device() || slot.is_switched_off) continue;
    const std::vector<ForceTerm*>& terms = slot.style->latest_terms;
    const std::string kind = slot.name.substr(0, slot.name.find(' '));
    for (const ForceTerm* term : terms) {
      // The second term of a CHARMM dihedral is its 1-4 pairs, which LAMMPS counts with the pair style.
      if (includes(kind == "dihedral" && term != terms.front() ? "pair" : kind)) sum_.add(*term);
    }
  }
  if (includes("fix")) {
    for (Fix* fix : fixes_of(*lmp_->modify)) add_fix(*fix);
  }
  sum_.finish();
  return true;
}

void TalliedTerms::add_fix(Fix& fix) {
  const bool is_energy = kind_ == TallyKind::energy;
  if (!(is_energy ? fix.energy_peratom_flag && fix.thermo_energy : fix.virial_peratom_flag && fix.thermo_virial))
    return;
  if (auto* tallying = dynamic_cast<TallyingFix*>(&fix)) {
    const TallyingFix::AtomTallies& latest = tallying->atom_tallies();
    if ((is_energy ? latest.eflag : latest.vflag) != 0) {
      if (latest.step == lmp_->update->ntimestep && latest.is_rehearsed == sampler_.is_rehearsing()) {
        if (latest.term != nullptr) sum_.add(*latest.term);
        if (latest.rows != nullptr) sum_.add(*latest.rows);
        return;
      }
      // The fix has yet to act on this step, and LAMMPS would take what it tallied last.
      tallying->hand_tallies_to_host();
    }
  }
  const bool has_centroids = kind_ == TallyKind::centroid_virial && fix.centroidstressflag == LAMMPS_NS::CENTROID_AVAIL;
  const TallyKind given = is_energy || has_centroids ? kind_ : TallyKind::virial;
  const double* rows = is_energy ? fix.eatom : flat(has_centroids ? fix.cvatom : fix.vatom);
  if (rows != nullptr) sum_.add(rows, std::min<std::size_t>(lmp_->atom->nlocal, TallyLengths::of(fix, given)), given);
}

}  // namespace mdaccel::lammps
