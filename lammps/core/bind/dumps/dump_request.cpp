#include "lammps/core/bind/dumps/dump_request.h"

#include "dump_custom.h"
#include "lammps/core/host/arguments.h"

namespace mdaccel::lammps {
namespace {

struct DumpMembers : LAMMPS_NS::Dump {
  static void describe(const Dump& dump, DumpRequest& request) {
    request.sorts_by_id = dump.*(&DumpMembers::sort_flag) != 0 && dump.*(&DumpMembers::sortcol) == 0;
    request.wraps = dump.*(&DumpMembers::pbcflag) != 0;
    request.refreshes = dump.*(&DumpMembers::refreshflag) != 0;
    if (request.refreshes) request.references.push_back(std::string("c_") + dump.*(&DumpMembers::idrefresh));
    if (dump.*(&DumpMembers::skipflag) != 0)
      request.skip_reference.push_back(std::string("v_") + dump.*(&DumpMembers::skipvar));
  }
};

struct CustomDumpMembers : LAMMPS_NS::DumpCustom {
  static void describe(const DumpCustom& dump, DumpRequest& request) {
    const auto add = [&](const std::string& prefix, auto names, auto count) {
      for (int k = 0; k < dump.*count; ++k) request.references.push_back(prefix + (dump.*names)[k]);
    };
    add("c_", &CustomDumpMembers::id_compute, &CustomDumpMembers::ncompute);
    add("f_", &CustomDumpMembers::id_fix, &CustomDumpMembers::nfix);
    add("v_", &CustomDumpMembers::id_variable, &CustomDumpMembers::nvariable);
    if (const char* region = dump.*(&CustomDumpMembers::idregion)) request.region = region;
  }
};

}  // namespace

DumpRequest::DumpRequest(const LAMMPS_NS::Dump& dump) : group_bits(group_bits_of(dump)) {
  DumpMembers::describe(dump, *this);
  if (const auto* custom = dynamic_cast<const LAMMPS_NS::DumpCustom*>(&dump))
    CustomDumpMembers::describe(*custom, *this);
}

std::vector<std::string> DumpRequest::words() const {
  std::vector<std::string> all = columns;
  for (const Threshold& threshold : thresholds) all.push_back(threshold.word);
  if (!region.empty()) all.emplace_back("x");
  return all;
}

}  // namespace mdaccel::lammps
