#include "lammps/core/bind/formulas/probe_server.h"

#include "lammps/core/bind/sampling/sampler.h"
#include "lammps/core/host/host_differences.h"

namespace mdaccel::lammps {

ProbeServer::ProbeServer(LAMMPS* lmp, std::shared_ptr<FormulaCatalog> catalog)
    : lmp_(lmp), fix_(LAMMPS_NS::FixGPU::of(lmp)), compiler_(lmp, fix_.session().system(), sources_of_sampler(lmp)) {
  compiler_.use(std::move(catalog));
  FormulaCatalog& formulas = compiler_.catalog();
  if (formulas.reach() != FormulaCatalog::Reach::none) force_norms_.emplace(lmp);
  for (int index = 0; index < differences::variable_count(lmp); ++index) {
    if (std::optional<std::string> copy = formulas.with_probes(index))
      exchanges_.push_back({formulas.definition(index).name, formula_of_variable(lmp, index), std::move(*copy)});
  }
  fix_.serve_probes(static_cast<int>(formulas.probes().size()), [this](int index) {
    return guarded(lmp_, [&] { return value_of(compiler_.catalog().probes().at(index)); });
  });
  for (Exchange& exchange : exchanges_)
    formula_of_variable(lmp, lmp->input->variable->find(exchange.name.c_str())) = exchange.copy.data();
}

// The function next() may have removed a variable, and so moved the others.
ProbeServer::~ProbeServer() {
  for (const Exchange& exchange : exchanges_)
    formula_of_variable(lmp_, lmp_->input->variable->find(exchange.name.c_str())) = exchange.original;
  fix_.serve_probes(0, nullptr);
}

void ProbeServer::rehearse() {
  if (force_norms_) force_norms_->rehearse();
  for (const Probe& probe : compiler_.catalog().probes()) {
    if (probe.is_wanted) compiler_.of_probe(*probe.term, GroupFunctions::Kept::on_host);
  }
}

bool ProbeServer::host_is_current_for(const Term& term) const {
  Session& session = fix_.session();
  const Atoms& atoms = session.system().atoms();
  const bool may_read_forces = term.name[0] == 'f' || term.name == "torque" || is_reference(term.name);
  return !session.holds_resident_atoms() ||
         (atoms.positions.is_current_on_host() && atoms.velocities.is_current_on_host() &&
          atoms.groups.is_current_on_host() && (atoms.forces.is_current_on_host() || !may_read_forces));
}

double ProbeServer::value_of(const Probe& probe) {
  if (host_is_current_for(*probe.term)) return lmp_->input->variable->compute_equal(probe.text);
  const double* h = lmp_->domain->h;
  const std::array<double, 7> now{static_cast<double>(lmp_->update->ntimestep), h[0], h[1], h[2], h[3], h[4], h[5]};
  if (std::exchange(moment_, now) != now) compiler_.group_functions().forget(GroupFunctions::Kept::on_host);
  compiler_.begin();
  const double value = compiler_.of_probe(*probe.term, GroupFunctions::Kept::on_host).number();
  if (is_reference(probe.term->name)) fix_.session().system().check_faults();
  return value;
}

}  // namespace mdaccel::lammps
