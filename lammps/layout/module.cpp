// This module adds no style. It checks that the host's classes are those of the headers that mdaccel was built with,
// before any other module touches them. A host that has been patched keeps its version number.
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <typeinfo>
#include <vector>

#include "angle_zero.h"
#include "atom.h"
#include "bond_zero.h"
#include "compute_pe.h"
#include "dihedral_zero.h"
#include "domain.h"
#include "dump.h"
#include "fix_dummy.h"
#include "force.h"
#include "improper_zero.h"
#include "kspace.h"
#include "lammps/core/private_members.h"
#include "lib/core/temporarily.h"
#include "library.h"
#include "min_cg.h"
#include "pair_zero.h"
#include "region.h"
#include "update.h"
#include "verlet.h"

namespace mdaccel::lammps {

/// Has as many virtual functions as the headers give its base. The dynamic linker must see its table.
template <typename Base>
struct Heir : Base {};
template struct Heir<LAMMPS_NS::Angle>;
template struct Heir<LAMMPS_NS::Bond>;
template struct Heir<LAMMPS_NS::Compute>;
template struct Heir<LAMMPS_NS::Dihedral>;
template struct Heir<LAMMPS_NS::Dump>;
template struct Heir<LAMMPS_NS::Fix>;
template struct Heir<LAMMPS_NS::Improper>;
template struct Heir<LAMMPS_NS::KSpace>;
template struct Heir<LAMMPS_NS::Min>;
template struct Heir<LAMMPS_NS::Pair>;
template struct Heir<LAMMPS_NS::Region>;
template struct Heir<LAMMPS_NS::Verlet>;

namespace {

using LAMMPS_NS::LAMMPS;

MDACCEL_OPEN_ANY_MEMBER(Pair, nelements);
MDACCEL_OPEN_ANY_MEMBER(Pair, copymode);
MDACCEL_OPEN_ANY_MEMBER(PairZero, coeffflag);
MDACCEL_OPEN_ANY_MEMBER(BondZero, coeffflag);
MDACCEL_OPEN_ANY_MEMBER(AngleZero, coeffflag);
MDACCEL_OPEN_ANY_MEMBER(DihedralZero, coeffflag);
MDACCEL_OPEN_ANY_MEMBER(ImproperZero, coeffflag);
MDACCEL_OPEN_ANY_MEMBER(FixDummy, initial_integrate_flag);
MDACCEL_OPEN_ANY_MEMBER(ComputePE, fixflag);
MDACCEL_OPEN_ANY_MEMBER(Min, dmax);

// Returns the size of a class's table of virtual functions, or 0 if the linker does not know it.
std::size_t table_bytes(const std::type_info& type) {
  const void* table = dlsym(RTLD_DEFAULT, (std::string("_ZTV") + type.name()).c_str());
  Dl_info place{};
  void* symbol = nullptr;
  if (table == nullptr || dladdr1(table, &place, &symbol, RTLD_DL_SYMENT) == 0 || symbol == nullptr) return 0;
  return static_cast<const ElfW(Sym)*>(symbol)->st_size;
}

template <typename Base>
bool functions_match() {
  const std::size_t in_host = table_bytes(typeid(Base));
  return in_host == 0 || in_host == table_bytes(typeid(Heir<Base>));
}

// Has the host construct a style in marked memory, and returns whether that stayed within the size which the headers
// give it and left the values that `is_as_expected` looks for. A style's own members follow all those of its base.
template <typename Style, typename Check, typename... Words>
bool members_match(LAMMPS* lmp, const Check& is_as_expected, Words... words) {
  constexpr unsigned char mark = 0xa5;
  constexpr std::size_t room_for_more = 1 << 16;
  std::vector<unsigned char> memory(sizeof(Style) + room_for_more, mark);
  const Style* style = new (memory.data()) Style(lmp, words...);
  const bool matches = is_as_expected(*style) && std::all_of(memory.begin() + sizeof(Style), memory.end(),
                                                             [](unsigned char byte) { return byte == mark; });
  // Otherwise the destructor may not be the function that the headers take it for.
  if (matches) style->~Style();
  return matches;
}

// A new flag may take the place of padding, and then moves only the rest of its run of integers.
bool has_usual_flags(const LAMMPS_NS::PairZero& pair) {
  return pair.restartinfo == 1 && pair.ghostneigh == 0 && pair.reinitflag == 1 && pair.tail_flag == 0 &&
         pair.trim_flag == 1 && pair.ncoultablebits == 12 && pair.ndisptablebits == 12 && pair.nextra == 0 &&
         pair.single_extra == 0 && pair.compute_flag == 1 && pair.mixed_flag == 1 && pair.kokkosable == 0 &&
         pair.*nelements_in(&pair) == 0 && pair.*copymode_in(&pair) == 0 && pair.*coeffflag_in(&pair) == 1;
}

bool has_usual_flags(const LAMMPS_NS::FixDummy& fix) {
  return fix.groupbit == 1 && fix.nevery == 1 && fix.comm_border == 0 && fix.kokkosable == 0 &&
         fix.*initial_integrate_flag_in(&fix) == 1;
}

bool has_usual_flags(const LAMMPS_NS::ComputePE& compute) {
  return compute.groupbit == 1 && compute.scalar_flag == 1 && compute.peflag == 1 && compute.timeflag == 1 &&
         compute.invoked_scalar == -1 && compute.*fixflag_in(&compute) == 1;
}

struct IdleKSpace : LAMMPS_NS::KSpace {
  using KSpace::KSpace;
  void init() override {}
  void setup() override {}
  void compute(int /*eflag*/, int /*vflag*/) override {}
};

bool has_usual_flags(const IdleKSpace& solver) {
  return solver.triclinic_support == 1 && solver.order == 5 && solver.order_6 == 5 && solver.accuracy_absolute == -1 &&
         solver.compute_flag == 1 && solver.splittol == 1e-6;
}

bool has_usual_flags(const LAMMPS_NS::MinCG& minimizer) { return minimizer.*dmax_in(&minimizer) == 0.1; }

template <typename Zero>
bool has_usual_flags(const Zero& bonded) {
  return bonded.allocated == 0 && bonded.*coeffflag_in(&bonded) == 1;
}

template <typename Base, typename Style, typename... Words>
bool matches(LAMMPS* lmp, Words... words) {
  return functions_match<Base>() && members_match<Style>(
                                        lmp, [](const Style& style) { return has_usual_flags(style); }, words...);
}

// Returns the name of the first class that differs, or null.
const char* class_that_differs(LAMMPS* lmp) {
  using namespace LAMMPS_NS;
  const auto finds = [lmp](const char* name, const void* member) { return lammps_extract_global(lmp, name) == member; };
  if (!finds("dt", &lmp->update->dt) || !finds("ntimestep", &lmp->update->ntimestep)) return "Update or LAMMPS";
  if (!finds("nghost", &lmp->atom->nghost) || !finds("q_flag", &lmp->atom->q_flag)) return "Atom";
  if (!finds("boxlo", lmp->domain->boxlo)) return "Domain";
  if (!finds("qqrd2e", &lmp->force->qqrd2e)) return "Force";

  // The granular styles name their histories in restart files by this count.
  const Temporarily keeps_count(Pair::instance_total, Pair::instance_total);
  std::array<std::string, 4> text{"probe", "all", "probe", "initial_integrate"};
  std::array words{text[0].data(), text[1].data(), text[2].data(), text[3].data()};
  if (!matches<Pair, PairZero>(lmp)) return "Pair";
  if (!matches<Bond, BondZero>(lmp)) return "Bond";
  if (!matches<Angle, AngleZero>(lmp)) return "Angle";
  if (!matches<Dihedral, DihedralZero>(lmp)) return "Dihedral";
  if (!matches<Improper, ImproperZero>(lmp)) return "Improper";
  if (!matches<KSpace, IdleKSpace>(lmp)) return "KSpace";
  if (!matches<Fix, FixDummy>(lmp, 4, words.data())) return "Fix";
  if (!matches<Compute, ComputePE>(lmp, 3, words.data())) return "Compute";
  if (!matches<Min, MinCG>(lmp)) return "Min";
  if (!functions_match<Verlet>()) return "Verlet";
  if (!functions_match<Dump>()) return "Dump";
  if (!functions_match<Region>()) return "Region";
  return nullptr;
}

}  // namespace
}  // namespace mdaccel::lammps

// Returns null, or the name of a class that the LAMMPS instance `handle` lays out in another way.
extern "C" const char* mdaccel_class_that_differs(void* handle) {
  return mdaccel::lammps::class_that_differs(static_cast<LAMMPS_NS::LAMMPS*>(handle));
}
