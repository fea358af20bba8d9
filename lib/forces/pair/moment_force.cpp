#include "lib/forces/pair/moment_force.h"

#include "kernels/forces/pair/records.h"
#include "lib/forces/pair/embedded_atom_force.h"

namespace mdaccel {

MomentForce::MomentForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : TwoPassForce(context, atoms, packed),
      moments_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device,
               mirror_in(host_moments_, atoms, MOMENT_ROW)) {}

void MomentForce::set_potential(const Potential& potential, const RulesFor& rules_for) {
  PairForce::set_potential(potential, rules_for);
  context_.device().assign(type_parameters_, parameters_of_all_types(*potential, context_.format()));
}

void MomentForce::launch_moments(const Request& request) {
  moments_.reset(atoms_.total(), MOMENT_ROW);
  const Buffer& moments = moments_.device_only(packed_.count());
  context_.device().reserve(own_energies_, atoms_.owned() * context_.format().real_bytes());
  const auto launch_part = list_.for_each_piece([&](int part, int piece) {
    first_pass("pair_moments", "kernels/forces/pair/moment_loop.cl")(
        list_.launch(loop_bytes() + static_cast<double>(moments_.device_bytes())), launch_params(request),
        parameter_table_->uniform, packed_.as_they_are(), list_.words(piece), list_.counts(), parameters_,
        type_parameters_, tables_, moments, own_energies_, packed_.periodic_ghosts().of_each_atom(),
        pruned_words(piece), pruned_counts(), context_.status().for_reading(), part, packed_.borders(), piece);
  });
  packed_.launch_overlapped({std::ref(launch_part), OverlappedLaunch::Split::allowed});
  moments_.adopt_device_copy();
}

void MomentForce::launch_passes(const Request& request) {
  launch_moments(request);
  if (packed_.domain().host_bounds) {
    moments_.on_host(Access::modify);
    host_->exchange_fp(host_moments_.data());
    moments_.on_device(Access::read);
  }
  Buffer& moments = moments_.device_only(0);
  const auto count = static_cast<std::size_t>(packed_.count());
  const std::size_t tile_bytes = (count + MOMENT_TILE) * MOMENT_COUNT * context_.format().real_bytes();
  context_.device().reserve(tiles_, tile_bytes);
  const OverlappedLaunch loop = second_pass(request, tiles_, MOMENT_COUNT);
  // The border atoms' part needs the tiles anew, since the remote ghosts' rows have come meanwhile.
  const auto launch_part = [&](int part) {
    context_.kernel("tile_moments", {"kernels/forces/pair/tile_moments.cl"})(
        {count, 2.0 * static_cast<double>(tile_bytes)}, packed_.count(), moments, tiles_);
    loop.launch(part);
  };
  packed_.launch_overlapped_with(moments, {std::ref(launch_part), loop.split}, MOMENT_ROW);
}

}  // namespace mdaccel
