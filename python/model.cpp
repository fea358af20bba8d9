// The descriptions of a system. They cannot be changed from Python, where an edit of a member's copy would be lost.
#include "mdaccel/model.h"

#include <cmath>
#include <functional>

#include "python/bindings.h"

namespace mdaccel::python {
namespace {

using namespace nb::literals;

struct HeldPotential {
  Potential potential;
};

using CoefficientsOfPairs = std::map<std::pair<int, int>, NamedValues>;
using Triple = std::array<double, 3>;

template <typename Enum>
Enum choice_of(const std::string& word, const std::string& name, const std::array<std::string, 3>& words) {
  const auto found = std::find(words.begin(), words.end(), word);
  if (found != words.end()) return static_cast<Enum>(found - words.begin());
  throw std::invalid_argument(name + " takes " + words[0] + ", " + words[1] + " or " + words[2] + ", not '" + word +
                              "'");
}

template <auto make>
HeldPotential of_pairs(const std::string& text, const NamedValues& settings, const CoefficientsOfPairs& pairs,
                       const std::optional<std::string>& mix, bool shift) {
  std::vector<PairCoeff> coefficients;
  coefficients.reserve(pairs.size());
  for (const auto& [types, values] : pairs) coefficients.push_back({types.first, types.second, values});
  PairModify modify{std::nullopt, shift};
  if (mix) modify.mix = choice_of<Mix>(*mix, "mix", {"geometric", "arithmetic", "sixthpower"});
  return {make(text, settings, coefficients, modify)};
}

std::vector<std::vector<double>> tables_of(const ArrayLike& given, const std::string& name, const Shape& shape) {
  const auto array = contiguous<double>(given, name, shape);
  std::vector<std::vector<double>> tables;
  for (const double* first = array.data(); first != array.data() + array.size(); first += tables.back().size()) {
    tables.emplace_back(first, first + array.shape(array.ndim() - 1));
    if (!std::all_of(tables.back().begin(), tables.back().end(), [](double value) { return std::isfinite(value); }))
      throw std::invalid_argument(name + " has a sample that is not a number");
  }
  return tables;
}

HeldPotential of_embedding(double cutoff, double distance_step, double density_step, const ArrayLike& embedding_energy,
                           const ArrayLike& density, const ArrayLike& pair_energy_times_r) {
  auto embedding = tables_of(embedding_energy, "embedding_energy", {any_length, any_length});
  const Shape of_pairs{embedding.size(), embedding.size(), any_length};
  return {
      embedded_atom({cutoff, distance_step, density_step, std::move(embedding), tables_of(density, "density", of_pairs),
                     tables_of(pair_energy_times_r, "pair_energy_times_r", of_pairs)})};
}

void bind_potentials(nb::module_& module) {
  const nb::class_<HeldPotential> potential(module, "Potential",
                                            "A potential, which never changes. Models may share it.");
  module.def("pair_style", of_pairs<pair_style>, "style"_a, "settings"_a, "coefficients"_a, nb::kw_only(),
             "mix"_a = nb::none(), "shift"_a = false,
             "Return a potential by LAMMPS's name. A parameter may stand in settings for all pairs of types, and in "
             "coefficients for one.");
  module.def("pair_formula", of_pairs<pair_formula>, "energy"_a, "settings"_a, "coefficients"_a, nb::kw_only(),
             "mix"_a = nb::none(), "shift"_a = false,
             "Return the pair potential whose energy is a formula in r. Its parameters are given as for pair_style.");
  nb::class_<PairSamples>(module, "PairSamples",
                          "The energies and forces of two types, at equal steps from inner to cutoff.")
      .def(
          "__init__",
          [](PairSamples* self, int first, int second, double inner, double cutoff, const ArrayLike& energies,
             const ArrayLike& forces) {
            new (self) PairSamples{
                first, second, inner, cutoff, doubles_of(energies, "energies"), doubles_of(forces, "forces")};
          },
          "first_type"_a, "second_type"_a, "inner"_a, "cutoff"_a, "energies"_a, "forces"_a);
  module.def(
      "pair_table", [](const std::vector<PairSamples>& tables) { return HeldPotential{pair_table(tables)}; },
      "tables"_a, "Return the pair potential that interpolates the samples of each pair of types.");
  module.def(
      "embedded_atom", of_embedding, "cutoff"_a, "distance_step"_a, "density_step"_a, "embedding_energy"_a, "density"_a,
      "pair_energy_times_r"_a,
      "Return the EAM potential of tables that start at 0: embedding_energy[i], density[i][j] at type i from type "
      "j, and pair_energy_times_r[i][j].");
  module.def(
      "three_body_style",
      [](const std::string& style, const std::vector<std::string>& elements,
         const std::vector<std::pair<std::array<std::string, 3>, std::vector<double>>>& rows) {
        std::vector<ThreeBodyEntry> entries;
        entries.reserve(rows.size());
        for (const auto& [names, values] : rows) entries.push_back({names, values});
        return HeldPotential{three_body_style(style, elements, entries)};
      },
      "style"_a, "elements"_a, "entries"_a,
      "Return a three-body potential, given each type's element. An entry is three elements, and the numbers that "
      "follow them in LAMMPS's file.");
  module.def(
      "overlay",
      [](const std::vector<HeldPotential>& held) {
        std::vector<Potential> parts(held.size());
        std::transform(held.begin(), held.end(), parts.begin(), std::mem_fn(&HeldPotential::potential));
        return HeldPotential{overlay(parts)};
      },
      "parts"_a, "Return the sum of potentials with the same number of types.");
}

void bind_space(nb::module_& module) {
  nb::class_<Box>(module, "Box", "A box whose edges run from low along (lx, 0, 0), (xy, ly, 0) and (xz, yz, lz).")
      .def(
          "__init__",
          [](Box* self, const ArrayLike& high, const std::optional<ArrayLike>& low, double xy, double xz, double yz,
             const ArrayLike& periodic) {
            const std::vector<int> flags =
                ints_of({nb::module_::import_("numpy").attr("asarray")(periodic.object, "int64")}, "periodic", {3});
            Box box{{}, {}, xy, xz, yz, {flags[0] != 0, flags[1] != 0, flags[2] != 0}};
            std::copy_n(doubles_of(high, "high", {3}).begin(), 3, box.high.begin());
            if (low) std::copy_n(doubles_of(*low, "low", {3}).begin(), 3, box.low.begin());
            new (self) Box(box);
          },
          "high"_a, nb::kw_only(), "low"_a = nb::none(), "xy"_a = 0.0, "xz"_a = 0.0, "yz"_a = 0.0,
          "periodic"_a = nb::make_tuple(true, true, true))
      .def_ro("low", &Box::low)
      .def_ro("high", &Box::high)
      .def_ro("xy", &Box::xy)
      .def_ro("xz", &Box::xz)
      .def_ro("yz", &Box::yz)
      .def_ro("periodic", &Box::periodic);
  nb::class_<Units>(module, "Units", "The constants of a system of units, under LAMMPS's names.")
      .def(nb::init<double, double, double, double, double, double>(), nb::kw_only(), "boltz"_a = 1.0, "mvv2e"_a = 1.0,
           "nktv2p"_a = 1.0, "qqr2e"_a = 1.0, "angstrom"_a = 1.0, "qelectron"_a = 1.0)
      .def_ro("boltz", &Units::boltz)
      .def_ro("mvv2e", &Units::mvv2e)
      .def_ro("nktv2p", &Units::nktv2p)
      .def_ro("qqr2e", &Units::qqr2e)
      .def_ro("angstrom", &Units::angstrom)
      .def_ro("qelectron", &Units::qelectron);
  module.def("units", units, "style"_a, "Return the constants of LAMMPS's units lj, real, metal or si.");
  const NeighborSettings usual;
  nb::class_<NeighborSettings>(module, "NeighborSettings", "The arguments of LAMMPS's neighbor and neigh_modify.")
      .def(nb::init<double, int, int, bool>(), "skin"_a, nb::kw_only(), "every"_a = usual.every,
           "delay"_a = usual.delay, "check"_a = usual.check);
}

// Holds terms of any width, until the model says which kind they are.
struct HeldBonded {
  Bonded terms;
  std::size_t width;

  static Bonded of_width(const std::optional<HeldBonded>& held, const std::string& name, std::size_t width) {
    if (!held) return {};
    if (!held->terms.atoms.empty() && held->width != width)
      throw std::invalid_argument("the atoms of " + name + " must have the shape " + text_of({any_length, width}));
    return held->terms;
  }
};

void bind_settings(nb::module_& module) {
  nb::class_<HeldBonded>(module, "Bonded",
                         "Bonds, angles, dihedrals or impropers: each type's style and parameters, each term's type, "
                         "and a row of atoms for each term.")
      .def(
          "__init__",
          [](HeldBonded* self, const std::vector<std::pair<std::string, NamedValues>>& coefficients,
             const ArrayLike& types, const ArrayLike& atoms) {
            Bonded terms{{}, ints_of(types, "types"), {}};
            const std::size_t count = terms.types.size();
            terms.atoms = ints_of(atoms, "atoms", {count > 0 ? count : any_length, any_length});
            for (const auto& [style, values] : coefficients) terms.coefficients.push_back({style, values});
            const std::size_t width = terms.atoms.size() / std::max<std::size_t>(count, 1);
            new (self) HeldBonded{std::move(terms), width};
          },
          "coefficients"_a, "types"_a, "atoms"_a);
  nb::class_<SpecialBonds>(module, "SpecialBonds", "The weights of the pair potential for 1-2, 1-3 and 1-4 partners.")
      .def(nb::init<Triple, Triple>(), nb::kw_only(), "lj"_a = Triple{}, "coul"_a = Triple{});
  const KSpaceSettings pppm;
  nb::class_<KSpaceSettings>(module, "KSpaceSettings", "The settings of PPPM. Zeros are chosen by the accuracy.")
      .def(nb::init<double, int, std::array<int, 3>, double>(), "accuracy"_a = pppm.accuracy, nb::kw_only(),
           "order"_a = pppm.order, "mesh"_a = pppm.mesh, "gewald"_a = pppm.gewald);
  const ShakeSettings shake;
  nb::class_<ShakeSettings>(module, "ShakeSettings",
                            "The types of bonds and angles that SHAKE holds at their rest values.")
      .def(nb::init<std::vector<int>, std::vector<int>, double, int>(), "bond_types"_a,
           "angle_types"_a = shake.angle_types, nb::kw_only(), "tolerance"_a = shake.tolerance,
           "iterations"_a = shake.iterations);
  nb::class_<Ensemble>(
      module, "Ensemble",
      "The dynamics, which are NVE unless something is set. The Nose-Hoover thermostat temp, the barostat "
      "press and the thermostat langevin each take (start, stop, damp).")
      .def(
          "__init__",
          [](Ensemble* self, const std::optional<Triple>& temp, const std::optional<Triple>& press,
             const std::optional<Triple>& langevin, const std::string& style, int seed) {
            const auto setpoint = [](const std::optional<Triple>& t) {
              return t ? std::optional(Setpoint{(*t)[0], (*t)[1], (*t)[2]}) : std::nullopt;
            };
            new (self) Ensemble{setpoint(temp), setpoint(press), setpoint(langevin),
                                choice_of<PressureStyle>(style, "pressure_style", {"iso", "aniso", "tri"}), seed};
          },
          nb::kw_only(), "temp"_a = nb::none(), "press"_a = nb::none(), "langevin"_a = nb::none(),
          "pressure_style"_a = "iso", "seed"_a = Ensemble().seed);
}

using MaybeArray = const std::optional<ArrayLike>&;
using MaybeBonded = const std::optional<HeldBonded>&;

void make_model(Model* self, const Box& box, const ArrayLike& types, const HeldPotential& potential,
                MaybeArray positions, MaybeArray velocities, MaybeArray masses, const NeighborSettings& neighbors,
                double timestep, const Units& constants, MaybeArray charges, MaybeArray radii, MaybeBonded bonds,
                MaybeBonded angles, MaybeBonded dihedrals, MaybeBonded impropers, const SpecialBonds& special_bonds,
                const std::optional<KSpaceSettings>& kspace, const std::optional<ShakeSettings>& shake,
                const Ensemble& ensemble) {
  Model model;
  model.box = box;
  model.types = ints_of(types, "types");
  const std::size_t atoms = model.types.size();
  if (positions) model.positions = vectors_of(*positions, "positions", atoms);
  if (velocities) model.velocities = vectors_of(*velocities, "velocities", atoms);
  if (masses) model.masses = doubles_of(*masses, "masses");
  if (charges) model.charges = doubles_of(*charges, "charges", {atoms});
  if (radii) model.radii = doubles_of(*radii, "radii", {atoms});
  model.potential = potential.potential;
  model.neighbors = neighbors;
  model.timestep = timestep;
  model.units = constants;
  model.bonds = HeldBonded::of_width(bonds, "bonds", 2);
  model.angles = HeldBonded::of_width(angles, "angles", 3);
  model.dihedrals = HeldBonded::of_width(dihedrals, "dihedrals", 4);
  model.impropers = HeldBonded::of_width(impropers, "impropers", 4);
  model.special_bonds = special_bonds;
  model.kspace = kspace;
  model.shake = shake.value_or(ShakeSettings());
  model.ensemble = ensemble;
  new (self) Model(std::move(model));
}

}  // namespace

void bind_model(nb::module_& module) {
  bind_potentials(module);
  bind_space(module);
  bind_settings(module);
  const auto optional = [](const char* name) { return nb::arg(name) = nb::none(); };
  nb::class_<Model>(module, "Model",
                    "A system's atoms, force field and ensemble. Types count from 0, and masses are by type. A "
                    "ForceCalculator needs no positions, masses or timestep.")
      .def("__init__", make_model, nb::kw_only(), "box"_a, "types"_a, "potential"_a, optional("positions"),
           optional("velocities"), optional("masses"), "neighbors"_a.sig("NeighborSettings(0.0)") = NeighborSettings(),
           "timestep"_a = 0.0, "units"_a.sig("Units()") = Units(), optional("charges"), optional("radii"),
           optional("bonds"), optional("angles"), optional("dihedrals"), optional("impropers"),
           "special_bonds"_a.sig("SpecialBonds()") = SpecialBonds(), optional("kspace"), optional("shake"),
           "ensemble"_a.sig("Ensemble()") = Ensemble());
}

}  // namespace mdaccel::python
