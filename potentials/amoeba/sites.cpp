#include "potentials/amoeba/sites.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// An atom of water has about so many neighbors within the usual cutoff of 7 Angstroms.
constexpr int usual_near_neighbors = 144;
// Rows of near neighbors start on lines of the cache.
constexpr int near_room_step = 16;

// The sizes are those of the structs in rows.cl, frames.cl and sites.cl.
constexpr std::size_t place_bytes = 32;
constexpr std::size_t site_reals = MULTIPOLE_REALS + 2;
constexpr std::size_t ledger_accums = 15 + AMOEBA_TERMS;

// Returns which part of the shared rows is this rank's.
std::size_t own_part(Communicator& ranks) { return ranks.drivers() > 1 ? ranks.rank() : 0; }

}  // namespace

void SharedRows::reserve(std::size_t bytes_of_rank) {
  bytes_of_rank_ = bytes_of_rank;
  context_.device().reserve(rows_, bytes_of_rank * context_.ranks().drivers());
}

void SharedRows::share() {
  if (context_.ranks().drivers() == 1) return;
  context_.transport().gather_from_all(rows_, bytes_of_rank_, spare_, own_part(context_.ranks()) * bytes_of_rank_);
  rows_.swap(spare_);
}

AmoebaSites::AmoebaSites(Context& context, Atoms& atoms, PackedAtoms& packed)
    : places(context),
      context_(context),
      atoms_(atoms),
      packed_(packed),
      near_room_(near_room_step),
      passed_on_(context) {}

void AmoebaSites::set_model(std::shared_ptr<const Amoeba> model) {
  const NumberFormat& format = context_.format();
  if (model == model_ && precision_of_tables_ == format.precision) return;
  model_ = std::move(model);
  precision_of_tables_ = format.precision;
  geryon::Device& device = context_.device();
  const SiteTables tables(*model_);
  ids_ = static_cast<int>(tables.records.size());
  device.assign(records_, tables.records);
  device.assign(relatives_, tables.relatives);
  device.assign(local_moments_, format.reals(tables.multipoles));
  device.assign(rows_of_ids_, std::vector<int>(ids_));

  KernelParams all;
  for (const Amoeba::Kind& given : model_->kinds) {
    append(all, format.params<SiteKind>([&](auto& kind) {
      kind.polarizability = given.polarizability;
      std::copy_n(given.damping, 2, kind.damping);
      kind.reduction = given.reduction;
      kind.repulsion_size = given.repulsion_size;
      kind.repulsion_exponent = given.repulsion_exponent;
      kind.repelling_electrons = given.repelling_electrons;
      kind.dispersion_size = given.dispersion_size;
      kind.dispersion_exponent = given.dispersion_exponent;
      kind.transfer_size = given.transfer_size;
      kind.transfer_exponent = given.transfer_exponent;
      kind.vdw_class = given.vdw_class;
    }));
  }
  device.assign(kinds, all);
  all.clear();
  for (const Amoeba::Scales& s : model_->scales)
    append(all, format.reals({s.buffered, s.repulsion, s.dispersion, s.multipole, s.field_d, s.field_p, s.mutual}));
  device.assign(scales, all);
}

int AmoebaSites::lanes() const {
  // Only a group of lanes reads a row in whole lines of a GPU's cache.
  const int least = context_.device().info().is_gpu ? Context::usual_threads_per_atom : 1;
  return context_.threads_per_atom(atoms_.planned(), usual_near_neighbors, least);
}

KernelParams AmoebaSites::present_params() const {
  return amoeba_launch(*model_, context_.format(), [&](auto& launch) {
    launch.owned = atoms_.owned();
    launch.first_row = static_cast<int>(own_part(context_.ranks()) * rows_of_rank_);
    launch.rows_of_rank = static_cast<int>(rows_of_rank_);
    launch.rows = static_cast<int>(rows());
    launch.ids = ids_;
    launch.listed_room = listed_room_;
    launch.near_room = near_room_;
    launch.is_periodic = packed_.domain().box.periodic[0];
  });
}

geryon::Kernel& AmoebaSites::kernel(const char* name, const char* file, int order) {
  return context_.kernel(name, {file}, {{"LANES", lanes()}, {"ORDER", order}, {"IS_HIPPO", model_->is_hippo}});
}

geryon::Kernel& AmoebaSites::site_kernel(const char* name) {
  return context_.kernel(name, {"potentials/amoeba/sites.cl"});
}

template <typename... Arguments>
void AmoebaSites::pick(const char* name, const Arguments&... arguments) {
  const bool in_warps = context_.has_warps();
  context_.kernel(name, {"potentials/amoeba/neighbors.cl"}, {{"THREADS_PER_ATOM", 1}, {"IN_WARPS", in_warps}})(
      {owned() * (in_warps ? WARP_SIZE : 1)}, arguments...);
}

void AmoebaSites::sort_neighbors(const NeighborList& list, Haste haste) {
  if (list.piece_threads() != 0 || packed_.count() >= 1 << RELATION_SHIFT)
    throw Error("this rank has too many atoms for AMOEBA or HIPPO on one device; use more ranks or a smaller skin");
  const Buffer& postypes = packed_.current();
  const Buffer& ids = atoms_.ids.with_remote();
  listed_room_ = list.capacity();
  context_.device().reserve(sorted, owned() * listed_room_ * sizeof(int));
  context_.device().reserve(ends, owned() * AMOEBA_SHELLS * sizeof(int));
  pick("sort_neighbors", present_params(), haste == Haste::none ? -1 : context_.status().slot(),
       context_.status().for_reading(), list.threads_per_atom(), list.rows(), list.words(0), list.counts(), postypes,
       atoms_.order.host_index, ids, records_, relatives_, sorted, ends);
}

void AmoebaSites::prepare() {
  // These may exchange, and so come before the launches.
  packed_.current();
  atoms_.ids.with_remote();
  Communicator& ranks = context_.ranks();
  const double most = ranks.drivers() > 1 ? ranks.largest_of(atoms_.owned()) : atoms_.owned();
  rows_of_rank_ = std::max<std::size_t>(static_cast<std::size_t>(most), 1);
  params_ = present_params();

  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const std::size_t real = format.real_bytes();
  const auto packed = static_cast<std::size_t>(std::max(packed_.count(), 1));
  device.reserve(progress_, sizeof(AmoebaProgress));
  places.reserve(rows_of_rank_ * place_bytes);
  passed_on_.reserve(rows_of_rank_ * SITE_LINKS * 3 * real);
  device.reserve(sites, rows() * site_reals * real);
  device.reserve(reductions_, rows() * 4 * real);
  device.reserve(ledgers, owned() * ledger_accums * format.accum_bytes());
  device.reserve(packed_rows_, packed * sizeof(int));
  device.reserve(reduced, packed * format.postype_bytes());
  for (Buffer* neighbors : {&near, &close}) device.reserve(*neighbors, near_entries() * 4 * real);
  for (Buffer* counts : {&near_counts, &close_counts}) device.reserve(*counts, owned() * sizeof(int));
}

void AmoebaSites::grow(int longest) {
  // A liquid's densest spot seldom gains another eighth.
  near_room_ = (longest + longest / 8 + near_room_step) / near_room_step * near_room_step;
}

void AmoebaSites::start_step() {
  const Buffer& postypes = packed_.as_they_are();
  const Buffer& positions = atoms_.positions.on_device(Access::read);
  const Buffer& ids = atoms_.ids.on_device(Access::read);
  const Buffer& host_index = atoms_.order.host_index;
  const Buffer& status = context_.status().for_reading();
  launch(site_kernel("place_sites"), rows_of_rank_, context_.status().slot(), status, positions, host_index, ids,
         records_, *places, rows_of_ids_);
  places.share();
  if (context_.ranks().drivers() > 1) launch(site_kernel("find_rows"), rows(), *places, rows_of_ids_);
  launch(site_kernel("orient_sites"), rows(), status, records_, kinds, *places, rows_of_ids_, local_moments_, sites,
         reductions_, ledgers);
  launch(site_kernel("pack_sites"), packed_.count(), packed_.count(), postypes, host_index, ids, *places, rows_of_ids_,
         reductions_, packed_rows_, reduced);
  pick("pick_neighbors", params_, progress_, sorted, ends, postypes, packed_rows_, near, near_counts, close,
       close_counts);
}

AmoebaProgress AmoebaSites::look(const std::function<void()>& meanwhile) {
  geryon::Device& device = context_.device();
  device.start_download(progress_on_host_, progress_, sizeof(AmoebaProgress));
  device.mark();
  meanwhile();
  AmoebaProgress progress{};
  if (context_.is_rehearsing()) {
    progress.is_solved = 1;
    return progress;
  }
  device.wait_for_mark();
  if (!device.is_on_standby()) std::memcpy(&progress, progress_on_host_.data(), sizeof(progress));
  std::array<int, sizeof(progress) / sizeof(int)> words{};
  std::memcpy(words.data(), &progress, sizeof(progress));
  std::vector<double> largest(words.begin(), words.end());
  context_.ranks().maximize(largest.data(), largest.size());
  std::copy(largest.begin(), largest.end(), words.begin());
  std::memcpy(&progress, words.data(), sizeof(progress));
  return progress;
}

void AmoebaSites::collect_forces(Buffer& forces, ForceUpdate update) {
  launch(site_kernel("resolve_torques"), owned(), context_.status().for_reading(), records_, kinds, *places,
         rows_of_ids_, ledgers, *passed_on_);
  passed_on_.share();
  launch(site_kernel("collect_forces"), owned(), int{update == ForceUpdate::add}, records_, relatives_, *places,
         rows_of_ids_, ledgers, *passed_on_, forces);
}

void AmoebaSites::sum_ledgers(int mesh_rows, const Buffer& mesh_tallies, const Buffer& block_sums) {
  launch(site_kernel("sum_ledgers"), rows_of_rank_, ledgers, mesh_rows, mesh_tallies, block_sums);
}

}  // namespace mdaccel
