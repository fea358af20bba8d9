#include "mdaccel/force_calculator.h"

#include "kernels/api/records.h"
#include "lib/api/engine.h"
#include "lib/api/model_checks.h"
#include "lib/core/error.h"
#include "lib/domain/box_geometry.h"

namespace mdaccel {
namespace {

constexpr const char* caller_arrays_file = "kernels/api/caller_arrays.cl";

Model without_dynamics(Model model) {
  require_of_model(model.shake.bond_types.empty() && model.shake.angle_types.empty(),
                   "SHAKE needs the integrator, so a ForceCalculator takes none");
  model.positions.assign(model.types.size(), {});
  model.velocities.clear();
  model.masses.clear();
  model.ensemble = {};
  return model;
}

// Returns by how much the box's own change can have brought two atoms closer, which are within the lists' reach or just
// beyond it. Unlike LAMMPS's estimate, it holds for boxes that are narrower than the cutoff too.
double travel_of_images(const Domain& at_sort, const Box& box) {
  BoxMatrix growth = edges_of(box);
  for (int k = 0; k < 6; ++k) growth[k] -= edges_of(at_sort.box)[k];
  const Vec3 of_edges{std::abs(growth[0]), std::hypot(growth[3], growth[1]),
                      std::hypot(growth[4], growth[5], growth[2])};
  double travel = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double images = 1 + std::ceil(at_sort.shell(axis, at_sort.cutoff) / at_sort.length(axis));
    travel += images * of_edges[axis] + std::abs(box.low[axis] - at_sort.box.low[axis]);
  }
  return travel;
}

}  // namespace

// Stands for one of the caller's arrays in a kernel's arguments. One on the host passes through a buffer.
class CallerArray {
 public:
  CallerArray(geryon::Device& device, std::size_t values) : device_(device), bytes_(values * sizeof(double)) {}

  void point_to(const double* data, Location location) {
    is_staged_ = data != nullptr && location == Location::host;
    address_ = is_staged_ ? 0 : reinterpret_cast<std::intptr_t>(data);
    if (is_staged_) device_.reserve(buffer_, bytes_);
  }
  void read_from(const double* data) {
    if (is_staged_) device_.upload(buffer_, data, bytes_);
  }
  void write_to(double* data) {
    if (is_staged_) device_.download(data, buffer_, bytes_);
  }

  const Buffer& staged() const { return is_staged_ ? buffer_ : none_; }
  std::int64_t address() const { return address_; }

 private:
  geryon::Device& device_;
  std::size_t bytes_;
  bool is_staged_ = false;
  std::int64_t address_ = 0;
  Buffer buffer_;
  const Buffer none_;
};

// A call is one turn of the step program. The launch that takes the positions ends the turn before, and judges the
// lists. The forces follow without a wait, and are launched again after a rebuild if the lists have expired.
class ForceCalculator::State {
 public:
  State(Model model, const DeviceRequest& request) : engine(without_dynamics(std::move(model)), request) {
    engine.check_lists_always();
    engine.load();
  }

  void set_box(const Box& box) {
    engine.check_new_box(box);
    if (box.periodic != engine.model.box.periodic || !engine.mesh_suits(box)) has_lists_ = is_loaded_ = false;
    engine.model.box = box;
  }

  void compute(const ForceArrays& arrays, Tallies tallies) {
    check(arrays);
    if (arrays.energies != nullptr || arrays.virials != nullptr) tallies = Tallies::per_atom;
    positions_.point_to(arrays.positions, arrays.location);
    forces_.point_to(arrays.forces, arrays.location);
    energies_.point_to(arrays.energies, arrays.location);
    virials_.point_to(arrays.virials, arrays.location);
    try {
      positions_.read_from(arrays.positions);
      take_positions();
      engine.compute_forces(tallies);
      engine.system.program().add(std::make_unique<PlainStage>([this, tallies] { give_results(tallies); }));
      engine.finish();
    } catch (...) {
      has_lists_ = is_loaded_ = false;
      throw;
    }
    forces_.write_to(arrays.forces);
    energies_.write_to(arrays.energies);
    virials_.write_to(arrays.virials);
  }

  Engine engine;

 private:
  class IntakeStage : public Stage {
   public:
    explicit IntakeStage(State& state) : state_(state) {}
    bool enqueue(const Ending& ending) override {
      state_.launch_intake(ending);
      return true;
    }

   private:
    State& state_;
  };

  void check(const ForceArrays& arrays) const {
    if (arrays.atoms != engine.atom_count()) {
      throw Error("the arrays have " + std::to_string(arrays.atoms) + " atoms, but the model has " +
                  std::to_string(engine.atom_count()));
    }
    if (arrays.positions == nullptr || arrays.forces == nullptr) throw Error("the positions or the forces are null");
    const geryon::DeviceInfo& device = engine.context.device().info();
    if (arrays.location == Location::device && device.api == geryon::Api::opencl && device.is_gpu)
      throw Error("arrays on a GPU need CUDA or HIP, since OpenCL's memory has no addresses");
  }

  void take_positions() {
    if (!std::exchange(is_loaded_, true)) {
      // What an earlier failure has left in the log does not concern this call.
      engine.system.take_fault();
      engine.load();
    }
    engine.system.packed().move_box(engine.model.box);
    if (std::exchange(has_lists_, true)) {
      engine.system.program().add(std::make_unique<IntakeStage>(*this));
      return engine.end_turn();
    }
    launch_intake({});
    engine.rebuild();
  }

  void launch_intake(Ending ending) {
    Context& context = engine.context;
    Atoms& atoms = engine.system.atoms();
    PackedAtoms& packed = engine.system.packed();
    if (ending.ends != 0) {
      ending.halting.span -= travel_of_images(packed.domain_at_sort(), engine.model.box);
      ending.always_halts = ending.halting.span <= 0;
    }
    const bool may_keep_lists = ending.ends != 0 && ending.always_halts == 0;
    const KernelParams intake = context.format().params<PositionIntake>([&](auto& p) {
      ending.store(p.end);
      p.atoms = atoms.owned();
      p.types = atoms.type_count();
      p.slot = context.status().slot();
    });
    const Buffer none;
    const Buffer& postypes = may_keep_lists ? packed.for_moving() : none;
    const Buffer& positions = atoms.positions.on_device(Access::modify);
    context.kernel("take_positions", {caller_arrays_file})(
        {engine.atom_count(), 108.0 * atoms.owned()}, intake, positions_.staged(), positions_.address(),
        atoms.order.host_index, may_keep_lists ? atoms.xhold.on_device(Access::read) : none, positions, postypes,
        may_keep_lists ? packed.periodic_ghosts().of_each_atom() : none, context.status().for_writing());
  }

  void give_results(Tallies tallies) {
    Context& context = engine.context;
    Atoms& atoms = engine.system.atoms();
    const Buffer& device_index = engine.system.packed().device_index();
    context.kernel("give_forces", {caller_arrays_file})(
        {engine.atom_count(), 52.0 * atoms.owned()}, atoms.owned(), context.status().slot(), lost_force_, device_index,
        atoms.forces.on_device(Access::read), forces_.staged(), forces_.address(), context.status().for_writing());
    if (tallies != Tallies::per_atom) return;
    context.device().reserve(tally_sums_, engine.atom_count() * TALLY_COUNT * context.format().accum_bytes());
    int is_first = 1;
    for (const ForceTerm* term : engine.terms()) {
      context.kernel("give_tallies", {caller_arrays_file})(
          {engine.atom_count()}, atoms.owned(), std::exchange(is_first, 0), term->atom_tallies(), tally_sums_,
          energies_.staged(), energies_.address(), virials_.staged(), virials_.address());
    }
  }

  CallerArray positions_{engine.context.device(), 3 * engine.atom_count()};
  CallerArray forces_{engine.context.device(), 3 * engine.atom_count()};
  CallerArray energies_{engine.context.device(), engine.atom_count()};
  CallerArray virials_{engine.context.device(), 6 * engine.atom_count()};
  Buffer tally_sums_;
  int lost_force_ = engine.context.faults().index_of(
      "a force is too large or not a number; look for atoms on top of each other, and check the potential");
  bool is_loaded_ = true;
  bool has_lists_ = false;
};

ForceCalculator::ForceCalculator(Model model, const DeviceRequest& request)
    : state_(std::make_unique<State>(std::move(model), request)) {}
ForceCalculator::ForceCalculator(ForceCalculator&&) noexcept = default;
ForceCalculator& ForceCalculator::operator=(ForceCalculator&&) noexcept = default;
ForceCalculator::~ForceCalculator() = default;

void ForceCalculator::set_box(const Box& box) { state_->set_box(box); }

ForceTotals ForceCalculator::compute(const ForceArrays& arrays) {
  state_->compute(arrays, Tallies::totals);
  return state_->engine.totals();
}

void ForceCalculator::compute_forces(const ForceArrays& arrays) { state_->compute(arrays, Tallies::none); }

void* ForceCalculator::stream() { return state_->engine.context.device().stream(); }
long ForceCalculator::neighbor_builds() const { return state_->engine.neighbor_builds(); }
DeviceInfo ForceCalculator::device() const { return describe(state_->engine.context.device().info()); }
Precision ForceCalculator::precision() const { return state_->engine.context.format().precision; }

}  // namespace mdaccel
