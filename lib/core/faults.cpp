#include "lib/core/faults.h"

#include <algorithm>
#include <sstream>
#include <tuple>

namespace mdaccel {
namespace {

void write_cause(std::ostream& out, const Fault& fault) {
  switch (fault.kind) {
    case FAULT_PRESSURE_NOT_A_NUMBER:
      out << "Non-numeric pressure - simulation unstable";
      return;
    case FAULT_TILTED_TOO_FAR:
      out << "A barostat has tilted box too far in one step - periodic cell is too far from equilibrium state";
      return;
    case FAULT_HEAT_NEGATIVE:
      out << "Fix heat kinetic energy went negative";
      return;
    case FAULT_HEAT_NO_ATOMS:
      out << "Fix heat group has no atoms";
      return;
    case FAULT_EHEX_NEGATIVE:
      out << "Fix ehex kinetic energy went negative: " << fault.distance;
      return;
    case FAULT_EHEX_TOO_LARGE:
      out << "Fix ehex kinetic energy rescaling too large: " << fault.distance;
      return;
    case FAULT_EHEX_NO_ATOMS:
      out << "Fix ehex error mass of region is close to zero";
      return;
    case FAULT_NOTHING_TO_RELAX:
      out << "Computed current temperature for fix temp/berendsen must not be 0.0";
      return;
    case FAULT_NOTHING_TO_RESCALE:
      out << "Computed temperature for fix temp/rescale cannot be 0.0";
      return;
    case FAULT_ABOVE_STOPPING_TABLE:
      out << "Fix electron/stopping: kinetic energy too high for its table: " << fault.distance;
      return;
    case FAULT_LIST_OUTRUN:
      out << "an atom has moved " << fault.distance
          << " since the lists were built, which is too far for float separations; rebuild more often (neigh_modify "
             "every 1 delay 0 check yes), or use double precision";
      return;
    case FAULT_NOT_A_NUMBER:
      out << "Non-numeric atom coords - simulation unstable";
      return;
    case FAULT_FLOAT_OVERFLOW:
      out << "a pair force or energy is too large for a float; look for atoms on top of each other, or use double "
             "precision";
      return;
    case FAULT_FORCE_TOO_LARGE:
      out << "a many-body force is too large or not a number; look for atoms on top of each other";
      return;
    case FAULT_INSIDE_WALL:
      out << "Particle on or inside fix wall surface";
      return;
    case FAULT_INSIDE_TABLE_WALL:
      out << "Particle on or inside fix wall/table surface";
      return;
    case FAULT_BELOW_WALL_TABLE:
      out << "Particle / wall distance < table inner cutoff: " << fault.distance;
      return;
    case FAULT_OUTSIDE_REGION:
      out << "Particle outside surface of region used in fix wall/region";
      return;
    case FAULT_BELOW_TABLE:
      out << "Pair distance < table inner cutoff: ijtype " << fault.types[0] << ' ' << fault.types[1] << " dist "
          << fault.distance;
      return;
    case FAULT_INSIDE_COLLOID:
      out << "Overlapping small/large in pair colloid: dist " << fault.distance;
      return;
    case FAULT_COLLOIDS_OVERLAP:
      out << "Overlapping large/large in pair colloid: dist " << fault.distance;
      return;
    case FAULT_OFF_MESH:
      out << "Out of range atoms - cannot compute PPPM";
      return;
    case FAULT_HYDROGEN_MISSING:
      out << "TIP4P hydrogen is missing";
      return;
    case FAULT_SINGULAR_CLUSTER:
      out << "Shake determinant = 0.0";
      return;
    case FAULT_SINGULAR_RATTLE:
      out << "Rattle determinant = 0.0";
      return;
    case FAULT_BOND_BELOW_TABLE:
      out << "Bond length < table inner cutoff: length " << fault.distance;
      return;
    case FAULT_BOND_BEYOND_TABLE:
      out << "Bond length > table outer cutoff: length " << fault.distance;
      return;
    case FAULT_IN_FORMULA:
      out << fault.cause;
      return;
    default:
      out << "Bad FENE bond: length " << fault.distance;
  }
}

}  // namespace

std::string Fault::message() const {
  std::ostringstream out;
  write_cause(out, *this);
  out << " (step " << step;
  if (ids[1] != 0) {
    out << ", atoms " << ids[0] << " and " << ids[1];
  } else if (ids[0] != 0) {
    out << ", atom " << ids[0];
  }
  return out.str() + ")";
}

int Faults::index_of(const std::string& message) {
  const auto index = std::find(messages_.begin(), messages_.end(), message) - messages_.begin();
  if (static_cast<std::size_t>(index) == messages_.size()) messages_.push_back(message);
  return static_cast<int>(index);
}

std::optional<Fault> Faults::take() {
  if (const Status& head = status_.on_host(); head.has_faults == 0 && head.warning_count == 0) return std::nullopt;
  Status log = status_.take_reports();
  std::optional<Fault> fault = earliest_fault(log);
  if (fault && fault->kind == FAULT_IN_FORMULA) fault->cause = message_at(static_cast<int>(fault->distance));
  pass_on_warnings(log, fault);
  return fault;
}

std::optional<Fault> Faults::earliest_fault(const Status& log) const {
  const auto order = [](const Fault& fault) { return std::tuple(fault.step, -fault.kind, fault.atoms); };
  std::optional<Fault> earliest;
  for (int kind = 0; kind < FAULT_KINDS; ++kind) {
    for (int entry = 0; entry < std::min(log.fault_counts[kind], int{FAULTS_KEPT}); ++entry) {
      const KernelFault& found = log.faults[kind][entry];
      const Fault fault{kind, status_.step_of(found.turn), {found.atoms[0], found.atoms[1]}, found.distance};
      if (!earliest || order(fault) < order(*earliest)) earliest = fault;
    }
  }
  return earliest;
}

void Faults::pass_on_warnings(Status& log, const std::optional<Fault>& fault) const {
  const auto order = [&](const KernelWarning& w) {
    return std::tuple(status_.step_of(w.turn), w.kind, w.ids[0], w.ids[1]);
  };
  KernelWarning* const end = log.warnings + std::min(log.warning_count, int{WARNINGS_KEPT});
  std::sort(log.warnings, end, [&](const auto& a, const auto& b) { return order(a) < order(b); });
  std::for_each(log.warnings, end, [&](const KernelWarning& warning) {
    if (!fault || status_.step_of(warning.turn) <= fault->step) on_warning(warning, status_.step_of(warning.turn));
  });
}

}  // namespace mdaccel
