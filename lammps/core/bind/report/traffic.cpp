#include "lammps/core/bind/report/traffic.h"

#include <algorithm>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

Traffic::Bytes Traffic::so_far(Context& context) {
  const geryon::Counters& counters = context.device().counters();
  return {static_cast<double>(counters.bytes_uploaded + counters.bytes_downloaded),
          static_cast<double>(context.transport().bytes_sent(Cargo::atoms)),
          static_cast<double>(context.transport().bytes_sent(Cargo::mesh))};
}

void Traffic::start(Context& context) {
  if (context.ranks().size() > 1) before_ = so_far(context);
}

std::vector<std::string> Traffic::lines(Context& context, std::int64_t steps) const {
  Communicator& ranks = context.ranks();
  if (ranks.size() == 1) return {};
  const Bytes now = so_far(context);
  const auto per_step = [&](double Bytes::*kind) {
    return (now.*kind - before_.*kind) / static_cast<double>(std::max<std::int64_t>(steps, 1));
  };
  const double with_host = per_step(&Bytes::with_host);
  const double of_atoms = per_step(&Bytes::of_atoms);
  const double of_mesh = per_step(&Bytes::of_mesh);
  // The last rank sends the fields to all the others, which send it their charges.
  std::array most{with_host, of_atoms, ranks.rank() + 1 < ranks.size() ? of_mesh : 0};
  std::array all{with_host, of_atoms, of_mesh};
  ranks.maximize(most.data(), most.size());
  ranks.sum(all.data(), all.size());

  std::vector lines{
      fmt::format("{:.0f} bytes per step between hosts and devices, at most {:.0f} on one rank", all[0], most[0])};
  if (all[1] > 0)
    lines.push_back(
        fmt::format("the devices exchange {:.0f} bytes of atoms per step, at most {:.0f} from one", all[1], most[1]));
  if (all[2] > 0)
    lines.push_back(
        fmt::format("the devices exchange {:.0f} bytes of the mesh per step, at most {:.0f} from one to its solver",
                    all[2], most[2]));
  return lines;
}

}  // namespace mdaccel::lammps
