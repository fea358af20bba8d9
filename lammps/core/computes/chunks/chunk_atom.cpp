#include "lammps/core/computes/chunks/chunk_atom.h"

#include <map>
#include <optional>
#include <tuple>

#include "arg_info.h"
#include "fix_store_atom.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/sources.h"
#include "lib/output/chunks/chunk_ids.h"
#include "memory.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::ArgInfo;

MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, which);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, argindex);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, cfvid);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, binflag);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, regionflag);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, idregion);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, nchunkflag);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, discard);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, limit);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, scaleflag);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, pbcflag);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, ndim);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, dim);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, nlayers);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, minflag);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, offset);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, invdelta);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, sorigin);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, sradmin);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, sinvrad);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, nsbin);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, corigin);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, cradmin);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, cinvrad);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, ncbin);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, fixstore);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, lockfix);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, lockstart);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, invoked_setup);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, invoked_ichunk);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, molcheck);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, hash);
MDACCEL_OPEN_ANY_MEMBER(ComputeChunkAtom, bin_volumes);

// These are the CPU style's codes for its keywords.
namespace chunk_codes {
constexpr int from_lower_face = 0;
constexpr int reduced_units = 2;
constexpr int discards_none = 0;
constexpr int discards_mixed = 1;
constexpr int discards_all = 2;
constexpr int once = 0;
constexpr int each_window = 1;
}  // namespace chunk_codes

// Earlier releases hold this map by a pointer.
template <typename Map>
std::vector<int> original_chunk_ids(const Map& numbers) {
  if constexpr (std::is_pointer_v<Map>) {
    return original_chunk_ids(*numbers);
  } else {
    std::vector<int> ids;
    ids.reserve(numbers.size());
    for (const auto& [id, number] : numbers) ids.push_back(static_cast<int>(id));
    return ids;
  }
}

}  // namespace

std::string word_of_input(int kind, const std::string& id, int index) {
  const char* prefix = kind == ArgInfo::COMPUTE ? "c_" : kind == ArgInfo::FIX ? "f_" : "v_";
  return prefix + id + (index > 0 && kind != ArgInfo::VARIABLE ? fmt::format("[{}]", index) : "");
}

struct ChunkAtom::OnDevice {
  explicit OnDevice(System& system) : ids(system.program(), system.atoms()) {}

  ChunkIds ids;
  /// This holds the step and the turn of the last choice, and says which atoms there were.
  std::optional<std::tuple<bigint, std::uint32_t, std::uint64_t, std::uint64_t>> chosen_at;
  /// These are the chunks that follow from that choice, once they are known.
  std::optional<Value> assigned;
  /// This is the step of the set-up whose IDs the device compresses to.
  std::optional<bigint> kept_at;
  /// This mirrors the CPU style's IDs for `ids once` or `ids nfreq`, as of the lock that began on `stored_at`.
  std::optional<Field> stored;
  std::optional<bigint> stored_at;
};

ChunkAtom* ChunkAtom::on_device(LAMMPS* lmp, const DataMaskSurvey& survey, const char* id) {
  auto* compute = dynamic_cast<ChunkAtom*>(lmp->modify->get_compute_by_id(id));
  return compute != nullptr && survey.can_sample(std::string("c_") + id) ? compute : nullptr;
}

ChunkAtom::OnDevice& ChunkAtom::state(Sampler& sampler) { return sampler.own<OnDevice>(this, sampler.system()); }

std::vector<std::string> ChunkAtom::atom_inputs() const {
  const int kind = this->*which_in(this);
  if (computeflag != 0) return {word_of_input(kind, this->*cfvid_in(this), this->*argindex_in(this))};
  if (this->*binflag_in(this) != 0) return {};
  return {kind == ArgInfo::TYPE ? "type" : "mol"};
}

bool ChunkAtom::can_run_with(const DataMaskSurvey& survey) const {
  // The CPU style then bounds its shells by the compressed number of chunks, on some steps and not on others.
  if (this->*which_in(this) == ArgInfo::BINSPHERE && compress != 0) return false;
  if (this->*regionflag_in(this) != 0) {
    LAMMPS_NS::Region* limits = domain->get_region_by_id(this->*idregion_in(this));
    if (limits == nullptr || !region_unsupported_reason(*limits).empty()) return false;
  }
  return SampledCompute::can_run_with(survey);
}

DataMask ChunkAtom::data_mask(const DataMaskSurvey& survey) const {
  const DataMask of_inputs = SampledCompute::data_mask(survey);
  if (this->*regionflag_in(this) == 0) return of_inputs;
  return of_inputs | survey.of_region(*domain->get_region_by_id(this->*idregion_in(this)));
}

// The CPU style warns of split molecules at its first assignment, which might otherwise never come.
void ChunkAtom::setup() {
  ComputeChunkAtom::setup();
  if (this->*molcheck_in(this) == 0) return;
  const Temporarily keeps_setup(this->*invoked_setup_in(this), this->*invoked_setup_in(this));
  const Temporarily keeps_assignment(this->*invoked_ichunk_in(this), this->*invoked_ichunk_in(this));
  setup_chunks();
  compute_ichunk();
}

void ChunkAtom::atoms_have_changed_ranks() {
  // IDs that are set once follow their atoms, and a negative step would have them set again.
  bigint& step = this->*invoked_ichunk_in(this);
  if (step == update->ntimestep) step = value_of("ids") == "once" ? MAXBIGINT : -1;
  // The CPU style restores stored IDs without making room for them.
  memory->grow(ichunk, atom->nmax, "chunk/atom:ichunk");
}

double ChunkAtom::compute_scalar() {
  Sampler* sampler = Sampler::serving(lmp, *this);
  if (sampler == nullptr) return ComputeChunkAtom::compute_scalar();
  invoked_scalar = update->ntimestep;
  return scalar = guarded(lmp, [&] { return count(*sampler); });
}

Value ChunkAtom::atom_value(Sampler& sampler, int /*column*/) { return chunks(sampler, 0).id; }

bool ChunkAtom::is_setup_due() {
  const bigint last = this->*invoked_setup_in(this);
  return last != update->ntimestep && this->*lockfix_in(this) == nullptr &&
         (this->*nchunkflag_in(this) != chunk_codes::once || last < 0);
}

void ChunkAtom::without_atoms(const std::function<void()>& work) {
  const Temporarily no_atoms(atom->nlocal, 0);
  const Temporarily is_set_up(this->*invoked_setup_in(this), update->ntimestep);
  const Temporarily is_assigned(this->*invoked_ichunk_in(this), update->ntimestep);
  work();
}

int ChunkAtom::count(Sampler& sampler) {
  const bool has_bins = this->*binflag_in(this) != 0;
  const bool scans_atoms = compress != 0 || (!has_bins && this->*which_in(this) != ArgInfo::TYPE);
  const auto scan = [&] {
    choose(sampler);
    return compress != 0 ? state(sampler).ids.in_use() : std::vector{state(sampler).ids.largest()};
  };
  if (sampler.is_rehearsing()) {
    if (scans_atoms && this->*nchunkflag_in(this) != chunk_codes::once) scan();
    return std::max(nchunk, 1);
  }
  if (!is_setup_due()) return nchunk;
  if (domain->box_change != 0) sampler.catch_up();
  state(sampler).chosen_at.reset();
  if (has_bins || !scans_atoms) {
    const Temporarily no_atoms(atom->nlocal, 0);
    const Temporarily no_region(this->*regionflag_in(this), 0);
    setup_chunks();
  }
  if (scans_atoms) set_up_for(scan());
  state(sampler).assigned.reset();
  // Host code that follows on this step must not take the stand-ins' IDs for those of its atoms.
  this->*invoked_ichunk_in(this) = -1;
  return nchunk;
}

// One stand-in atom for each ID, as its molecule, leads the CPU style through its limits and its compression.
void ChunkAtom::set_up_for(const std::vector<int>& ids) {
  std::vector<LAMMPS_NS::tagint> molecules(ids.begin(), ids.end());
  std::vector<int> masks(ids.size(), groupbit);
  const bool has_bins = this->*binflag_in(this) != 0;
  const double bin_volume = chunk_volume_scalar;
  const Temporarily atoms(atom->nlocal, static_cast<int>(ids.size()));
  const Temporarily room(atom->nmax, std::max(atom->nmax, atom->nlocal));
  const Temporarily their_molecules(atom->molecule, molecules.data());
  const Temporarily their_masks(atom->mask, masks.data());
  const Temporarily by_molecule(this->*which_in(this), int{ArgInfo::MOLECULE});
  const Temporarily no_bins(this->*binflag_in(this), 0);
  const Temporarily no_region(this->*regionflag_in(this), 0);
  const Temporarily limits(this->*limit_in(this), has_bins ? 0 : this->*limit_in(this));
  this->*invoked_setup_in(this) = -1;
  setup_chunks();
  if (has_bins) chunk_volume_scalar = bin_volume;
}

SpatialBins ChunkAtom::bins() {
  const int kind = this->*which_in(this);
  const int rule = this->*discard_in(this);
  SpatialBins grid;
  grid.is_reduced = this->*scaleflag_in(this) == chunk_codes::reduced_units;
  grid.is_periodic = {domain->xperiodic != 0, domain->yperiodic != 0, domain->zperiodic != 0};
  grid.is_triclinic = domain->triclinic != 0;
  grid.takes_nearest_image = this->*pbcflag_in(this) != 0;
  const bool keeps_radii = rule != chunk_codes::discards_all;
  if (kind == ArgInfo::BINSPHERE) {
    grid.radial_axes = {0, 1, 2};
    std::copy_n(this->*sorigin_in(this), 3, grid.center.begin());
    grid.shells = {this->*sradmin_in(this), this->*sinvrad_in(this), this->*nsbin_in(this), keeps_radii, keeps_radii};
    return grid;
  }
  for (int k = 0; k < this->*ndim_in(this); ++k) {
    const int axis = (this->*dim_in(this))[k];
    // Under `discard mixed` the CPU style drops the atoms above the last layer, with or without a bound.
    const bool keeps_all = rule == chunk_codes::discards_none;
    const bool keeps_below = keeps_all || (rule == chunk_codes::discards_mixed &&
                                           (this->*minflag_in(this))[axis] == chunk_codes::from_lower_face);
    grid.layers.push_back({axis,
                           {(this->*offset_in(this))[k], (this->*invdelta_in(this))[k], (this->*nlayers_in(this))[k],
                            keeps_below, keeps_all}});
  }
  if (kind != ArgInfo::BINCYLINDER) return grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == grid.layers.front().axis) continue;
    grid.radial_axes.push_back(axis);
    grid.center[axis] = (this->*corigin_in(this))[axis];
  }
  grid.shells = {this->*cradmin_in(this), this->*cinvrad_in(this), this->*ncbin_in(this), keeps_radii, keeps_radii};
  return grid;
}

void ChunkAtom::choose(Sampler& sampler) {
  const Atoms& atoms = sampler.system().atoms();
  const std::tuple now{update->ntimestep, sampler.system().context().status().turn, atoms.generation(),
                       atoms.migrations()};
  OnDevice& own = state(sampler);
  if (own.chosen_at == now) return;
  ChunkChoice choice = this->*binflag_in(this) != 0 ? choose_bin(bins()) : ChunkChoice{sampler.of(atom_inputs().at(0))};
  if (this->*regionflag_in(this) != 0) {
    LAMMPS_NS::Region& limits = *domain->get_region_by_id(this->*idregion_in(this));
    if (!region_depends_on_time_alone(lmp, limits)) sampler.catch_up();
    choice.is_included = choice.is_included * sampler.formulas().of_region(limits);
  }
  own.ids.choose(choice, group_bits_of(*this));
  own.chosen_at = now;
  own.assigned.reset();
}

Value ChunkAtom::assigned_ids(Sampler& sampler) {
  choose(sampler);
  OnDevice& own = state(sampler);
  if (own.assigned) return *own.assigned;
  const bool keeps_strays = this->*discard_in(this) == chunk_codes::discards_none;
  if (compress == 0) return own.assigned.emplace(own.ids.limited(nchunk, keeps_strays ? nchunk : 0));
  const bigint last_setup = this->*invoked_setup_in(this);
  if (std::exchange(own.kept_at, last_setup) != last_setup) own.ids.keep(original_chunk_ids(this->*hash_in(this)));
  return own.assigned.emplace(own.ids.compressed(keeps_strays && this->*binflag_in(this) == 0 ? nchunk : 0));
}

Value ChunkAtom::ids(Sampler& sampler) {
  const bool is_once = idsflag == chunk_codes::once;
  const bool is_locked = idsflag == chunk_codes::each_window && this->*lockfix_in(this) != nullptr;
  LAMMPS_NS::FixStoreAtom* store = this->*fixstore_in(this);
  if (store == nullptr || (!is_once && !is_locked)) return assigned_ids(sampler);
  OnDevice& own = state(sampler);
  if (!own.stored) {
    own.stored.emplace(sampler.system().atoms().fields, FieldTraits{AtomArray::Element::accum, 1, AtMigration::follows},
                       [store] { return store->vstore; });
  }
  const bigint start = is_once ? 0 : this->*lockstart_in(this);
  const bool is_new = std::exchange(own.stored_at, start) != start;
  if (is_once ? this->*invoked_ichunk_in(this) >= 0 : update->ntimestep > start) {
    // If the device has missed the start of this window, host code has stored its IDs.
    if (is_new && !is_once) own.stored->on_host(Access::overwrite);
    return values::number_in(*own.stored);
  }
  Value assigned = assigned_ids(sampler);
  sampler.system().run(0, [&](Task& task) { task.store(assigned, {*own.stored, Access::overwrite}, 1, 0); });
  if (is_once && !sampler.is_rehearsing()) this->*invoked_ichunk_in(this) = 0;
  return assigned;
}

void ChunkAtom::return_ids(Sampler& sampler) {
  if (std::optional<Field>& stored = state(sampler).stored; stored && !stored->is_current_on_host()) {
    sampler.session().report().note_copy();
    stored->on_host(Access::read);
  }
}

bool ChunkAtom::volumes_follow_box() {
  return this->*binflag_in(this) != 0 && this->*scaleflag_in(this) == chunk_codes::reduced_units &&
         domain->box_change_size != 0;
}

Value ChunkAtom::volume_scale() { return volumes_follow_box() ? reduced_volume_scale(bins()) : 1; }

double ChunkAtom::fit_volumes() {
  if (!volumes_follow_box()) return 1;
  (this->*bin_volumes_in(this))();
  return reduced_volume_scale(bins(), {domain->xprd, domain->yprd, domain->zprd});
}

void add_chunk_atom(LAMMPS* lmp) { add_compute<ChunkAtom>(lmp, "chunk/atom", Reach::owned_atoms); }

}  // namespace mdaccel::lammps
