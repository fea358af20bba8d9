// Makes a pair potential of a caller's formula. Unlike the built-in ones, it sees lengths in the model's units, since
// the library cannot know the powers of length in its parameters.
#include "lib/api/styles/energy_formula.h"
#include "lib/api/styles/pair_values.h"
#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {
namespace {

// The pair loop takes 31 numbers, and the cutoff and the shift are two of them.
constexpr std::size_t most_formula_parameters = 29;

struct FormulaPair {
  double cutoff = 0;
  /// These are the parameters, and then the shift of the energy.
  std::vector<double> values;
};

std::string source_of(const EnergyFormula& formula) {
  const std::string count = std::to_string(formula.parameters().size());
  return "PAIR_PARAMETERS(Given) { FORMULA_CUTOFF; real values[" + count + " + 1]; };\n" +
         "DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {\n"
         "  const real inverse_r = reciprocal_root(pair.r_squared);\n"
         "  const real r = root(pair.r_squared, 0, inverse_r).value * LENGTH_UNIT;\n" +
         formula.code() + "  return pair_term_of(energy - p.values[" + count +
         "], -slope * LENGTH_UNIT * inverse_r);\n}\n";
}

class GivenPotential : public PairMatrix<FormulaPair> {
 public:
  GivenPotential(std::string source, std::vector<FormulaPair> pairs)
      : PairMatrix(std::move(pairs)), source_(std::move(source)) {}

  // The text stands in for a path; see kernel_source.
  const char* formula() const override { return source_.c_str(); }
  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    const FormulaPair& pair = at(center, neighbor);
    for (const double value : pair.values) {
      if (format.precision != Precision::full && value != 0 && !std::isnormal(static_cast<float>(value)))
        throw Error("a parameter of a pair formula does not fit a float; use other units, or double precision");
    }
    KernelParams numbers = format.reals({format.squared(pair.cutoff)});
    append(numbers, format.reals(pair.values));
    return numbers;
  }

 private:
  std::string source_;
};

}  // namespace

Potential pair_formula(const std::string& energy, const NamedValues& settings,
                       const std::vector<PairCoeff>& coefficients, const PairModify& modify) {
  const EnergyFormula formula(energy);
  const std::vector<std::string>& names = formula.parameters();
  const std::string owner = "formula '" + energy + "'";
  if (names.size() > most_formula_parameters) throw Error(owner + " has more than 29 parameters, which is the limit");
  const PairValues values(owner, settings, coefficients, modify.mix, modify.mix);
  std::vector<FormulaPair> pairs(values.size(), {0, std::vector<double>(names.size() + 1)});
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!values.interacts(index)) continue;
    ValueReader p = values.reader(index);
    FormulaPair& pair = pairs[index];
    pair.cutoff = p.positive("cutoff");
    std::transform(names.begin(), names.end(), pair.values.begin(), std::ref(p));
    p.finish();
    // Some formulas fade as exp(-1 / (cutoff - r)), and have no value at the cutoff itself.
    const auto [last, slope] = formula.evaluate(std::nextafter(pair.cutoff, 0.0), pair.values);
    p.require(std::isfinite(last + slope), "the energy or the force is not a number at the cutoff");
    pair.values.back() = modify.shift ? last : 0;
  }
  return std::make_shared<GivenPotential>(source_of(formula), std::move(pairs));
}

}  // namespace mdaccel
