#include "lammps/core/bind/report/costly_line.h"

#include "group.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/placement.h"
#include "lammps/core/bind/report/script_lines.h"
#include "lammps/core/host/factories.h"
#include "thermo.h"

namespace mdaccel::lammps {
namespace {

// A longer command is cut short, so that the remedy stays in sight.
constexpr std::size_t most_quoted_letters = 200;

// Describes a costly command: its first words as find_in_script takes them, what is known of it without the script,
// and what would avoid the cost.
struct CostlyCommand {
  std::vector<std::string> words;
  std::string known_text;
  std::string remedy;
};

// Returns the remedy for a reader of something that needs the atoms, or an empty string for any other.
std::string remedy_for_reading(const std::string& reader, const std::vector<HostWork>& work) {
  for (const HostWork& one : work) {
    if (one.chain.front().name != reader || one.chain.size() < 2) continue;
    return "it reads " + one.chain.back().name +
           ", which needs the atoms there; do without that, or read it less often";
  }
  return "";
}

std::string remedy_for_fix(LAMMPS* lmp, const Fix& fix, const std::vector<HostWork>& work) {
  for (const Placement::PlacedFix& placed : RunDriver::present_placement(lmp)->fixes()) {
    if (placed.fix != &fix) continue;
    if (!placed.unsupported_reason.empty()) return "it would run on the device without " + placed.unsupported_reason;
    if (std::string remedy = remedy_for_reading(Reader::of(fix).name, work); !remedy.empty()) return remedy;
    if (placed.on_device != nullptr || dynamic_cast<const Observer*>(&fix) != nullptr ||
        placed.acts_at_forced_rebuilds || placed.rare_hooks == placed.hooks)
      return "let it act less often";
  }
  const bool lacks_suffix = dynamic_cast<const Arguments*>(&fix) == nullptr &&
                            fix_factories(lmp).find(plain_name(fix.style) + "/gpu") != nullptr;
  return lacks_suffix ? "define it while the suffix gpu is on" : "use a fix that has a device version";
}

template <typename Style>
CostlyCommand command_with_id(LAMMPS* lmp, const std::string& kind, const Style& made, const std::string& remedy) {
  const std::string style = plain_name(made.style);
  const char* group = lmp->group->names[made.igroup];
  std::string text = fmt::format("{} {} {} {}", kind, made.id, group != nullptr ? group : "", style);
  const auto* given = dynamic_cast<const Arguments*>(&made);
  for (const std::string& word : given != nullptr ? given->words() : std::vector<std::string>{"..."})
    text += ' ' + word;
  return {{kind, made.id, "", style}, text, remedy};
}

CostlyCommand command_of_force(LAMMPS* lmp, const std::string& command) {
  const std::string kind = command.substr(0, command.find('_')) + ' ';
  std::string names;
  for (const ForcePlacement::Style& style : RunDriver::present_placement(lmp)->force_styles().styles()) {
    if (style.side == ForcePlacement::Side::host && style.name.rfind(kind, 0) == 0)
      names += (names.empty() ? "" : " and ") + style.name.substr(kind.size());
  }
  for (const TermSlot& slot : term_slots(lmp)) {
    if (slot.style != nullptr && slot.name.rfind(kind, 0) == 0 && !slot.style->unsupported_reason().empty())
      return {{command}, command + " ...", "it would run on the device without " + slot.style->unsupported_reason()};
  }
  return {{command}, command + " ...", "replace " + names + " with a style that runs on the device"};
}

CostlyCommand command_of(LAMMPS* lmp, const Payer& payer, const std::vector<HostWork>& work) {
  const LAMMPS_NS::Output& output = *lmp->output;
  if (const Fix* fix = payer.command == "fix" ? lmp->modify->get_fix_by_id(payer.id) : nullptr)
    return command_with_id(lmp, "fix", *fix, remedy_for_fix(lmp, *fix, work));
  if (const LAMMPS_NS::Dump* dump = payer.command == "dump" ? output.get_dump_by_id(payer.id) : nullptr) {
    const std::string remedy = remedy_for_reading(Reader::with_id("dump", dump->id, dump->style).name, work);
    return command_with_id(lmp, "dump", *dump,
                           remedy.empty() ? "write fewer frames, atoms or columns, or write in binary" : remedy);
  }
  if (payer.command == "thermo") {
    const std::string remedy = remedy_for_reading("thermo", work);
    if (!remedy.empty()) return {{"thermo_style"}, fmt::format("thermo_style {} ...", output.thermo->style), remedy};
    return {{"thermo"},
            "thermo " + (output.var_thermo != nullptr ? "v_" + std::string(output.var_thermo)
                                                      : std::to_string(output.thermo_every)),
            "print less often"};
  }
  if (payer.command == "boundary")
    return {{"boundary"}, "boundary ...", "atoms leave the box; keep them inside with walls, or shrink-wrap it"};
  if (payer.command.find("_style") != std::string::npos) return command_of_force(lmp, payer.command);
  return {{payer.command}, payer.command + " ...", "write less often"};
}

}  // namespace

std::string describe_cost(LAMMPS* lmp, const HostCosts::Cost& cost, const std::vector<HostWork>& work) {
  const CostlyCommand command = command_of(lmp, cost.payer, work);
  const std::optional<ScriptLine> line = find_in_script(lmp, command.words);
  std::string text = line ? line->text : command.known_text;
  std::replace(text.begin(), text.end(), '\n', ' ');
  if (text.size() > most_quoted_letters) text = text.substr(0, text.rfind(' ', most_quoted_letters)) + " ...";
  return fmt::format("costs most on the host, {:.0f}% of the run: `{}`{}: {}", 100 * cost.share, text,
                     line ? fmt::format(" at line {} of {}", line->number, line->file) : "", command.remedy);
}

}  // namespace mdaccel::lammps
