#include "lammps/granular/history_fix.h"

#include <algorithm>
#include <utility>

#include "lammps/core/bind/registry.h"
#include "lib/core/error.h"
#include "lib/core/temporarily.h"
#include "my_page.h"

namespace mdaccel::lammps {

// The fix keeps its plain name, by which a restart file finds it.
void HistoryFix::standing_in(LAMMPS* lmp, const std::function<void()>& work) {
  const std::string style = "NEIGH_HISTORY";
  const auto plain = fix_factories(lmp).find(style);
  const std::vector<Fix*> earlier = lmp->modify->get_fix_by_style("^" + style);
  fix_factories(lmp).set(style, create_style<HistoryFix, Fix>);
  try {
    work();
  } catch (...) {
    fix_factories(lmp).set(style, plain);
    throw;
  }
  fix_factories(lmp).set(style, plain);
  // A style on the device is initialised as if Newton's flag were on.
  for (Fix* fix : lmp->modify->get_fix_by_style("^" + style)) {
    if (std::count(earlier.begin(), earlier.end(), fix) == 0)
      dynamic_cast<HistoryFix&>(*fix).newton_pair = lmp->force->newton_pair;
  }
}

void HistoryFix::follow_pair_style(bool is_on_device, bool turns) {
  modify->fmask[modify->find_fix(id)] = is_on_device ? 0 : setmask();
  if (is_on_device) is_beside_list_ = false;
  goes_by_order = turns;
  // The file may be from a run with Newton's flag off, which keeps a history on each side of a border.
  comm_forward = turns && restart_reset != 0 && !has_been_set_up_ && newton_pair != 0 ? maxsize_restart() : 0;
}

void HistoryFix::share_restarted_contacts() {
  has_contacts_of_ghosts_ = !std::exchange(has_been_set_up_, true) && comm_forward > 0;
  if (has_contacts_of_ghosts_) comm->forward_comm(this);
}

int HistoryFix::pack_forward_comm(int count, int* atoms, double* buffer, int /*is_shifted*/, int* /*shift*/) {
  int size = 0;
  for (int k = 0; k < count; ++k) size += pack_exchange(atoms[k], buffer + size);
  return size;
}

void HistoryFix::unpack_forward_comm(int count, int first, double* buffer) {
  for (int i = first; i < first + count; ++i) buffer += unpack_exchange(i, buffer);
}

void HistoryFix::pre_exchange() {
  if (is_beside_list_) FixNeighHistory::pre_exchange();
}

void HistoryFix::post_neighbor() {
  is_beside_list_ = true;
  FixNeighHistory::post_neighbor();
}

void HistoryFix::get_contacts(int i, const granular::HistoryColumns& columns,
                              std::vector<HostContact>& contacts) const {
  for (std::ptrdiff_t k = 0; k < npartner[i]; ++k) {
    HostContact& contact = contacts.emplace_back(HostContact{static_cast<int>(partner[i][k])});
    for (std::size_t n = 0; n < columns.size(); ++n)
      contact.history[n] = columns[n] >= 0 ? valuepartner[i][k * dnum + columns[n]] : 0;
  }
}

void HistoryFix::clear_contacts() {
  std::fill_n(npartner, atom->nlocal, 0);
  ipage_atom->reset();
  dpage_atom->reset();
  has_contacts_of_ghosts_ = false;
  maxpartner = 0;
  maxexchange = 1;
}

void HistoryFix::set_contacts(int i, const granular::HistoryColumns& columns,
                              const std::vector<HostContact>& contacts) {
  const auto count = static_cast<int>(contacts.size());
  LAMMPS_NS::tagint* ids = partner[i] = ipage_atom->get(count);
  double* row = valuepartner[i] = dpage_atom->get(count * dnum);
  if (ids == nullptr || row == nullptr) throw Error("Neighbor history overflow, boost neigh_modify one");
  npartner[i] = count;
  maxpartner = std::max(maxpartner, count);
  maxexchange = 1 + maxpartner * (1 + dnum);
  for (const HostContact& contact : contacts) {
    *ids++ = contact.partner;
    std::fill_n(row, dnum, 0.0);
    for (std::size_t n = 0; n < columns.size(); ++n) {
      if (columns[n] >= 0) row[columns[n]] = contact.history[n];
    }
    row += dnum;
  }
}

void HistoryFix::showing_pair(int i, int j, const std::function<void()>& work) {
  const std::ptrdiff_t count = i < atom->nlocal ? npartner[i] : 0;
  const std::ptrdiff_t k = count > 0 ? std::find(partner[i], partner[i] + count, atom->tag[j]) - partner[i] : 0;
  int touches = k < count ? 1 : 0;
  // single() may cut a stretch back, which must not last.
  std::vector<double> history(dnum);
  if (touches != 0) std::copy_n(valuepartner[i] + k * dnum, dnum, history.begin());
  flags_.resize(atom->nmax);
  values_.resize(atom->nmax);
  flags_[i] = &touches;
  values_[i] = history.data();
  const Temporarily shows_flags(firstflag, flags_.data());
  const Temporarily shows_values(firstvalue, values_.data());
  work();
}

}  // namespace mdaccel::lammps
