#include "lammps/core/host/host_formulas.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "info.h"
#include "input.h"
#include "lammps/core/host/formula_claims.h"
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

}  // namespace

VariableText text_of_variable(LAMMPS* lmp, int index) {
  const std::string line = LAMMPS_NS::Info(lmp).get_variable_info(index);
  const auto up_to_comma = [&](std::size_t start) { return line.substr(start, line.find(',', start) - start); };
  const std::size_t style = line.find("style = ") + 8;
  const std::size_t definition = line.find("def =", style) + 5;
  // A formula is followed by the variable's last value, or by this.
  return {up_to_comma(line.find(": ") + 2), up_to_comma(style),
          line.substr(definition, line.rfind("(undefined)") - definition)};
}

bool is_reference(const std::string& word) {
  return word.size() > 2 && word[1] == '_' && std::string_view("cCfFv").find(word[0]) != std::string_view::npos;
}

bool depends_on_time_alone(LAMMPS* lmp, const std::vector<std::string>& words) {
  static const std::set<std::string> clocks{"dt", "elaplong", "elapsed", "step", "time"};
  std::vector<std::string> waiting;
  std::copy_if(words.begin(), words.end(), std::back_inserter(waiting), is_reference);
  for (std::set<std::string> met; !waiting.empty();) {
    const std::string reference = waiting.back();
    waiting.pop_back();
    if (!met.insert(reference).second) continue;
    const int index = reference[0] == 'v' ? lmp->input->variable->find(reference.c_str() + 2) : -1;
    if (index < 0) return false;
    const VariableText text = text_of_variable(lmp, index);
    const auto kind = claims::variable_styles().find(text.style);
    if (kind != claims::variable_styles().end() && kind->second == claims::VariableKind::stored) continue;
    if (text.style != "equal") return false;
    for (const Word& word : words_of_formula(text.definition)) {
      if (is_reference(word.text)) {
        waiting.push_back(word.text);
      } else if (word.role == Word::Role::function
                     ? claims::plain_functions().count(word.text) == 0
                     : claims::constants().count(word.text) + clocks.count(word.text) == 0) {
        return false;
      }
    }
  }
  return true;
}

std::vector<Word> words_of_formula(const std::string& formula) {
  // Numbers are matched too, so that the e of an exponent does not pass for a word. A last value may be inf or nan.
  static const std::regex token(R"([0-9.]+(?:[eE][-+]?[0-9]+)?|(?:inf|nan)\b|([A-Za-z_]\w*)(\()?)");
  std::vector<Word> words;
  for (std::sregex_iterator match(formula.begin(), formula.end(), token), end; match != end; ++match) {
    if ((*match)[1].matched)
      words.push_back({match->str(1), (*match)[2].matched ? Word::Role::function : Word::Role::value});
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
