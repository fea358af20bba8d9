#include "lib/methods/rigid/rigid_bodies.h"

#include <cstddef>

#include "lib/domain/box_geometry.h"

namespace mdaccel {
namespace {

constexpr const char* members_file = "kernels/methods/rigid/members.cl";
constexpr const char* centers_file = "kernels/methods/rigid/centers.cl";
constexpr const char* body_sums_file = "kernels/methods/rigid/sums.cl";
constexpr std::size_t wrench_bytes = 6 * sizeof(double);
// The index of a thread is an int, and each body may have this many.
constexpr std::size_t most_bodies = (std::size_t{1} << 31) / 32;

}  // namespace

RigidBodies::RigidBodies(System& system, Rotation rotation, unsigned traits, MemberSource members)
    : system_(system),
      context_(system.context()),
      rotation_(rotation),
      traits_(traits),
      member_source_(std::move(members)),
      members_(
          system.atoms().fields,
          {AtomArray::Element::accum, int{sizeof(HostMember) / sizeof(double)}, AtMigration::follows, HostData::none},
          [this] { return host_members_.data(); }),
      segments_(context_),
      motion_(context_) {
  system.box_passengers.push_back(this);
}

RigidBodies::~RigidBodies() {
  std::vector<BoxPassenger*>& all = system_.box_passengers;
  all.erase(std::find(all.begin(), all.end(), static_cast<BoxPassenger*>(this)));
}

void RigidBodies::load(const std::vector<HostBody>& bodies) {
  check_order(context_.format().precision != Precision::single, "rigid bodies have doubles");
  if (bodies.size() >= most_bodies) throw SharedError("a fix must have fewer than 2^26 rigid bodies");
  count_ = static_cast<int>(bodies.size());
  has_changed_ = false;
  members_.start_over();
  host_members_ = member_source_();
  members_.on_device(Access::read);
  context_.device().assign(table_, bodies);
  segments_.plan(host_members_, count_);
  segments_.list(host_members_);
  sorts_seen_ = system_.packed().sorts();
}

void RigidBodies::follow_migration() { segments_.list(host_members_ = member_source_()); }

void RigidBodies::record(std::function<void()> launch) {
  system_.program().add(std::make_unique<PlainStage>([this, launch = std::move(launch)] {
    has_changed_ = has_changed_ || !context_.is_rehearsing();
    launch();
  }));
}

std::optional<std::vector<HostBody>> RigidBodies::changed_bodies() {
  system_.program().flush();
  if (!std::exchange(has_changed_, false)) return std::nullopt;
  return context_.device().read<HostBody>(table_, count_);
}

KernelParams RigidBodies::launch_params(const std::optional<Step>& step, const Vec3& gravity) const {
  return context_.format().params<BodyLaunch>([&](auto& p) {
    p.timestep = step ? step->timestep : 0;
    p.half_kick = step ? step->half_kick : 0;
    store(gravity, p.gravity);
    p.bodies = count_;
    p.slot = context_.status().slot();
    p.is_flat = system_.packed().domain().dimensions == 2;
    p.image_words = system_.atoms().image_words();
    p.couplings = step && step->couplings ? step->couplings->offset : -1;
    p.parts = context_.ranks().drivers();
  });
}

geryon::Kernel& RigidBodies::kernel(const char* name, bool sums, bool kicks, bool has_bath) {
  return context_.kernel(
      name, {"kernels/methods/rigid/bodies.cl"},
      {{"SYMPLECTIC", rotation_ == Rotation::symplectic}, {"SUMS", sums}, {"KICKS", kicks}, {"BATH", has_bath}});
}

void RigidBodies::start_step(const Step& step) {
  record([this, step] {
    kernel("start_bodies", /*sums=*/true, /*kicks=*/true, /*has_bath=*/false)(
        {threads(), 1.5 * sizeof(HostBody) * count_}, launch_params(step), table_,
        step.couplings ? motion_.prepare(threads(), 2) : none_, context_.status().for_reading());
  });
}

// LAMMPS wraps the centers at its rebuilds, and the virial depends on where they are. A turn that is halted comes again
// after another sort.
void RigidBodies::follow_rebuild() {
  const std::uint64_t sorts = system_.packed().sorts();
  if (std::exchange(sorts_seen_, sorts) == sorts && !context_.is_rehearsing()) return;
  context_.kernel("wrap_bodies", {centers_file})({threads()}, count_, context_.status().slot(), table_,
                                                 context_.status().for_reading());
}

template <typename Launch>
void RigidBodies::with_member_arrays(const Launch& launch) {
  Atoms& atoms = system_.atoms();
  launch(segments_.listed(), system_.packed().device_index(), atoms.positions.claim(Access::read),
         atoms.forces.claim(Access::read),
         (traits_ & MEMBER_HAS_TORQUE) != 0 ? atoms.torques.claim(Access::read) : none_,
         atoms.image_flags.claim(Access::read), members_.claim(Access::read));
}

const Buffer& RigidBodies::sum_in_parts() {
  const bool is_alone = context_.ranks().drivers() == 1;
  if (is_alone && segments_.lanes() == 1) return none_;
  geryon::Device& device = context_.device();
  const auto segments = static_cast<std::size_t>(segments_.count());
  device.reserve(of_segments_, segments * wrench_bytes);
  with_member_arrays([&](const auto&... arrays) {
    context_.kernel("sum_segments", {body_sums_file}, {{"LANES", segments_.lanes()}})(
        {segments * segments_.lanes()}, segments_.count(), system_.atoms().image_words(), segments_.segments(), table_,
        arrays..., of_segments_, context_.status().for_reading());
  });
  if (!segments_.are_bodies()) {
    device.reserve(of_bodies_, threads() * wrench_bytes);
    context_.kernel("add_segments", {body_sums_file}, {{"LANES", segments_.lanes()}})(
        {threads() * segments_.lanes()}, count_, segments_.first_segments(), of_segments_, of_bodies_);
  }
  const Buffer& own = segments_.are_bodies() ? of_segments_ : of_bodies_;
  if (is_alone) return own;
  context_.transport().gather_from_all(own, threads() * wrench_bytes, of_ranks_);
  return of_ranks_;
}

void RigidBodies::finish_step(const std::optional<Surroundings>& surroundings, const std::optional<Step>& kick) {
  const bool has_bath = surroundings && surroundings->bath;
  const Bath bath = has_bath ? *surroundings->bath : Bath{};
  const KernelParams of_bath = context_.format().params<BodyBath>([&](auto& p) {
    if (!has_bath) return;
    bath.progress.store(context_.status(), p.run);
    p.friction = bath.friction;
    p.noise = bath.noise;
    p.start = bath.start;
    p.stop = bath.stop;
  });
  const KernelParams key = context_.format().params<ops::NoiseKey>([&](auto& p) {
    if (has_bath) ops::store_key(context_, bath.source, static_cast<unsigned>(ops::NoiseStream::force), p);
  });
  Atoms& atoms = system_.atoms();
  for (Field* field : {&atoms.positions, &atoms.forces, &atoms.image_flags}) field->claim(Access::read);
  if ((traits_ & MEMBER_HAS_TORQUE) != 0) atoms.torques.claim(Access::read);

  record([=] {
    follow_rebuild();
    const Buffer& parts = surroundings ? sum_in_parts() : none_;
    with_member_arrays([&](const auto&... arrays) {
      kernel("finish_bodies", surroundings.has_value(), kick.has_value(), has_bath)(
          {threads(), 1.5 * sizeof(HostBody) * count_},
          launch_params(kick, surroundings ? surroundings->gravity : Vec3{}), of_bath, key, table_, parts,
          segments_.segments(), arrays..., kick && kick->couplings ? motion_.prepare(threads(), 2) : none_,
          context_.status().for_reading());
    });
  });
}

void RigidBodies::move_atoms(Task& task, Half half, double half_kick, AtomArray* virials,
                             std::optional<ScalarPlace> lattice) {
  using State = BoxState<double, double, double>;
  const bool places_atoms = half == Half::initial;
  const auto if_placed = [&](unsigned arrays) { return places_atoms ? arrays : 0U; };
  task.add({members_file, "select_members", 0, 0, {}, {members_, Access::read}});
  const unsigned reads = ATOM_IMAGE | (virials != nullptr ? ATOM_POSITION | ATOM_FORCE | ATOM_MASS : 0);
  task.add<MoveWithBody>(
      {members_file, "move_with_body", reads, ATOM_VELOCITY | if_placed(ATOM_POSITION), {}, &table_}, [&](auto& p) {
        p.per_half_kick = 1 / half_kick;
        p.lattice = lattice ? task.read_scalars(*lattice)
                            : task.read_scalars(ScalarPlace::of_box()) + int{offsetof(State, periods)};
        p.image_words = system_.atoms().image_words();
        p.is_flat = system_.packed().domain().dimensions == 2;
        p.places_atoms = places_atoms;
        p.tallies = virials != nullptr;
      });
  if (virials != nullptr) {
    task.add({members_file, places_atoms ? "hold_virial" : "add_held_virial", 0, 0, {}, {*virials, Access::modify}});
  }
  if ((traits_ & MEMBER_IS_SPHERE) != 0) task.add({members_file, "turn_sphere_with_body", 0, ATOM_OMEGA, {}, &table_});
  if ((traits_ & MEMBER_IS_ELLIPSOID) != 0) {
    task.add<TurnEllipsoidWithBody>({members_file,
                                     "turn_ellipsoid_with_body",
                                     ATOM_ORIENTATION | ATOM_SEMIAXES | ATOM_MASS,
                                     ATOM_ANGULAR_MOMENTUM | if_placed(ATOM_ORIENTATION),
                                     {},
                                     &table_},
                                    [&](auto& p) { p.places_atoms = places_atoms; });
  }
  if ((traits_ & MEMBER_HAS_DIPOLE) != 0 && places_atoms)
    task.add({members_file, "turn_dipole_with_body", 0, ATOM_DIPOLE, {}, &table_});
}

void RigidBodies::record_carriage(const KernelParams& carriage) {
  record([this, carriage] {
    context_.kernel("carry_bodies", {centers_file})({threads()}, count_, context_.status().slot(), carriage, table_,
                                                    context_.status().for_reading());
  });
}

void RigidBodies::follow_box(const std::vector<ScalarPlace>& changes) {
  check_order(changes.size() <= 2, "the box changes at most twice in a row");
  record_carriage(context_.format().params<BodyCarriage>([&](auto& p) {
    for (const ScalarPlace change : changes) p.offsets[p.count++] = change.offset;
  }));
}

void RigidBodies::follow_box(const Box& from, const Box& to) {
  record_carriage(context_.format().params<BodyCarriage>([&](auto& p) {
    const CoordScale scale(context_.format().length_unit);
    for (int axis = 0; axis < 3; ++axis) {
      scale.store_clamped(from.low[axis], p.given.origin[axis]);
      p.given.shift[axis] = to.low[axis] - from.low[axis];
    }
    store(strain_between(from, to), p.given.matrix);
    p.count = 1;
  }));
}

}  // namespace mdaccel
