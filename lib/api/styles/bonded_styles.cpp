// Turns the parameters of LAMMPS's manual into those of the formulas under potentials/bonded/, which have the
// equations.
#include "lib/api/styles/bonded_styles.h"

#include "lib/api/styles/value_reader.h"
#include "potentials/bonded/formulas.h"

namespace mdaccel {
namespace {

struct BondedInput {
  ValueReader& p;
  std::vector<double>& table;

  double radians(const std::string& name) const { return p(name) * M_PI / 180; }
  int multiplicity(const std::string& name) const { return p.whole(name, 0, 100); }
  double sign(const std::string& name) const {
    p.require(std::abs(p(name)) == 1, name + " must be 1 or -1");
    return p(name);
  }
};

using In = const BondedInput&;
using BondedStyles = std::map<std::string, BondedType (*)(In)>;

template <typename Numbers>
BondedType type_of_term(const Numbers& numbers, std::optional<double> rest = std::nullopt) {
  return {BondedPotential(std::vector{numbers}), rest};
}

BondedType polynomial_bond(double r0, double k2, double k3, double k4) {
  return type_of_term(PolynomialBond{r0, k2, k3, k4}, r0);
}

BondedType fene_bond(ValueReader& p, double delta) {
  return type_of_term(FeneBond{p("K"), p.positive("R0"), p("epsilon"), p("sigma"), delta});
}

BondedStyles bond_styles() {
  return {
      {"class2", [](In in) { return polynomial_bond(in.p("r0"), in.p("K2"), in.p("K3"), in.p("K4")); }},
      {"fene", [](In in) { return fene_bond(in.p, 0); }},
      {"fene/expand", [](In in) { return fene_bond(in.p, in.p("delta")); }},
      {"gromos",
       [](In in) {
         const double r0 = in.p("r0");
         return polynomial_bond(r0, 4 * in.p("K") * r0 * r0, 4 * in.p("K") * r0, in.p("K"));
       }},
      {"harmonic", [](In in) { return polynomial_bond(in.p("r0"), in.p("K"), 0, 0); }},
      {"morse",
       [](In in) {
         return type_of_term(MorseBond{in.p("D"), in.p("alpha"), in.p("r0")}, in.p("r0"));
       }},
      {"nonlinear",
       [](In in) {
         return type_of_term(NonlinearBond{in.p("epsilon"), in.p("r0"), in.p.positive("lambda")}, in.p("r0"));
       }},
      {"zero",
       [](In in) {
         return BondedType{std::nullopt, in.p.find("r0")};
       }},
  };
}

BondedType harmonic_angle(In in, double k_ub, double r_ub) {
  return type_of_term(HarmonicAngle{in.p("K"), in.radians("theta0"), k_ub, r_ub}, in.radians("theta0"));
}

BondedStyles angle_styles() {
  return {
      {"charmm", [](In in) { return harmonic_angle(in, in.p("K_ub"), in.p("r_ub")); }},
      {"cosine",
       [](In in) {
         return type_of_term(CosineAngle{in.p("K"), in.p("K"), 0, 0, 0, 0});
       }},
      {"cosine/periodic",
       [](In in) {
         const double n = in.p.whole("n", 1, 100);
         const double height = 2 * in.p("C") / (n * n);
         return type_of_term(CosineAngle{height, 0, 0, 0, -height * in.sign("B") * std::pow(-1, n), n});
       }},
      {"cosine/squared",
       [](In in) {
         return type_of_term(CosineAngle{0, 0, in.p("K"), std::cos(in.radians("theta0")), 0, 0}, in.radians("theta0"));
       }},
      {"fourier",
       [](In in) {
         const double k = in.p("K");
         return type_of_term(CosineAngle{k * in.p("C0"), k * in.p("C1"), 0, 0, k * in.p("C2"), 2});
       }},
      {"harmonic", [](In in) { return harmonic_angle(in, 0, 0); }},
      {"quartic",
       [](In in) {
         return type_of_term(QuarticAngle{in.radians("theta0"), in.p("K2"), in.p("K3"), in.p("K4")},
                             in.radians("theta0"));
       }},
      {"zero",
       [](In in) {
         return BondedType{std::nullopt, in.p.find("theta0") ? std::optional(in.radians("theta0")) : std::nullopt};
       }},
  };
}

// Adds K (1 + cos(n phi - d)), whose three names end in `number`.
void add_barrier_to(TorsionSeries& series, In in, const std::string& number) {
  const double shift = in.radians("d" + number);
  series.add_barrier(in.p("K" + number), in.multiplicity("n" + number), std::cos(shift), std::sin(shift));
}

BondedStyles dihedral_styles() {
  return {
      {"charmm",
       [](In in) {
         TorsionSeries series(in.table);
         add_barrier_to(series, in, "");
         BondedType type = type_of_term(series.parameters());
         type.weight_14 = in.p("weight");
         in.p.require(type.weight_14 >= 0 && type.weight_14 <= 1, "weight must lie between 0 and 1");
         return type;
       }},
      {"fourier",
       [](In in) {
         TorsionSeries series(in.table);
         for (int k = 1; k == 1 || in.p.find("K" + std::to_string(k)); ++k)
           add_barrier_to(series, in, std::to_string(k));
         return type_of_term(series.parameters());
       }},
      {"harmonic",
       [](In in) {
         return type_of_term(
             TorsionSeries(in.table).add_barrier(in.p("K"), in.multiplicity("n"), in.sign("d"), 0).parameters());
       }},
      {"helix",
       [](In in) {
         return type_of_term(HelixTorsion{in.p("A"), in.p("B"), in.p("C")});
       }},
      {"multi/harmonic",
       [](In in) {
         return type_of_term(CosineTorsion{{in.p("A1"), in.p("A2"), in.p("A3"), in.p("A4"), in.p("A5")}});
       }},
      {"opls",
       [](In in) {
         std::array<double, highest_cosine_power + 1> amplitudes{};
         for (int n = 1; n <= 4; ++n) {
           const double half = in.p("K" + std::to_string(n)) / 2;
           amplitudes[0] += half;
           amplitudes.at(n) = n % 2 == 0 ? -half : half;
         }
         return type_of_term(cosine_series(amplitudes));
       }},
      {"quadratic",
       [](In in) {
         return type_of_term(QuadraticTorsion{in.p("K"), in.radians("phi0")});
       }},
      {"zero", [](In) { return BondedType{}; }},
  };
}

BondedStyles improper_styles() {
  return {
      {"cvff",
       [](In in) {
         std::array<double, highest_cosine_power + 1> amplitudes{in.p("K")};
         amplitudes.at(in.p.whole("n", 0, highest_cosine_power)) += in.sign("d") * in.p("K");
         return type_of_term(cosine_series(amplitudes));
       }},
      {"distance",
       [](In in) {
         return type_of_term(DistanceImproper{in.p("K2"), in.p("K4")});
       }},
      {"fourier",
       [](In in) {
         const double k = in.p("K");
         const double all = in.p.find("all").value_or(1);
         return type_of_term(FourierImproper{k * in.p("C0"), k * in.p("C1"), k * in.p("C2"), all});
       }},
      {"harmonic",
       [](In in) {
         return type_of_term(HarmonicImproper{in.p("K"), in.radians("chi0")});
       }},
      {"umbrella",
       [](In in) {
         const double k = in.p("K");
         const double omega0 = in.radians("omega0");
         if (omega0 == 0) return type_of_term(FourierImproper{k, -k, 0, 0});
         const double c = k / std::pow(std::sin(omega0), 2);
         return type_of_term(FourierImproper{c * (2 + std::cos(2 * omega0)) / 4, -c * std::cos(omega0), c / 4, 0});
       }},
      {"zero", [](In) { return BondedType{}; }},
  };
}

}  // namespace

BondedTypes read_bonded_types(const std::string& kind, const std::vector<BondedCoeff>& coefficients) {
  const BondedStyles styles = kind == "bond"       ? bond_styles()
                              : kind == "angle"    ? angle_styles()
                              : kind == "dihedral" ? dihedral_styles()
                                                   : improper_styles();
  BondedTypes result;
  for (const auto& [style, values] : coefficients) {
    std::string owner = kind;
    owner.append(" type ").append(std::to_string(result.types.size())).append(" (").append(style) += ')';
    ValueReader p(owner, values);
    result.types.push_back(entry_named(styles, style, kind + " style")({p, result.table}));
    p.finish();
  }
  return result;
}

BondedPotential potential_of_ends(const BondedTypes& dihedrals, std::vector<double> pairs_14,
                                  bool has_implicit_solvent) {
  std::vector<TorsionEnds> types;
  types.reserve(dihedrals.types.size());
  for (const BondedType& type : dihedrals.types) types.push_back({type.weight_14, 0, has_implicit_solvent ? 1.0 : 0.0});
  BondedPotential ends(types, std::move(pairs_14));
  ends.joins_ends = ends.reads_charges = true;
  return ends;
}

}  // namespace mdaccel
