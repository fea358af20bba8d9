#include "lammps/core/host_mirror.h"

#include <algorithm>

#include "atom_vec.h"
#include "lammps/core/session.h"

namespace mdaccel::lammps {
namespace {

// LAMMPS's ghost exchange works on fractional coordinates in a triclinic box.
template <typename Work>
void in_fractional_coordinates(LAMMPS* lmp, const Work& work) {
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(lmp->atom->nlocal);
  work();
  if (lmp->domain->triclinic != 0) lmp->domain->lamda2x(lmp->atom->nlocal + lmp->atom->nghost);
}

LAMMPS_NS::imageint with_crossings(LAMMPS_NS::imageint image, int shift, int crossings) {
  const auto field = static_cast<LAMMPS_NS::imageint>(IMGMASK) << shift;
  const auto count = static_cast<LAMMPS_NS::imageint>(((image >> shift) + crossings) & IMGMASK);
  return (image & ~field) | count << shift;
}

}  // namespace

void HostMirror::adopt_host_build() {
  const double* x = flat(lmp_->atom->x);
  anchors_.assign(x, x + 3 * static_cast<std::size_t>(lmp_->atom->nlocal));
  session_.load(Ghosts::on_device);
  stamp_ = BuildStamp(lmp_);
  host_build_current_ = true;
}

void HostMirror::swap_in_anchors() { std::swap_ranges(anchors_.begin(), anchors_.end(), flat(lmp_->atom->x)); }

void HostMirror::resume() {
  if (BuildStamp(lmp_) != stamp_) return adopt_host_build();
  if (session_.holds_resident_atoms()) return;
  swap_in_anchors();
  session_.load(Ghosts::on_device);
  swap_in_anchors();
  session_.system().atoms().positions.on_host(Access::overwrite);
  session_.system().sites().atoms_changed();
}

void HostMirror::bring_array(AtomArray& array, unsigned data, const Needs& needs) {
  if (((needs.reads | needs.writes) & data) == 0) return;
  if (!array.is_current_on_host()) session_.report().note_copy();
  array.on_host((needs.writes & data) != 0 ? Access::modify : Access::read);
}

void HostMirror::add_crossings_to_image_flags() {
  session_.system().atoms().take_crossings([images = lmp_->atom->image](int atom, int a, int b, int c) {
    images[atom] = with_crossings(with_crossings(with_crossings(images[atom], 0, a), IMGBITS, b), IMG2BITS, c);
  });
}

void HostMirror::bring(const Needs& needs) {
  Atoms& atoms = session_.system().atoms();
  const bool wants_neighbors = (needs.reads & neighbors) != 0;
  // Ghosts are made of the owned atoms' positions, and may carry their velocities.
  const Needs all = needs | Needs{wants_neighbors ? positions | velocities : 0U};
  if (!atoms.positions.is_current_on_host()) ghosts_current_ = false;
  if (((all.reads | all.writes) & positions) != 0) add_crossings_to_image_flags();
  bring_array(atoms.positions, positions, all);
  bring_array(atoms.velocities, velocities, all);
  bring_array(atoms.forces, forces, all);
  if (wants_neighbors) refresh_neighbors();
  if ((needs.writes & attributes) != 0) atoms.attributes_changed();
  if ((needs.writes & (positions | attributes)) != 0) session_.system().sites().atoms_changed();
}

void HostMirror::refresh_neighbors() {
  if (!host_build_current_) repeat_last_rebuild();
  if (!ghosts_current_) lmp_->comm->forward_comm();
  ghosts_current_ = true;
}

void HostMirror::repeat_last_rebuild() {
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  LAMMPS_NS::Neighbor& neighbor = *lmp_->neighbor;
  const std::vector<double>& anchors = session_.system().atoms().anchors_on_host();
  anchors_ = anchors;
  swap_in_anchors();
  in_fractional_coordinates(lmp_, [&] {
    if (atom.map_style != LAMMPS_NS::Atom::MAP_NONE) atom.map_clear();
    atom.nghost = 0;
    atom.avec->clear_bonus();
    lmp_->comm->borders();
  });
  // The device has already counted this build.
  const auto counters = std::make_tuple(neighbor.ago, neighbor.ncalls, neighbor.lastcall);
  neighbor.build(1);
  std::tie(neighbor.ago, neighbor.ncalls, neighbor.lastcall) = counters;
  swap_in_anchors();
  anchors_ = anchors;
  stamp_ = BuildStamp(lmp_);
  host_build_current_ = true;
  ghosts_current_ = false;
}

bool HostMirror::rebuild_on_device() {
  if (!session_.system().rebuild(true)) return false;
  LAMMPS_NS::Neighbor& neighbor = *lmp_->neighbor;
  ++neighbor.ncalls;
  neighbor.lastcall = lmp_->update->ntimestep;
  stamp_ = BuildStamp(lmp_);
  host_build_current_ = false;
  return true;
}

void HostMirror::rebuild_on_host() {
  LAMMPS_NS::Modify& modify = *lmp_->modify;
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  bring({0, positions | velocities});
  if (modify.n_pre_exchange > 0) {
    bring(everything);
    modify.pre_exchange();
  }
  in_fractional_coordinates(lmp_, [&] {
    lmp_->domain->pbc();
    if (lmp_->domain->box_change != 0) {
      lmp_->domain->reset_box();
      lmp_->comm->setup();
      if (lmp_->neighbor->style != LAMMPS_NS::Neighbor::NSQ) lmp_->neighbor->setup_bins();
    }
    lmp_->comm->exchange();
    if (atom.sortfreq > 0 && lmp_->update->ntimestep >= atom.nextsort) atom.sort();
    lmp_->comm->borders();
  });
  if (modify.n_pre_neighbor > 0) modify.pre_neighbor();
  lmp_->neighbor->build(1);
  if (modify.n_post_neighbor > 0) modify.post_neighbor();
  adopt_host_build();
  ghosts_current_ = true;
}

}  // namespace mdaccel::lammps
