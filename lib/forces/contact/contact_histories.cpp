#include "lib/forces/contact/contact_histories.h"

#include <cstring>
#include <utility>

namespace mdaccel {
namespace {

// Holds an atom's first row in the table, and its number of rows.
using RowSpan = std::array<int, 2>;
constexpr std::size_t id_bytes = 2 * sizeof(int);

template <typename Real>
void write_row(int owner, const HostContact& contact, int numbers, std::byte* row) {
  const std::array<int, 2> ids{owner, contact.partner};
  std::array<Real, HISTORY_SIZE> history{};
  std::copy(contact.history.begin(), contact.history.end(), history.begin());
  std::memcpy(row, ids.data(), id_bytes);
  std::memcpy(row + id_bytes, history.data(), numbers * sizeof(Real));
}

template <typename Real>
HostContact read_row(const std::byte* row, int numbers) {
  HostContact contact;
  std::array<Real, HISTORY_SIZE> history{};
  std::memcpy(&contact.partner, row + sizeof(int), sizeof(int));
  std::memcpy(history.data(), row + id_bytes, numbers * sizeof(Real));
  std::copy(history.begin(), history.end(), contact.history.begin());
  return contact;
}

}  // namespace

geryon::Kernel& ContactHistories::kernel(const char* name) {
  return context_.kernel(name, {"kernels/forces/contact/history.cl"},
                         {{"THREADS_PER_ATOM", list_.threads_per_atom()},
                          {"PIECE_THREADS", 0},
                          {"FOLDED_BINS", 0},
                          {"HISTORY_PARTS", parts_}});
}

std::size_t ContactHistories::row_bytes() const {
  return id_bytes + context_.format().real_bytes() * HISTORY_PART_SIZE * parts_;
}

std::size_t ContactHistories::words() const {
  return (list_.threads() + LIST_TILE - 1) / LIST_TILE * LIST_TILE * list_.rows();
}

ContactTableState ContactHistories::fetch_state() {
  ContactTableState state{0, 1};  // A rehearsal downloads nothing.
  context_.device().download(&state, state_, sizeof(state));
  return state;
}

void ContactHistories::save(Haste haste) {
  if (!is_loaded()) return;
  // Another hasty rebuild comes only after a turn that has run.
  const bool may_be_cut = std::exchange(lists_may_be_cut_, false) && haste == Haste::none;
  if (std::exchange(table_is_current_, true) || (may_be_cut && fetch_state().lists_are_whole == 0)) return;
  geryon::Device& device = context_.device();
  device.reserve(table_, words() * ENTRIES_PER_WORD * row_bytes());
  device.reserve(spans_, atoms_.owned() * sizeof(RowSpan));
  device.fill(state_, 0, sizeof(ContactTableState::count));
  kernel("save_contacts")({static_cast<std::size_t>(atoms_.owned())}, atoms_.owned(), list_.rows(), list_.words(0),
                          list_.counts(), marks_, values_, atoms_.order.host_index, atoms_.ids.on_device(Access::read),
                          table_, spans_, state_);
}

void ContactHistories::take_from(const ContactHost& host, int atoms) {
  const auto write = context_.format().real_bytes() == sizeof(float) ? write_row<float> : write_row<double>;
  const int* ids = atoms_.host().ids;
  std::vector<RowSpan> spans(atoms);
  std::vector<HostContact> contacts;
  KernelParams table;
  int count = 0;
  for (int atom = 0; atom < atoms; ++atom) {
    contacts.clear();
    host.get_contacts(atom, contacts);
    spans[atom] = {count, static_cast<int>(contacts.size())};
    table.resize((count + contacts.size()) * row_bytes());
    for (const HostContact& contact : contacts)
      write(ids[atom], contact, HISTORY_PART_SIZE * parts_, &table[count++ * row_bytes()]);
  }
  context_.device().assign(spans_, spans);
  context_.device().assign(table_, table);
  context_.device().assign(state_, std::vector<ContactTableState>{{count, 1}});
}

void ContactHistories::follow_migration() {
  const TableLayout layout{static_cast<int>(row_bytes() / sizeof(int)), /*owner=*/0, /*first_id=*/0, /*id_count=*/1};
  const int count = packed_.migration().send_after_owners(layout, table_, fetch_state().count);
  const AtomMap::View map = packed_.atom_map().view();
  context_.device().reserve(spans_, atoms_.owned() * sizeof(RowSpan));
  context_.device().fill(spans_, 0, atoms_.owned() * sizeof(RowSpan));
  kernel("link_contacts")({static_cast<std::size_t>(count)}, count, atoms_.owned(), map.bits, map.table, map.ids,
                          table_, spans_);
}

void ContactHistories::restore(ContactHost& host, Haste haste) {
  const bool is_new = std::exchange(generation_, atoms_.generation()) != atoms_.generation();
  const bool has_migrated = std::exchange(migrations_, atoms_.migrations()) != atoms_.migrations();
  if (is_new) {
    parts_ = host.history_parts();
    host_is_current_ = true;
  }
  if (parts_ == 0) return;
  const int span_count = is_new && host.has_contacts_of_ghosts() ? atoms_.on_host() : atoms_.owned();
  if (is_new) {
    take_from(host, span_count);
  } else if (has_migrated) {
    follow_migration();
  }

  const NumberFormat& format = context_.format();
  const Domain& domain = packed_.domain();
  const HostListOrder of_host = host.list_order();
  const KernelParams order = format.params<HalfListOrder>([&](auto& p) {
    p.rule = of_host.rule;
    for (int axis = 0; axis < 3; ++axis) {
      CoordScale(format.length_unit).store(domain.box.low[axis], p.origin[axis]);
      p.inverse_bin_size[axis] = of_host.inverse_bin_size[axis];
    }
  });
  const Buffer& ids = atoms_.ids.with_remote();
  context_.device().reserve(marks_, words() * sizeof(int));
  context_.device().reserve(values_, words() * ENTRIES_PER_WORD * (row_bytes() - id_bytes));
  lists_may_be_cut_ = haste == Haste::without_waiting;
  table_is_current_ = false;
  kernel("restore_contacts")({static_cast<std::size_t>(std::max(atoms_.owned(), 1))}, atoms_.owned(), atoms_.total(),
                             span_count, list_.rows(), order, domain.lattice(format), list_.words(0), list_.counts(),
                             atoms_.positions.on_device(Access::read), packed_.periodic_ghosts().links(),
                             atoms_.order.host_index, ids, table_, spans_, marks_, values_, state_,
                             context_.status().for_reading(), int{lists_may_be_cut_}, context_.status().slot());
}

void ContactHistories::advance(ContactHost& host) {
  if (!is_loaded() || context_.is_rehearsing()) return;
  table_is_current_ = false;
  // Stale contacts would follow their atoms to other ranks, and pile up there.
  if (std::exchange(host_is_current_, false)) host.clear_contacts();
}

void ContactHistories::return_to(ContactHost& host) {
  if (!is_loaded() || host_is_current_) return;
  atoms_.order.flush();
  // That may have ended in a rebuild on the host.
  if (std::exchange(host_is_current_, true) || atoms_.owned() == 0) return;
  save(Haste::none);
  const auto read = context_.format().real_bytes() == sizeof(float) ? read_row<float> : read_row<double>;
  const std::vector<RowSpan> spans = context_.device().read<RowSpan>(spans_, atoms_.owned());
  const KernelParams table = context_.device().read<std::byte>(table_, fetch_state().count * row_bytes());
  std::vector<HostContact> contacts;
  host.clear_contacts();
  for (int atom = 0; atom < atoms_.owned(); ++atom) {
    const auto [first, count] = spans[atom];
    contacts.clear();
    for (int row = first; row < first + count; ++row)
      contacts.push_back(read(&table[row * row_bytes()], HISTORY_PART_SIZE * parts_));
    host.set_contacts(atom, contacts);
  }
}

}  // namespace mdaccel
