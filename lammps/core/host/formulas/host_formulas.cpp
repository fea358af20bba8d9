#include "lammps/core/host/formulas/host_formulas.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "info.h"
#include "input.h"
#include "lammps/core/host/formulas/formula_claims.h"
#include "lammps/core/host/host_differences.h"
#include "thermo.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

// Thermo keeps its columns' default headings, whatever `thermo_modify colname` makes it print.
std::string keyword_of_heading(const std::string& heading) {
  static const std::map<std::string, std::string> table{
      {"e_angle", "eangle"}, {"e_bond", "ebond"},     {"e_coul", "ecoul"},      {"e_dihed", "edihed"},
      {"e_impro", "eimp"},   {"e_long", "elong"},     {"e_mol", "emol"},        {"e_pair", "epair"},
      {"e_tail", "etail"},   {"e_vdwl", "evdwl"},     {"kineng", "ke"},         {"poteng", "pe"},
      {"toteng", "etotal"},  {"volume", "vol"},       {"cpuleft", "cpuremain"}, {"s/cpu", "spcpu"},
      {"t/cpu", "tpcpu"},    {"diheds", "dihedrals"}, {"impros", "impropers"},  {"timeoutleft", "timeremain"}};
  const std::string lower = LAMMPS_NS::utils::lowercase(heading);
  const auto renamed = table.find(lower);
  return renamed != table.end() ? renamed->second : lower;
}

// Later releases keep a protected record for each variable.
template <typename Variables>
struct VariableRecords : Variables {
  template <typename Self = VariableRecords>
  static auto exist(int) -> decltype(&Self::variables, std::true_type());
  static std::false_type exist(...);

  template <typename Self = VariableRecords>
  static char** texts_of(Variables& all, int index) {
    return (all.*(&Self::variables))[index].data;
  }
};
constexpr bool has_variable_records = decltype(VariableRecords<LAMMPS_NS::Variable>::exist(0))::value;

// Earlier ones have a private table, which an explicit instantiation may name.
struct NoTextTable {
  char*** data;
};
using TextTableOwner = std::conditional_t<has_variable_records, NoTextTable, LAMMPS_NS::Variable>;
using TextTable = char*** TextTableOwner::*;
[[maybe_unused]] TextTable text_table();

template <TextTable member>
struct TextTableAccess {
  friend TextTable text_table() { return member; }
};
template struct TextTableAccess<&TextTableOwner::data>;

template <typename Variables>
char** texts_of_variable(Variables& all, int index) {
  if constexpr (has_variable_records) {
    return VariableRecords<Variables>::texts_of(all, index);
  } else {
    return (all.*text_table())[index];
  }
}

}  // namespace

char*& formula_of_variable(LAMMPS* lmp, int index) { return texts_of_variable(*lmp->input->variable, index)[0]; }

VariableText text_of_variable(LAMMPS* lmp, int index) {
  const std::string line = LAMMPS_NS::Info(lmp).get_variable_info(index);
  const auto up_to_comma = [&](std::size_t start) { return line.substr(start, line.find(',', start) - start); };
  const std::size_t style = line.find("style = ") + 8;
  const std::size_t definition = line.find("def =", style) + 5;
  VariableText text{up_to_comma(line.find(": ") + 2), up_to_comma(style), line.substr(definition)};
  // The line has the variable's last value too.
  if (text.style == "equal" || text.style == "atom" || text.style == "vector")
    text.definition = formula_of_variable(lmp, index);
  return text;
}

bool is_reference(const std::string& word) {
  return word.size() > 2 && word[1] == '_' && std::string_view("cCfFv").find(word[0]) != std::string_view::npos;
}

bool depends_on_time_alone(LAMMPS* lmp, const std::vector<std::string>& words) {
  std::vector<Word> references;
  for (const std::string& word : words) {
    if (is_reference(word)) references.push_back({word});
  }
  return are_functions_of_time(lmp, std::move(references));
}

bool are_functions_of_time(LAMMPS* lmp, std::vector<Word> words) {
  static const std::set<std::string> clocks{"dt", "elaplong", "elapsed", "step", "time", "xlat", "ylat", "zlat"};
  for (std::set<std::string> met; !words.empty();) {
    const Word word = std::move(words.back());
    words.pop_back();
    if (!is_reference(word.text)) {
      if (word.role == Word::Role::function ? claims::plain_functions().count(word.text) == 0
                                            : claims::constants().count(word.text) + clocks.count(word.text) == 0)
        return false;
      continue;
    }
    if (!met.insert(word.text).second) continue;
    const int index = word.text[0] == 'v' ? lmp->input->variable->find(word.text.c_str() + 2) : -1;
    if (index < 0) return false;
    const VariableText text = text_of_variable(lmp, index);
    const auto kind = claims::variable_styles().find(text.style);
    if (kind == claims::variable_styles().end()) return false;
    if (kind->second == claims::VariableKind::stored) continue;
    if (kind->second != claims::VariableKind::formula) return false;
    for (Word& inner : words_of_formula(text.definition)) words.push_back(std::move(inner));
  }
  return true;
}

std::vector<Word> words_of_formula(std::string_view formula) {
  const auto continues_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  };
  std::vector<Word> words;
  for (const char* at = formula.begin(); (at = std::find_if(at, formula.end(), continues_word)) != formula.end();) {
    const char* start = std::exchange(at, std::find_if_not(at, formula.end(), continues_word));
    // A number's exponent is part of the same run, or a number of its own.
    if (std::isdigit(static_cast<unsigned char>(*start)) != 0 || *start == '.') continue;
    words.push_back({{start, at}, at != formula.end() && *at == '(' ? Word::Role::function : Word::Role::value});
  }
  return words;
}

std::vector<Word> words_of_substitutions(const std::string& text) {
  std::vector<Word> words;
  for (std::size_t at = text.find('$'); at != std::string::npos && at + 1 < text.size(); at = text.find('$', at + 1)) {
    const std::size_t start = at + 2;
    if (text[at + 1] == '(') {
      std::size_t end = start;
      for (int depth = 1; end < text.size() && depth > 0; ++end) depth += (text[end] == '(') - (text[end] == ')');
      const std::vector<Word> inner =
          words_of_formula(text.substr(start, std::min(end, text.find(":%", start)) - start));
      words.insert(words.end(), inner.begin(), inner.end());
    } else {
      words.push_back(
          {"v_" + (text[at + 1] == '{' ? text.substr(start, text.find('}', start) - start) : text.substr(at + 1, 1))});
    }
  }
  return words;
}

std::vector<Word> words_of_thermo(LAMMPS* lmp) {
  std::vector<Word> words;
  for (const std::string& heading : lmp->output->thermo->get_keywords()) {
    if (heading.empty()) continue;
    words.push_back({is_reference(heading) ? heading.substr(0, heading.find('[')) : keyword_of_heading(heading)});
  }
  if (lmp->output->var_thermo != nullptr) words.push_back({std::string("v_") + lmp->output->var_thermo});
  return words;
}

}  // namespace mdaccel::lammps
