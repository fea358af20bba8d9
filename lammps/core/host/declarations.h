// A module declares here what a CPU style needs when it runs on the host. A style without a declaration gets
// everything. The suites HostClaims and HostForces go through the declarations, and fail for one that has no case.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "lammps/core/host/data_mask.h"
#include "lammps/core/host/factories.h"

namespace mdaccel::lammps {

/// Says what a fix's hooks may evaluate.
enum class Invokes { variables, variables_and_computes };

/// Describes a fix on the host whose outputs are numbers that its hooks have stored.
struct HostUses {
  /// These are the `Data` bits of its hooks, without what they invoke.
  unsigned reads = 0;
  unsigned writes = 0;
  Invokes invokes = Invokes::variables;
};

/// These describe a fix that adds a force which depends on the position, and fixes that move the atoms.
constexpr HostUses external_force_uses{positions, forces};
constexpr HostUses integrator_uses{motion, positions | velocities};
constexpr HostUses thermostatted_integrator_uses{motion, positions | velocities, Invokes::variables_and_computes};

/// This describes a fix that may need and change anything, as one does that computes energies of its own.
constexpr HostUses unlimited_uses{everything.reads, everything.writes, Invokes::variables_and_computes};

/// Says which atoms a compute or dump reads by itself, apart from the computes, fixes and variables that it names.
enum class Reach { owned_atoms, ghosts_and_lists };

/// Names a way in which a fix differs from what its hooks suggest.
enum class FixTrait {
  /// It only samples what its command names. `add_fix` declares this of an `Observer`.
  observes,
  /// All its hooks do nothing but on every `nevery`-th step.
  acts_every_nevery_steps,
  /// If it forces rebuilds, it acts only at those.
  acts_at_forced_rebuilds,
  /// It replaces the pair or k-space style in mid-run.
  changes_force_field,
  /// Its pre_force leaves the forces alone.
  adds_no_early_forces,
  /// It changes coefficients of the force styles, as fix adapt does.
  adapts_coefficients,
  /// Which atoms it picks depends on the order in which the host stores them.
  picks_atoms_by_order,
  /// What it does to an atom depends on which rank has the atom's partners.
  depends_on_subdomains,
};

/// Declares what the hooks of the fix style `name` need, under each of its keywords.
void declare_host_fix(LAMMPS* lmp, const std::string& name, const HostUses& uses);
/// Declares a trait of the fix style `name`.
void declare_fix_trait(LAMMPS* lmp, const std::string& name, FixTrait trait);
/// Declares what the compute style `name` reads.
void declare_host_compute(LAMMPS* lmp, const std::string& name, Reach reach);
/// Declares what the dump style `name` reads.
void declare_host_dump(LAMMPS* lmp, const std::string& name, Reach reach);
/// Declares that the bonded or k-space style `name` only reads positions and adds forces. `kind` is a word such as
/// "bond".
void declare_plain_host_force(LAMMPS* lmp, const std::string& kind, const std::string& name);

/// Returns whether a force style, named like "bond mm3", has been declared plain.
bool is_plain_host_force(LAMMPS* lmp, std::string kind_and_name);
/// Returns what has been declared of the fix's hooks, if anything.
std::optional<HostUses> declared_uses(LAMMPS* lmp, const Fix& fix);
/// Returns whether the fix's style has been declared to have the trait.
bool has_trait(LAMMPS* lmp, const Fix& fix, FixTrait trait);
/// These two return the declared reach, or else the widest.
Reach reach_of(LAMMPS* lmp, const Compute& compute);
Reach reach_of(LAMMPS* lmp, const LAMMPS_NS::Dump& dump);

/// Names the kinds of declarations.
enum class Topic { fix_uses, fix_trait, compute_reach, dump_reach, plain_force };

/// Returns how the entries of a topic begin. Modules register before there is a session, and an instance of LAMMPS has
/// no other place for a plugin's data than its factory maps. So a declaration is the name of an entry in the map of
/// fixes: this text, the style and some numbers. LAMMPS lists no entry that starts with a capital.
inline std::string heading_of(Topic topic) { return "DECLARED " + std::to_string(static_cast<int>(topic)) + " "; }

/// Returns the styles that have a declaration of this kind. Force styles read like "bond:mm3".
inline std::set<std::string> declared_styles(LAMMPS* lmp, Topic topic) {
  const std::string heading = heading_of(topic);
  std::set<std::string> styles;
  for (const std::string& entry : fix_factories(lmp).names()) {
    if (entry.rfind(heading, 0) != 0) continue;
    styles.insert(entry.substr(heading.size(), entry.find(' ', heading.size()) - heading.size()));
  }
  return styles;
}

}  // namespace mdaccel::lammps
