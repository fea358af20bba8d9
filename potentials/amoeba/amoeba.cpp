#include "potentials/amoeba/amoeba.h"

#include <algorithm>

namespace mdaccel {

bool Amoeba::shares_alpha() const {
  return multipole && polarization && multipole->order > 0 && polarization->order > 0 &&
         multipole->alpha == polarization->alpha;
}

double Amoeba::near_cutoff() const {
  double longest = 0;
  for (const auto& range : {repulsion, transfer}) longest = std::max(longest, range ? range->cutoff : 0);
  for (const auto& term : {multipole, polarization, dispersion})
    longest = std::max(longest, term ? term->cutoff.value_or(0) : 0);
  return longest;
}

SiteTables::SiteTables(const Amoeba& model) {
  int last_id = 0;
  for (const AmoebaSite& site : model.sites) last_id = std::max(last_id, site.id);
  records.resize(static_cast<std::size_t>(last_id) + 1);
  multipoles.resize(records.size() * MULTIPOLE_REALS);
  // Sorted, these give each ID its referrers and then its partners, whichever ranks have the atoms.
  enum { referrer, partner };
  std::vector<std::array<int, 3>> entries;
  for (const AmoebaSite& site : model.sites) {
    SiteRecord& record = records[site.id];
    record.kind = site.kind;
    record.group = site.group;
    record.frame = site.frame;
    for (int link = 0; link < SITE_LINKS; ++link) {
      record.links[link] = site.links.at(link);
      if (record.links[link] != 0) entries.push_back({record.links[link], referrer, SITE_LINKS * site.id + link});
    }
    std::copy(site.multipole.begin(), site.multipole.end(), &multipoles[std::size_t{MULTIPOLE_REALS} * site.id]);
  }
  for (const auto& [id, other] : model.fifth_partners) entries.push_back({id, partner, other});
  std::sort(entries.begin(), entries.end());

  auto entry = entries.begin();
  for (int id = 0; id <= last_id; ++id) {
    const auto take = [&](int role) {
      for (; entry != entries.end() && (*entry)[0] == id && (*entry)[1] == role; ++entry)
        relatives.push_back((*entry)[2]);
      return static_cast<int>(relatives.size());
    };
    records[id].first_referrer = static_cast<int>(relatives.size());
    records[id].first_partner = take(referrer);
    records[id].end = take(partner);
  }
}

}  // namespace mdaccel
