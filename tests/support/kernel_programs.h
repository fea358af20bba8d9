// Every kernel of the library as a source that compiles on its own.
#pragma once

#include <regex>

#include "lib/core/context.h"
#include "lib/core/kernel_files.h"

namespace mdaccel::test {

inline bool mentions(std::string_view text, const char* words) { return text.find(words) != std::string_view::npos; }

struct Program {
  std::vector<std::string> files;
  /// What its files fix.
  geryon::Defines defines = {};
  /// The switches are tried both ways with one formula of each loop.
  bool tries_both_ways = true;
  bool runs_in_floats = true;
};

// A formula needs the loop that calls it.
inline std::vector<Program> programs_of_formula(const std::string& path, const std::string& text) {
  std::vector<Program> programs;
  if (mentions(text, " environment_term("))
    programs.push_back({{path, "kernels/forces/manybody/environment_loop.cl"}, {{"CENTERS_PER_BLOCK", "16"}}});
  if (mentions(text, " triplet_term("))
    programs.push_back(
        {{"kernels/forces/manybody/many_body_formula.h", path, "kernels/forces/manybody/many_body_loop.cl"}});
  geryon::Defines traits{{"READS_EXTRAS", mentions(text, "ExtraData::") ? "1" : "0"},
                         {"READS_VELOCITIES", mentions(text, "with_velocities") ? "1" : "0"},
                         {"HAS_AUX_OUTPUT", mentions(text, "AuxOutput::") ? "1" : "0"}};
  if (mentions(text, " pair_term(")) {
    const char* loop = mentions(text, "_embedding.cl\"") ? "kernels/forces/pair/pair_embedding.cl"
                                                         : "kernels/forces/pair/pair_forces.cl";
    traits.insert({{"HAS_COULOMB", "0"}, {"HAS_VIRTUAL_SITES", "0"}});
    programs.push_back({{"kernels/forces/pair/pair_formula.h", path, loop}, traits, mentions(path, "lj_cut")});
  } else if (mentions(text, " radial_weights(")) {
    programs.push_back(
        {{"kernels/forces/pair/pair_formula.h", path, "kernels/forces/pair/moment_loop.cl"}, {{"HAS_COULOMB", "0"}}});
  } else if (mentions(text, " coulomb_term(")) {
    traits["HAS_COULOMB"] = "1";
    programs.push_back({{"kernels/forces/pair/pair_formula.h", "potentials/pair/lj/lj_cut.cl", path,
                         "kernels/forces/pair/pair_forces.cl"},
                        traits,
                        mentions(path, "ewald")});
  }
  if (mentions(path, "lj_cut") || mentions(path, "ewald") || mentions(path, "/dpd.cl")) {
    programs.push_back(programs.back());
    programs.back().files.back() = "kernels/forces/pair/pair_groups.cl";
  }
  if (mentions(text, "ContactTerm contact_term(")) {
    programs.push_back({{"kernels/forces/contact/touch.h", path, "kernels/forces/contact/contact_forces.cl"},
                        {{"PIECE_THREADS", "0"}}});
  }
  if (std::smatch corners; std::regex_search(text, corners, std::regex(R"(BONDED_PARAMETERS\(.*, (\d)\))"))) {
    programs.push_back({{"kernels/forces/bonded/bonded_formula.h", path, "kernels/forces/bonded/bonded_loop.cl"},
                        {{"NUM_ATOMS", corners[1]}, {"NUM_RECEIVERS", corners[1]}},
                        mentions(path, "fene")});
  }
  if (mentions(text, "\nKERNEL ")) programs.push_back({{path}});
  return programs;
}

// SNAP's kernels take their tables from a model. These have the sizes of twojmax 2, and TALLIES turns the switches.
inline Program program_of_snap(const std::string& path) {
  std::string table;
  for (int k = 0; k < 36; ++k) table += "REAL(0.5),";
  geryon::Defines defines{{"TWOJMAX", "2"},
                          {"PARITY", "SNAP_NONE"},
                          {"IS_LAST_PASS", "1"},
                          {"SECTIONS", "SECTION(0, 2, 2, 3, 0)"},
                          {"GROUPS", "GROUP(0, 0, 0, 2, 0)"},
                          {"LARGEST_GROUP", "7"}};
  for (const char* name : {"RECURRENCE", "NORMS", "COEFFICIENTS"}) defines[name] = table;
  for (const char* name : {"UNROLLED", "IS_LINEAR", "IS_FIRST_PASS"}) defines[name] = "TALLIES";
  return {{path}, defines};
}

// Calls every operation on scalars in a file, each with a state of its own.
inline Program program_of_scalar_operations(const std::string& path, const std::string& text) {
  static const std::regex operation(R"(DEVICE void (\w+)\((?:const (\w+) p, )?LOCAL (\w+)\* state, const Scene)");
  geryon::Defines defines{{"CHANGES_BOX", "1"},
                          {"SUM_COUNT", "18"},
                          {"SCALAR_PARAMS", ""},
                          {"SCALAR_INPUTS", "add_rows(sums, 0, 0, 18, input0, 9);"}};
  int index = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), operation), end; match != end; ++match, ++index) {
    const std::string number = std::to_string(index);
    const bool has_parameters = (*match)[2].matched;
    if (has_parameters) defines["SCALAR_PARAMS"] += match->format("PARAMS_MEMBER($2, of_$1) ");
    defines["FOR_EACH_STATE(X)"].append(match->format("X($3, ")).append(number) += ") ";
    defines["SCALAR_CALLS"]
        .append(match->format(has_parameters ? "CALL_ON(2, $1(params.of_$1, &state" : "CALL_ON(2, $1(&state"))
        .append(number) += ", scene)) ";
  }
  return {{"kernels/ops/scene.h", path, "kernels/ops/update_scalars.cl"}, defines, false};
}

// Each model of the charges comes before the solver's kernels. Tickets need NVIDIA's own instructions.
inline void add_charge_solver_programs(const std::string& path, std::vector<Program>& programs) {
  const auto add = [&](const char* model, const char* has_inverse, const char* one_phase, const char* by_tickets) {
    const geryon::Defines switches{
        {"HAS_INVERSE", has_inverse}, {"ONE_PHASE_AT_A_TIME", one_phase}, {"BY_TICKETS", by_tickets}};
    programs.push_back({{model, path}, switches, /*tries_both_ways=*/false});
  };
  add("potentials/qeq/qeq.cl", "1", "0", "INLINE_PTX");
  add("potentials/qeq/acks2.cl", "0", "1", "0");
}

// A file with kernels is a program. Operations need the kernel that runs them.
inline std::vector<Program> all_programs() {
  std::vector<Program> programs;
  std::vector<std::string> operations{"kernels/ops/atom.h"};
  for (const auto& [path, text] : kernel_files()) {
    if ((mentions(path, "kernels/ops/") || mentions(path, "potentials/")) && mentions(text, "Atom* atom") &&
        mentions(path, ".cl")) {
      operations.push_back(path);
    } else if (mentions(text, "const Scene scene) {") && mentions(path, ".cl")) {
      programs.push_back(program_of_scalar_operations(path, std::string(text)));
    } else if (mentions(path, "methods/rigid/")) {
      // The members' operations have no kernel of their own, and compile-tests gets the tasks that runs make of them.
      if (!mentions(text, "\nKERNEL ")) continue;
      const geryon::Defines switches{{"LANES", "4"}, {"SUMS", "1"}, {"KICKS", "1"}, {"BATH", "1"}, {"SYMPLECTIC", "1"}};
      programs.push_back({{path}, switches, /*tries_both_ways=*/false, /*runs_in_floats=*/false});
    } else if (mentions(path, "potentials/qeq/")) {
      if (mentions(text, "\nKERNEL ")) add_charge_solver_programs(path, programs);
    } else if (mentions(path, "potentials/reaxff/") && mentions(text, "\nKERNEL ")) {
      programs.push_back({{path}, {{"LANES", "4"}, {"HAS_SOFTNESS", "1"}}, /*tries_both_ways=*/false});
    } else if (mentions(path, "potentials/amoeba/") && mentions(text, "\nKERNEL ")) {
      // HIPPO's damping and the dispersion mesh take other code, in a few files.
      for (const char* is_hippo : {"0", "1"}) {
        const geryon::Defines switches{
            {"LANES", "4"}, {"ORDER", "5"}, {"IS_HIPPO", is_hippo}, {"IS_DISPERSION", is_hippo}};
        if (*is_hippo == '0' || mentions(text, "/damping.cl") || mentions(text, "IS_DISPERSION"))
          programs.push_back({{path}, switches, false});
      }
    } else if (mentions(path, "pppm_small_mesh")) {
      programs.push_back(
          {{path}, {{"WIDTH", "8"}, {"DEPTH", "9"}, {"HEIGHT", "10"}, {"PAIRS", "2"}, {"COLUMNS", "3"}}});
    } else if (mentions(path, "sum_for_ranks")) {
      programs.push_back({{path}, {{"SCALAR_INPUTS", "add_rows(sums, 0, 0, 9, input0, 9);"}}, false});
    } else if (mentions(text, "DEVICE void analyse(")) {
      programs.push_back({{path, "kernels/output/structure/walk_loop.cl"},
                          {{"COLUMNS", "2"}, {"HARMONICS", "12"}},
                          mentions(path, "bond_order")});
    } else if (mentions(path, "potentials/snap/") && mentions(text, "\nKERNEL ")) {
      programs.push_back(program_of_snap(path));
    } else if (mentions(path, "potentials/")) {
      for (Program& program : programs_of_formula(path, std::string(text))) programs.push_back(std::move(program));
    } else if (mentions(path, ".cl") && !mentions(text, "_loop.h\"") && !mentions(path, "_loop") &&
               !mentions(path, "run_tasks") && !mentions(path, "update_scalars") && !mentions(path, "contact_forces")) {
      programs.push_back({{path}, {}, mentions(text, "\n#if") || mentions(path, "list_")});
    }
  }
  operations.emplace_back("kernels/ops/run_tasks.cl");
  programs.push_back({operations});
  return programs;
}

// Calls every operation in `source` on parameters from memory, so that none is compiled away.
inline std::string calls_of_operations(const std::string& source) {
  static const std::regex operation(R"(DEVICE void (\w+)\((?:const (\w+) p, )?Atom\* atom(, accum\* \w+)?(, GLOBAL)?)");
  std::string calls = "start_task(&atom);";
  for (std::sregex_iterator match(source.begin(), source.end(), operation), end; match != end; ++match) {
    if ((*match)[1] == "start_task") continue;
    calls += (*match)[1].str() + "(" + ((*match)[2].matched ? "*(GLOBAL " + (*match)[2].str() + "*)data1, " : "") +
             "&atom" + ((*match)[3].matched ? ", sums" : "") + ((*match)[4].matched ? ", data0" : "") + ");";
    if ((*match)[3].matched) calls += "for (int k = 0; k < SUM_COUNT; ++k) data2[k] += sums[k];";
  }
  return calls;
}

/// Calls `compile(files, source)` for each program, with its switches all on and for some also all off.
template <typename Compile>
void for_each_program(const geryon::VendorProfile& profile, Precision precision, const Compile& compile) {
  for (const auto& [files, fixed, tries_both_ways, runs_in_floats] : all_programs()) {
    if (precision == Precision::single && !runs_in_floats) continue;
    for (const bool on : {false, true}) {
      if (!on && !tries_both_ways) continue;
      geryon::Defines defines = defines_for(profile, {precision, 2});
      for (const char* name : {"FOLDED_BINS",
                               "UNIFORM_CUTOFF",
                               "HAS_RULES",
                               "HAS_SPECIAL_BONDS",
                               "VARYING_WORDS",
                               "IN_WARPS",
                               "PADS_ROWS",
                               "HAS_VIRTUAL_SITES",
                               "ANALYTIC",
                               "IN_TILES",
                               "HAS_SPECIAL_WEIGHTS",
                               "WRITES_PRUNED_LIST",
                               "READS_PRUNED_LIST",
                               "READS_FP",
                               "TALLIES",
                               "GATHERS",
                               "SUMS_KINETIC_ENERGY",
                               "ONE_ELEMENT",
                               "BY_RADII",
                               "ONE_LAW"}) {
        defines[name] = on ? "1" : "0";
      }
      if (!profile.has_shuffles()) defines["IN_WARPS"] = "0";
      defines["THREADS_PER_ATOM"] = on ? "4" : "1";
      defines["TEAM_SIZE"] = on && precision == Precision::mixed ? "8" : "0";
      defines["GRADED"] = on ? "0" : "1";
      defines["HISTORY_PARTS"] = on ? "2" : "1";
      defines["FROM_LIST"] = on ? "0" : "1";
      defines["NEAREST"] = on ? "12" : "0";
      defines["THREADS_PER_CENTER"] = on ? "4" : "1";
      defines["PIECE_THREADS"] = on ? "1024" : "0";
      for (const auto& [name, value] : fixed) defines[name] = value;
      defines.insert({{"MOST_BONDS", "32"},
                      {"VARYING_COUNT", "1"},
                      {"ORDER", on ? "7" : "2"},
                      {"ATOMS_PER_BLOCK", "18"},
                      {"READS", "65535"},
                      {"WRITES", "15879"},
                      {"SUM_COUNT", "9"},
                      {"MAXIMA", on ? "511u" : "0u"},
                      {"TASK_PARAMS", ""}});
      defines["TASK_CALLS"] = calls_of_operations(kernel_source({}, files));
      compile(files, kernel_source(defines, files));
    }
  }
}

}  // namespace mdaccel::test
