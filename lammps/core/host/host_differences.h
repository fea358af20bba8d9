// This file covers the differences between LAMMPS's releases. Each is found by what compiles, and by a version number
// only where the headers do not show it.
#pragma once

#include <type_traits>

#include "compute_temp_deform.h"
#include "fix_nvt_sllod.h"
#include "input.h"
#include "lammps/core/host/host.h"
#include "variable.h"

namespace mdaccel::lammps::differences {

/// This is true if `Probe<Type>` is well-formed.
template <template <typename> class Probe, typename Type, typename = void>
constexpr bool compiles = false;
template <template <typename> class Probe, typename Type>
constexpr bool compiles<Probe, Type, std::void_t<Probe<Type>>> = true;

template <typename Variables>
using CountsVariables = decltype(std::declval<Variables&>().get_nvar());

/// Returns the number of variables that the input has defined.
template <typename Variables = LAMMPS_NS::Variable>
int variable_count(LAMMPS* lmp) {
  const Variables& variables = *lmp->input->variable;
  if constexpr (compiles<CountsVariables, Variables>) {
    return variables.get_nvar();
  } else {
    return variables.nvar;
  }
}

/// Tells whether `Base` is a virtual base of `Derived`. The EAM styles' common base is virtual in earlier releases, and
/// is then the most derived class's to construct.
template <typename Base, typename Derived, typename = void>
struct IsVirtualBase : std::true_type {};
template <typename Base, typename Derived>
struct IsVirtualBase<Base, Derived, std::void_t<decltype(static_cast<Derived*>(std::declval<Base*>()))>>
    : std::false_type {};

template <typename Style>
using HasInnerTemperature = decltype(std::declval<Style&>().temperature);

/// Returns the compute that a later temp/deform hands its thermal velocities to, or null in earlier releases.
template <typename Style>
Compute* inner_temperature(const Style& compute) {
  if constexpr (compiles<HasInnerTemperature, Style>) {
    return compute.temperature;
  } else {
    return nullptr;
  }
}

template <typename Domain>
using UnwrapsVelocities = decltype(std::declval<Domain&>().unmap(nullptr, nullptr, 0, 0, nullptr, nullptr));
/// Later releases add the flow of fix deform between its images to an atom's velocity, for angular momenta.
constexpr bool unwraps_velocities = compiles<UnwrapsVelocities, LAMMPS_NS::Domain>;

template <typename Atoms>
using HasSuperellipsoidFlag = decltype(std::declval<Atoms&>().superellipsoid_flag);

/// Returns whether the atoms are the superellipsoids of later releases, which keep their shapes in another form.
template <typename Atoms>
bool has_superellipsoids(const Atoms& atoms) {
  if constexpr (compiles<HasSuperellipsoidFlag, Atoms>) {
    return atoms.superellipsoid_flag != 0;
  } else {
    return false;
  }
}

/// Detects the later nvt/sllod, which has another integrator by default and opens its thermostat's loop to subclasses.
template <typename Style>
struct SllodProbe : Style {
  template <typename Self = SllodProbe>
  static auto is_open(int) -> decltype(std::declval<Self&>().nh_v_temp(), std::true_type());
  static std::false_type is_open(...);
};
constexpr bool has_reversible_sllod = decltype(SllodProbe<LAMMPS_NS::FixNVTSllod>::is_open(0))::value;

/// Compute rdf puts the lower of a pair's two types first. Later releases note that, and still count the coordination
/// of the type that was given first.
template <typename Style>
struct RdfProbe : Style {
  template <typename Self = RdfProbe>
  static auto centers_on_second_type(const Style& compute, int pair) -> decltype((compute.*&Self::rev)[pair] != 0) {
    return (compute.*&Self::rev)[pair] != 0;
  }
  static bool centers_on_second_type(const Style& /*compute*/, long /*pair*/) { return false; }
};

/// Returns whether a list that asks for the longest cutoff gets that of each pair of types, as it does until 2025.
inline bool drops_longest_requested_cutoff(LAMMPS* lmp) { return lmp->num_ver < 20250204; }

}  // namespace mdaccel::lammps::differences
