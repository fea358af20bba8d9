// The first and the last kernels of a step. The first place and orient the sites. The last turn the ledgers into
// forces.
#include "kernels/atoms/postype.h"
#include "kernels/domain/box_state.h"
#include "potentials/amoeba/frames.cl"
#include "potentials/amoeba/rows.cl"

// Leads from an atom to its van der Waals site.
typedef struct {
  real3 offset;
  int vdw_class;
} Reduction;

// Fills in this rank's rows of `places`, and starts the step's progress.
KERNEL place_sites(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, const int slot,
                   GLOBAL const Status* status, GLOBAL const coord3* positions, GLOBAL const int* host_index,
                   GLOBAL const int* ids, GLOBAL const SiteRecord* records, GLOBAL Place* places,
                   GLOBAL int* rows_of_ids) {
  const int i = thread_index(), halts = is_halted(status, slot);
  if (i == 0) {
    const AmoebaProgress fresh = {halts, halts, 0, 0, 0, 0, 0, 0, 0};
    *progress = fresh;
  }
  if (i >= launch.rows_of_rank || halts) return;
  Place place = {{0, 0, 0}, 0, 0};
  const int id = i < launch.owned ? ids[host_index[i]] : 0;
  if (id > 0 && id < launch.ids && records[id].kind > 0) {
    place.position = positions[i], place.id = id, place.kind = records[id].kind;
    rows_of_ids[id] = launch.first_row + i;
  }
  places[launch.first_row + i] = place;
}

// Takes up the other ranks' rows.
KERNEL find_rows(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const Place* places,
                 GLOBAL int* rows_of_ids) {
  const int row = thread_index();
  if (row < launch.rows && !progress->is_halted && places[row].id != 0) rows_of_ids[places[row].id] = row;
}

// Returns -1 for an atom that no rank has.
DEVICE int row_with_id(const int id, const AmoebaLaunch launch, GLOBAL const Place* places,
                       GLOBAL const int* rows_of_ids) {
  const int row = id < launch.ids ? rows_of_ids[id] : 0;
  return row < launch.rows && places[row].id == id ? row : -1;
}

DEVICE real nearest_image(const accum d, const int axis, GLOBAL const BoxState* box) {
  return d - rint(d * box->inverse[axis]) * to_length(box->bounds.high[axis] - box->bounds.low[axis]);
}

DEVICE Links arms_of(const Place place, const SiteRecord record, const AmoebaLaunch launch,
                     GLOBAL AmoebaProgress* progress, GLOBAL const BoxState* box, GLOBAL const Place* places,
                     GLOBAL const int* rows_of_ids) {
  Links arms;
  UNROLLED for (int link = 0; link < SITE_LINKS; ++link) {
    arms.at[link] = no_vector();
    if (record.links[link] == 0) continue;
    const int row = row_with_id(record.links[link], launch, places, rows_of_ids);
    if (row < 0) progress->lacks_site = 1;
    const accum3 d = displacement(place.position, places[max(row, 0)].position);
    arms.at[link] = launch.is_periodic
                        ? make_real3(nearest_image(d.x, 0, box), nearest_image(d.y, 1, box), nearest_image(d.z, 2, box))
                        : narrowed(d);
  }
  return arms;
}

// Fills in all rows of `sites` and `reductions`, and clears the owned atoms' ledgers.
KERNEL orient_sites(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const Status* status,
                    GLOBAL const SiteRecord* records, GLOBAL const SiteKind* kinds, GLOBAL const Place* places,
                    GLOBAL const int* rows_of_ids, GLOBAL const Multipole* local_moments, GLOBAL Site* sites,
                    GLOBAL Reduction* reductions, GLOBAL Ledger* ledgers) {
  const int row = thread_index(), i = row - launch.first_row;
  if (row >= launch.rows || progress->is_halted) return;
  const Place place = places[row];
  const SiteRecord record = records[place.id];
  GLOBAL const SiteKind* kind = kinds + place.kind;
  const Links arms = arms_of(place, record, launch, progress, BOX_OF(status), places, rows_of_ids);
  const bool is_chiral = record.frame == FRAME_Z_THEN_X && record.links[LINK_Y] != 0;
  const Site site = {oriented(local_moments[place.id], record.frame, is_chiral, arms),
                     {kind->damping[0], kind->damping[1]}};
  sites[row] = site;
  const Reduction reduction = {real3_times(1 - kind->reduction, arms.at[LINK_PARENT]), kind->vdw_class};
  reductions[row] = reduction;
  if (i < 0 || i >= launch.owned) return;
  if (place.id == 0) progress->lacks_site = 1;
  const Ledger blank = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0, 0, 0, 0}, {0, 0, 0, 0, 0, 0}};
  ledgers[i] = blank;
}

// Finds each packed atom's row, and packs its van der Waals site with the class in place of the type.
KERNEL pack_sites(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, const int count,
                  GLOBAL const PosType* postypes, GLOBAL const int* host_index, GLOBAL const int* ids,
                  GLOBAL const Place* places, GLOBAL const int* rows_of_ids, GLOBAL const Reduction* reductions,
                  GLOBAL int* packed_rows, GLOBAL PosType* reduced) {
  const int j = thread_index();
  if (j >= count || progress->is_halted) return;
  const int row = max(row_with_id(ids[host_index[j]], launch, places, rows_of_ids), 0);
  const Reduction reduction = reductions[row];
  PosType site = postypes[j];
  site.x += to_packed_coord(to_coord(reduction.offset.x));
  site.y += to_packed_coord(to_coord(reduction.offset.y));
  site.z += to_packed_coord(to_coord(reduction.offset.z));
  site.w = reduction.vdw_class;
  packed_rows[j] = row, reduced[j] = site;
}

// Passes each owned site's torque, and a share of the force on its van der Waals site, on to its links.
KERNEL resolve_torques(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const Status* status,
                       GLOBAL const SiteRecord* records, GLOBAL const SiteKind* kinds, GLOBAL const Place* places,
                       GLOBAL const int* rows_of_ids, GLOBAL Ledger* ledgers, GLOBAL Links* passed_on) {
  const int i = thread_index(), row = launch.first_row + i;
  if (i >= launch.owned) return;
  const SiteRecord record = records[places[row].id];
  GLOBAL Ledger* ledger = ledgers + i;
  const Links arms = arms_of(places[row], record, launch, progress, BOX_OF(status), places, rows_of_ids);
  Links forces = forces_of_torque(narrowed(ledger->torque), record.frame, arms);
  Symmetric v = {0, 0, 0, 0, 0, 0};
  UNROLLED for (int link = LINK_Z; link <= LINK_Y; ++link) add_outer(&v, arms.at[link], forces.at[link]);
  const real virial[6] = {v.xx, v.yy, v.zz, v.xy, v.xz, v.yz};
  UNROLLED for (int k = 0; k < 6; ++k) ledger->virial[k] += virial[k];
  if (record.links[LINK_PARENT] != 0)
    forces.at[LINK_PARENT] = real3_times(1 - kinds[record.kind].reduction, narrowed(ledger->on_reduced));
  accum3 own = add_scaled(ledger->force, 1, ledger->on_reduced);
  UNROLLED for (int link = 0; link < SITE_LINKS; ++link) own = add_scaled(own, -1, widened(forces.at[link]));
  ledger->force = own;
  passed_on[row] = forces;
}

// Gives each owned atom its force.
KERNEL collect_forces(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, const int adds,
                      GLOBAL const SiteRecord* records, GLOBAL const int* relatives, GLOBAL const Place* places,
                      GLOBAL const int* rows_of_ids, GLOBAL const Ledger* ledgers, GLOBAL const Links* passed_on,
                      GLOBAL accum3* forces) {
  const int i = thread_index();
  if (i >= launch.owned) return;
  GLOBAL const SiteRecord* record = records + places[launch.first_row + i].id;
  accum3 force = ledgers[i].force;
  for (int k = record->first_referrer; k < record->first_partner; ++k) {
    const int row = row_with_id(relatives[k] / SITE_LINKS, launch, places, rows_of_ids);
    if (row >= 0) force = add_scaled(force, 1, widened(passed_on[row].at[relatives[k] % SITE_LINKS]));
  }
  forces[i] = adds ? add_scaled(forces[i], 1, force) : force;
}

// Adds up the ledgers, and so many tallies of the mesh. The usual totals are followed by the energy of each term.
KERNEL sum_ledgers(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const Ledger* ledgers,
                   const int mesh_rows, GLOBAL const accum* mesh_tallies, GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index();
  accum sums[TOTAL_COUNT + AMOEBA_TERMS];
  accum* terms = sums + TOTAL_COUNT;
  UNROLLED for (int k = 0; k < 6; ++k) sums[1 + k] = i < launch.owned ? ledgers[i].virial[k] : 0;
  UNROLLED for (int k = 0; k < AMOEBA_TERMS; ++k) terms[k] = i < launch.owned ? ledgers[i].energies[k] : 0;
  for (int row = i; row < mesh_rows; row += block_count() * BLOCK_SIZE) {
    terms[TERM_DISPERSION] += mesh_tallies[row * TALLY_COUNT];
    UNROLLED for (int k = 1; k < TALLY_COUNT; ++k) sums[k] += mesh_tallies[row * TALLY_COUNT + k];
  }
  sums[0] = terms[TERM_BUFFERED] + terms[TERM_DISPERSION];
  sums[TALLY_COUNT] = terms[TERM_REPULSION] + terms[TERM_MULTIPOLE] + terms[TERM_POLARIZATION] + terms[TERM_TRANSFER];
  store_block_results(sums, TOTAL_COUNT + AMOEBA_TERMS, 0, block_sums, scratch);
}
