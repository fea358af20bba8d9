#include "potentials/snap/snap_programs.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <iterator>
#include <limits>
#include <locale>
#include <sstream>
#include <utility>

namespace mdaccel {
namespace {

// The unrolled code grows with the fifth power of twojmax. Beyond these it takes too long to compile, for a GPU and for
// the processor.
constexpr int largest_unrolled_on_gpu = 8;
constexpr int largest_unrolled_on_cpu = 3;
// A thread of expand_density keeps so many bytes of sums, which with all else stay within 128 registers.
constexpr int bytes_of_sums = 288;
// With all 16,000 instructions of twojmax 8 in one kernel, an H100 spent most of its time waiting for them. Passes also
// compile side by side. The processor's are short so that the smallest models have several too.
constexpr int most_code_on_gpu = 4500;
constexpr int most_code_on_cpu = 600;

bool unrolls_wigner(const Context& context, int twojmax) {
  return context.device().info().is_gpu || twojmax <= largest_unrolled_on_cpu;
}

std::string real_literals(const std::vector<double>& values) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::scientific << std::setprecision(std::numeric_limits<double>::max_digits10);
  for (const double value : values) value == 0 ? text << "0," : text << "REAL(" << value << "),";
  return text.str();
}

std::string macro_call(const char* macro, std::initializer_list<int> arguments) {
  std::string text = macro;
  const char* separator = "(";
  for (const int argument : arguments) text += std::exchange(separator, ",") + std::to_string(argument);
  return text + ") ";
}

}  // namespace

bool unrolls_coupling(const Context& context, int twojmax) {
  return twojmax <= (context.device().info().is_gpu ? largest_unrolled_on_gpu : largest_unrolled_on_cpu);
}

int most_code_of_pass(const Context& context, int twojmax) {
  if (!unrolls_coupling(context, twojmax)) return std::numeric_limits<int>::max();
  return context.device().info().is_gpu ? most_code_on_gpu : most_code_on_cpu;
}

SnapProgram::SnapProgram(const char* name, const char* file, Lengths lengths)
    : name_(name), file_(file), lengths_(lengths) {}

SnapProgram& SnapProgram::define(const char* macro, const std::string& text) {
  defines_[macro] = text;
  signature_ += text + ';';
  return *this;
}

SnapProgram& SnapProgram::define_wigner(const Context& context, int twojmax, const WignerTables& tables) {
  defines_["RECURRENCE"] = real_literals(tables.recurrence);
  return define("TWOJMAX", twojmax).define("UNROLLED", unrolls_wigner(context, twojmax) ? 1 : 0);
}

SnapProgram& SnapProgram::define_norms(const WignerTables& tables) {
  defines_["NORMS"] = real_literals(tables.norms);
  return *this;
}

SnapProgram& SnapProgram::define_coupling(const Context& context, int twojmax, const Contraction& plan,
                                          const Contraction::Pass& pass) {
  define("TWOJMAX", twojmax)
      .define("UNROLLED", unrolls_coupling(context, twojmax) ? 1 : 0)
      .define("PARITY", pass.parity);
  define("IS_FIRST_PASS", pass.is_first ? 1 : 0).define("IS_LAST_PASS", pass.is_last ? 1 : 0);
  if (!unrolls_coupling(context, twojmax)) return *this;
  std::string sections;
  std::vector<double> coefficients{0};
  for (const int number : pass.sections) {
    const auto [j1, j2, degrees, first] = plan.sections[number];
    if (degrees == 0) continue;
    sections += macro_call("SECTION", {number, j1, j2, degrees, static_cast<int>(coefficients.size())});
    std::copy_n(&plan.coefficients[first], (j1 + 1) * (j2 + 1) * (twojmax / 2 + 1), std::back_inserter(coefficients));
  }
  defines_["COEFFICIENTS"] = real_literals(coefficients);
  return define("SECTIONS", sections);
}

int SnapProgram::define_groups(const Context& context, int twojmax) {
  const int total = (twojmax + 1) * (twojmax + 2) * (2 * twojmax + 3) / 6;
  const int most_sums =
      unrolls_wigner(context, twojmax) ? bytes_of_sums / static_cast<int>(context.format().real_bytes()) : total;
  const int wanted = (total + most_sums - 1) / most_sums;
  std::string text;
  int groups = 0;
  int sums = 0;
  int triples = 0;
  int most_triples = 0;
  std::array<int, 2> first{};
  for (int p = 0; p <= twojmax; ++p) {
    for (int q = 0; p + q <= twojmax; ++q) {
      if (triples == 0) first = {p, q};
      const int orders = (twojmax - p - q) / 2 + 1;
      triples += orders;
      sums += orders * (p > 0 ? 2 : 1) * (q > 0 ? 2 : 1);
      if (sums < total * (groups + 1) / wanted) continue;
      text += macro_call("GROUP", {groups++, first[0], first[1], p, q});
      most_triples = std::max(most_triples, std::exchange(triples, 0));
    }
  }
  define("GROUPS", text).define("LARGEST_GROUP", most_triples);
  return groups;
}

geryon::Kernel& SnapProgram::kernel(Context& context, Switches switches) const {
  std::string signature = signature_;
  for (const auto& setting : switches) signature += std::to_string(setting.second) + ';';
  return context.generated_kernel(name_, signature, [&](geryon::Defines& defines) {
    defines.insert(defines_.begin(), defines_.end());
    for (const auto& [macro, value] : switches) defines[macro] = std::to_string(value);
    if (lengths_ == Lengths::none) defines["LENGTH_UNIT"] = "1";
    return std::vector<std::string>{file_};
  });
}

}  // namespace mdaccel
