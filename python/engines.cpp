// The classes that work on a device. They let go of the interpreter's lock meanwhile.
#include <chrono>
#include <functional>
#include <utility>

#include "mdaccel/force_calculator.h"
#include "mdaccel/simulation.h"
#include "python/bindings.h"

namespace mdaccel::python {
namespace {

using namespace nb::literals;
using Word = std::optional<std::string>;
using StopCallback = std::optional<nb::typed<nb::callable, bool()>>;

// Keeps a second thread, or a callback, out of an object that is at work.
template <typename Object>
class Exclusive {
 public:
  Exclusive(const Model& model, const DeviceRequest& request) : atoms(model.types.size()), object_(model, request) {}

  /// Calls `work(object)` without the interpreter's lock, under which `is_busy_` is read and written.
  template <typename Work>
  auto use(const Work& work) {
    if (is_busy_) throw std::runtime_error("this object is at work already; use each from one thread at a time");
    const Busy busy(is_busy_);
    const nb::gil_scoped_release unlocked;
    return work(object_);
  }

  const std::size_t atoms;

 private:
  struct Busy {
    explicit Busy(bool& flag) : flag(flag = true) {}
    ~Busy() { flag = false; }
    bool& flag;
  };

  Object object_;
  bool is_busy_ = false;
};

template <typename Object>
nb::class_<Exclusive<Object>> bind_on_device(nb::module_& module, const char* name, const char* text) {
  using Self = Exclusive<Object>;
  return nb::class_<Self>(module, name, text)
      .def(
          "__init__",
          [](Self* self, const Model& model, const Word& api, const Word& precision, std::optional<int> platform,
             std::optional<int> id) {
            DeviceRequest request{std::nullopt, std::nullopt, platform, id};
            if (api) request.api = parse_api(*api);
            if (precision) request.precision = parse_precision(*precision);
            const nb::gil_scoped_release unlocked;
            new (self) Self(model, request);
          },
          "model"_a, nb::kw_only(), "api"_a = nb::none(), "precision"_a = nb::none(), "platform"_a = nb::none(),
          "id"_a = nb::none())
      .def(
          "set_box", [](Self& self, const Box& box) { self.use([&](Object& object) { object.set_box(box); }); },
          "box"_a, "Replace the box.")
      .def(
          "device", [](Self& self) { return self.use(std::mem_fn(&Object::device)); },
          "Return the device that was chosen.")
      .def(
          "precision", [](Self& self) { return name_of(self.use(std::mem_fn(&Object::precision))); },
          "Return single, mixed or double.");
}

using Calculator = Exclusive<ForceCalculator>;

struct ForceResult : ForceTotals {
  nb::object forces;
  nb::object energies = nb::none();
  nb::object virials = nb::none();
};

ForceResult compute_anew(Calculator& self, const ArrayLike& given, bool per_atom) {
  const auto positions = contiguous<double>(given, "positions", {self.atoms, 3});
  ForceArrays arrays{self.atoms, positions.data()};
  ForceResult result;
  const auto make_room = [](nb::object& owner, const Shape& shape) {
    const Array array = new_array(shape);
    owner = nb::cast(array);
    return array.data();
  };
  arrays.forces = make_room(result.forces, {self.atoms, 3});
  if (per_atom) {
    arrays.energies = make_room(result.energies, {self.atoms});
    arrays.virials = make_room(result.virials, {self.atoms, 6});
  }
  static_cast<ForceTotals&>(result) = self.use([&](ForceCalculator& calculator) { return calculator.compute(arrays); });
  return result;
}

// Reaches the caller's own arrays, on the host or on the device, and keeps them alive.
class BorrowedArrays {
 public:
  BorrowedArrays(Calculator& calculator, const nb::object& positions) : calculator_(calculator) {
    if (nb::hasattr(positions, "__dlpack_device__")) {
      const nb::object place = positions.attr("__dlpack_device__")();
      const int kind = nb::cast<int>(nb::int_(place[0]));
      if (kind == nb::device::cuda::value || kind == nb::device::cuda_managed::value || kind == nb::device::rocm::value)
        location = Location::device;
    }
  }

  double* borrow(const nb::object& given, const std::string& name, const Shape& shape, bool is_written = true) {
    if (given.is_none()) return nullptr;
    const nb::object source = location == Location::device ? in_order_with_stream(given, name) : given;
    nb::ndarray<nb::ro>& array = held_.emplace_back();
    nb::ndarray<> writable;
    if (!nb::try_cast(source, array, false) ||
        (is_written && location == Location::host && !nb::try_cast(source, writable, false)))
      throw std::invalid_argument(name + (is_written ? " must be a writable array" : " must be an array"));
    if (location == Location::host && array.device_type() != nb::device::cpu::value) throw apart(name);
    if (array.dtype() != nb::dtype<double>()) throw std::invalid_argument(name + " must hold 64-bit floats");
    check_shape(array, name, shape);
    std::int64_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= static_cast<std::int64_t>(shape[axis])) {
      if (shape[axis] > 1 && array.stride(axis) != stride)
        throw std::invalid_argument(name + " must be contiguous, row by row");
    }
    return static_cast<double*>(const_cast<void*>(array.data()));
  }

  Location location = Location::host;

 private:
  static std::invalid_argument apart(const std::string& name) {
    return std::invalid_argument(name +
                                 " and the other arrays must all be on the host, or all on the calculator's device");
  }

  // Under DLPack's protocol, the array's owner makes our stream wait for what it has queued.
  nb::object in_order_with_stream(const nb::object& given, const std::string& name) {
    const auto [device, stream] = calculator_.use([](ForceCalculator& c) { return std::pair(c.device(), c.stream()); });
    if (stream == nullptr) throw std::invalid_argument("arrays on a GPU need the api cuda or hip");
    if (!nb::hasattr(given, "__dlpack_device__")) throw apart(name);
    const nb::object place = given.attr("__dlpack_device__")();
    if (nb::cast<int>(nb::int_(place[0])) == nb::device::cpu::value || nb::cast<int>(place[1]) != device.id)
      throw apart(name);
    return given.attr("__dlpack__")("stream"_a = reinterpret_cast<std::uintptr_t>(stream));
  }

  Calculator& calculator_;
  std::vector<nb::ndarray<nb::ro>> held_;
};

std::optional<ForceTotals> compute_into(Calculator& self, const nb::object& positions, const nb::object& forces,
                                        const nb::object& energies, const nb::object& virials, bool totals) {
  BorrowedArrays borrowed(self, positions);
  const ForceArrays arrays{self.atoms,
                           borrowed.borrow(positions, "positions", {self.atoms, 3}, /*is_written=*/false),
                           borrowed.borrow(forces, "forces", {self.atoms, 3}),
                           borrowed.borrow(energies, "energies", {self.atoms}),
                           borrowed.borrow(virials, "virials", {self.atoms, 6}),
                           borrowed.location};
  return self.use([&](ForceCalculator& calculator) -> std::optional<ForceTotals> {
    if (totals) return calculator.compute(arrays);
    calculator.compute_forces(arrays);
    return std::nullopt;
  });
}

template <typename Totals>
Array virial_of(const Totals& totals) {
  return new_array({6}, totals.virial.data());
}

void bind_calculator(nb::module_& module) {
  nb::class_<ForceTotals>(module, "ForceTotals", "The energy, and the virial as xx, yy, zz, xy, xz, yz.")
      .def_ro("energy", &ForceTotals::energy)
      .def_prop_ro("virial", virial_of<ForceTotals>, nb::rv_policy::automatic);
  const auto array = [](const std::string& name, const char* or_none) {
    return "def " + name + "(self) -> numpy.typing.NDArray[numpy.float64]" + or_none;
  };
  nb::class_<ForceResult, ForceTotals>(module, "ForceResult",
                                       "The totals, the forces, and each atom's tallies if asked for.")
      .def_ro("forces", &ForceResult::forces, nb::sig(array("forces", "").c_str()))
      .def_ro("energies", &ForceResult::energies, nb::sig(array("energies", " | None").c_str()))
      .def_ro("virials", &ForceResult::virials, nb::sig(array("virials", " | None").c_str()));
  bind_on_device<ForceCalculator>(
      module, "ForceCalculator",
      "Computes a model's forces at the caller's positions, and keeps its lists between calls.")
      .def("compute", compute_anew, "positions"_a, nb::kw_only(), "per_atom"_a = false,
           "Return the results in new arrays.")
      .def("compute_into", compute_into, "positions"_a, "forces"_a, "energies"_a = nb::none(), "virials"_a = nb::none(),
           nb::kw_only(), "totals"_a = true,
           "Write the results into the caller's arrays of float64. They may all be on the device, as those of CuPy and "
           "PyTorch are. Without totals the call is a little quicker, and returns None.")
      .def(
          "neighbor_builds", [](Calculator& self) { return self.use(std::mem_fn(&ForceCalculator::neighbor_builds)); },
          "Return how often the neighbor lists have been built.");
}

using Runner = Exclusive<Simulation>;

// Calls `work(simulation, should_stop)`, which ends early on Ctrl-C, or if the callback says so or raises.
template <typename Work>
auto interruptibly(Runner& self, const StopCallback& callback, const Work& work) {
  // Taking the interpreter's lock more often would hold up the device.
  constexpr std::chrono::milliseconds interval{50};
  auto next_look = std::chrono::steady_clock::now() + interval;
  std::exception_ptr raised;
  const ShouldStop should_stop = [&] {
    if (std::chrono::steady_clock::now() < next_look) return false;
    const nb::gil_scoped_acquire locked;
    next_look = std::chrono::steady_clock::now() + interval;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      return callback && static_cast<bool>(nb::bool_((*callback)()));
    } catch (...) {
      raised = std::current_exception();
      return true;
    }
  };
  auto result = self.use([&](Simulation& simulation) { return work(simulation, should_stop); });
  if (raised) std::rethrow_exception(raised);
  return result;
}

template <const std::vector<Vec3>& (Simulation::*get)()>
Array copy_of(Runner& self) {
  Array copy = new_array({self.atoms, 3});
  self.use([&](Simulation& simulation) { std::memcpy(copy.data(), (simulation.*get)().data(), copy.nbytes()); });
  return copy;
}

void bind_results(nb::module_& module) {
  nb::class_<Observables>(module, "Observables", "Totals over all atoms. The virial is xx, yy, zz, xy, xz, yz.")
      .def_ro("potential_energy", &Observables::potential_energy)
      .def_ro("kinetic_energy", &Observables::kinetic_energy)
      .def_prop_ro("virial", virial_of<Observables>, nb::rv_policy::automatic)
      .def_ro("temperature", &Observables::temperature)
      .def_ro("pressure", &Observables::pressure);
  nb::class_<Minimum>(module, "Minimum", "How a minimization has ended.")
      .def_ro("converged", &Minimum::converged)
      .def_ro("criterion", &Minimum::criterion)
      .def_ro("energy", &Minimum::energy)
      .def_ro("iterations", &Minimum::iterations)
      .def_ro("evaluations", &Minimum::evaluations);
}

void bind_simulation(nb::module_& module) {
  const MinimizeSettings usual;
  bind_on_device<Simulation>(
      module, "Simulation",
      "Keeps a model on one device, and integrates or minimizes it there. Simulations in different "
      "threads run side by side.")
      .def(
          "run",
          [](Runner& self, int steps, const StopCallback& callback) {
            return interruptibly(self, callback,
                                 [&](Simulation& s, const ShouldStop& stop) { return s.run(steps, stop); });
          },
          "steps"_a, nb::kw_only(), "should_stop"_a = nb::none(),
          "Take so many steps, and return how many were taken. Ctrl-C ends the run after a whole step, and so does "
          "should_stop, which is asked 20 times a second.")
      .def(
          "minimize",
          [](Runner& self, const std::string& style, double etol, double ftol, int maxiter, int maxeval, double dmax,
             const StopCallback& callback) {
            const MinimizeSettings settings{style, etol, ftol, maxiter, maxeval, dmax};
            return interruptibly(self, callback,
                                 [&](Simulation& s, const ShouldStop& stop) { return s.minimize(settings, stop); });
          },
          "style"_a = usual.style, nb::kw_only(), "etol"_a = usual.etol, "ftol"_a = usual.ftol,
          "maxiter"_a = usual.maxiter, "maxeval"_a = usual.maxeval, "dmax"_a = usual.dmax, "should_stop"_a = nb::none(),
          "Move the atoms to a minimum of the energy, by cg, sd or fire. It can be ended as a run can.")
      .def(
          "set_positions",
          [](Runner& self, const ArrayLike& given) {
            self.use([x = vectors_of(given, "positions", self.atoms)](Simulation& s) { s.set_positions(x); });
          },
          "positions"_a, "Replace the positions.")
      .def(
          "set_velocities",
          [](Runner& self, const ArrayLike& given) {
            self.use([v = vectors_of(given, "velocities", self.atoms)](Simulation& s) { s.set_velocities(v); });
          },
          "velocities"_a, "Replace the velocities.")
      .def(
          "create_velocities",
          [](Runner& self, double temperature, int seed) {
            self.use([&](Simulation& s) { s.create_velocities(temperature, seed); });
          },
          "temperature"_a, "seed"_a,
          "Draw Gaussian velocities with no total momentum, and scale them to this temperature.")
      .def(
          "set_ensemble", [](Runner& self, const Ensemble& e) { self.use([&](Simulation& s) { s.set_ensemble(e); }); },
          "ensemble"_a, "Replace the ensemble. The new thermostat and barostat start at rest.")
      .def(
          "observe", [](Runner& self) { return self.use(std::mem_fn(&Simulation::observe)); },
          "Return the energies, the virial, the temperature and the pressure.")
      .def("positions", copy_of<&Simulation::positions>,
           "Return a copy of the positions, which rebuilds wrap into the box.")
      .def("velocities", copy_of<&Simulation::velocities>, "Return a copy of the velocities.")
      .def("forces", copy_of<&Simulation::forces>,
           "Return a copy of the forces, with those of the thermostat and SHAKE.")
      .def(
          "box", [](Runner& self) { return self.use(std::mem_fn(&Simulation::box)); }, "Return the present box.")
      .def(
          "step", [](Runner& self) { return self.use(std::mem_fn(&Simulation::step)); },
          "Return the number of timesteps so far.");
}

}  // namespace

void bind_engines(nb::module_& module) {
  nb::class_<DeviceInfo>(module, "DeviceInfo", "One device, as one API reports it.")
      .def_prop_ro("api", [](const DeviceInfo& device) { return name_of(device.api); })
      .def_ro("platform", &DeviceInfo::platform)
      .def_ro("id", &DeviceInfo::id)
      .def_ro("name", &DeviceInfo::name)
      .def_ro("is_gpu", &DeviceInfo::is_gpu)
      .def_ro("has_double", &DeviceInfo::has_double)
      .def_ro("memory_bytes", &DeviceInfo::memory_bytes);
  module.def(
      "list_devices", [] { return list_devices().devices; }, "List the usable devices of every API.");
  bind_calculator(module);
  bind_results(module);
  bind_simulation(module);
}

}  // namespace mdaccel::python
