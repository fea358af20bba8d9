// A LAMMPS input drawn from a seed: a system, and three runs with commands between them.
#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

namespace mdaccel::test {

class RandomInput {
 public:
  explicit RandomInput(unsigned seed) : random_(seed) {
    add_box();
    add_atoms();
    metal_ ? add_many_body_style() : add_pair_style();
    add_lists();
    add_fixes();
    add_output();
    line({"run 20"});
    for (int run = 1; run < 3; ++run) add_further_run();
  }

  /// Each ends with a run. Some styles are named with /gpu, which the CPU must not see.
  const std::vector<std::string>& stages() const { return stages_; }
  /// Goes before the first stage, and differs from call to call. It must not change the results.
  std::string output_settings() {
    std::string text = "variable thermo_every string " + whole(1, 20);
    text += "\nvariable dump_every string " + whole(1, 30);
    return text + "\nvariable dump_column string " + pick({"type", "c_energy"}) + "\n";
  }

 private:
  int draw(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool one_in(int count) { return draw(1, count) == 1; }
  std::string whole(int low, int high) { return std::to_string(draw(low, high)); }
  std::string real(double low, double high) { return std::to_string(low + (high - low) * draw(0, 999) / 1000); }
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  /// For a style that has a device version.
  std::string named(const std::string& style) { return one_in(3) ? style + "/gpu" : style; }
  // A braced list is evaluated in order, which a chain of + is not.
  static std::string joined(std::initializer_list<std::string> words) {
    std::string text;
    for (const std::string& word : words) text += word.empty() ? "" : word + " ";
    return text;
  }
  void line(std::initializer_list<std::string> words) { stages_.back() += joined(words) + "\n"; }

  void add_box() {
    metal_ = one_in(4);
    flat_ = !metal_ && one_in(6);
    types_ = draw(1, 4);
    tilted_ = one_in(3);
    periodic_ = tilted_ || one_in(3);
    has_void_ = one_in(3);
    // In a gas so thin, no atom has a neighbor at first.
    const bool is_thin = one_in(6);
    const auto face = [&] { return periodic_ ? "p" : pick({"p", "p", "f", "s", "m"}); };
    const int origin = one_in(4) ? -700 : 0;
    const auto span = [&](int most) { return std::to_string(origin) + " " + std::to_string(origin + draw(2, most)); };
    line({"units", metal_ ? "metal" : "lj"});
    line({"dimension", flat_ ? "2" : "3"});
    line({"newton", !metal_ && one_in(3) ? "off" : "on"});
    line({"atom_modify map yes sort", pick({"0", "7", "1000"}), "0"});
    if (has_void_) line({"processors * 1 1"});
    line({"boundary", has_void_ && !periodic_ ? pick({"p", "f"}) : face(), face(), flat_ ? "p" : face()});
    const std::string spacing = metal_ ? real(4.6, 5.4) : real(0.6, 0.9);
    line({"lattice", metal_ ? "diamond" : flat_ ? "hex" : "fcc", !is_thin ? spacing : metal_ ? "12" : "0.02"});
    line({"region box", tilted_ ? "prism" : "block", span(flat_ ? 14 : 6), span(5), flat_ ? "-0.1 0.1" : span(4),
          tilted_ ? pick({"-1", "1"}) : "", tilted_ ? (flat_ ? "0 0" : pick({"1 -1", "0 1", "-1 0"})) : ""});
    line({"create_box", std::to_string(types_), "box"});
  }

  void add_atoms() {
    line({"create_atoms 1 box\nvariable kind atom id%" + std::to_string(types_) + "+1\nset group all type v_kind"});
    // On a face, rounding would decide which side an atom is wrapped to.
    line({"displace_atoms all move 0.1 0.1", flat_ ? "0" : "0.1"});
    // The upper half of the box is then empty, and its ranks too. Atoms may enter it through the periodic face.
    if (has_void_) line({"change_box all x delta", pick({"0", "-4"}), "$(lx+8) units box"});
    for (int type = 1; type <= types_; ++type)
      line({"mass", std::to_string(type), metal_ ? real(12, 40) : real(0.8, 3)});
    temperature_ = metal_ ? real(300, 2000) : real(0.5, 3);
    line({"velocity all create", temperature_, whole(1, 9999), "loop geom"});
    line({"variable third atom id%3==0\ngroup some variable third\ngroup rest subtract all some"});
    line({"compute energy all", named("pe/atom")});
    line({"compute stress all", named("stress/atom"), "NULL"});
    line({"compute_modify thermo_temp dynamic/dof yes"});
  }

  void add_many_body_style() {
    const std::vector<std::array<const char*, 4>> choices{{"sw", "", "Si.sw", "Si"},
                                                          {"tersoff", "", "SiC.tersoff", "C"},
                                                          {"tersoff", "shift -0.05", "SiC.tersoff", "C"},
                                                          {"tersoff/mod", "", "Si.tersoff.mod", "Si"},
                                                          {"tersoff/zbl", "", "SiC.tersoff.zbl", "C"},
                                                          {"vashishta", "", "SiC.vashishta", "C"}};
    const auto& [style, settings, file, other] = choices[random_() % choices.size()];
    line({"pair_style", named(style), settings});
    for (int count = 0; count < 3; ++count) {
      std::string elements;
      for (int type = 1; type <= types_; ++type) elements += pick({"Si", other}) + " ";
      coefficients_.push_back(joined({"pair_coeff * *", file, elements}));
    }
    line({coefficients_.front()});
  }

  void add_pair_style() {
    if (one_in(3)) {
      const std::vector<std::array<const char*, 4>> choices{{"morse", "2.8", "0.8 4.0 1.15", "0.5 3.5 1.1"},
                                                            {"soft", "1.6", "9.0", "14.0"},
                                                            {"zbl", "1.2 2.0", "2 2", "3 3"}};
      const auto& [style, settings, first, later] = choices[random_() % choices.size()];
      line({"pair_style", named(style), settings});
      line({"pair_coeff * *", first});
      coefficients_ = {joined({"pair_coeff * *", later}), joined({"pair_coeff 1 1", later})};
      return;
    }
    const bool overlay = one_in(4);
    const std::string style = named("lj/cut");
    line({"pair_style", overlay ? "hybrid/overlay " + style + " 1.5" : "", style, real(1.2, 3.4)});
    const std::string main = overlay ? style + " 2" : "";
    line({"pair_coeff * *", main, "1.0 1.0"});
    for (int count = 0; count < 5; ++count) {
      const std::string type = whole(1, types_);
      coefficients_.push_back(
          joined({"pair_coeff", type, type + "*", main, real(0.2, 1.5), real(0.8, 1.05), real(1.2, 3)}));
    }
    for (int count = draw(0, 3); count > 0; --count) line({coefficients_[count]});
    if (overlay) line({"pair_coeff 1 *", style, "1 0.3 0.9"});
    line({"pair_modify shift", pick({"yes", "no"})});
  }

  void add_schedule() {
    line(
        {"neigh_modify", pick({"every 1 delay 0 check yes", "every 2 delay 4 check yes", "every 4 delay 0 check no"})});
  }

  void add_lists() {
    line({"neighbor", real(0.1, 0.6), "bin"});
    add_schedule();
    if (one_in(5) && types_ > 1) line({"neigh_modify exclude type 2 2"});
    if (one_in(5)) line({"neigh_modify exclude group some some"});
  }

  void add_fix(const std::string& group, const std::string& style, const std::string& arguments = "") {
    fixes_.push_back("fix" + std::to_string(fixes_.size()));
    line({"fix", fixes_.back(), group, style, arguments});
  }

  void add_integrators() {
    const std::string bath = "temp " + temperature_ + " " + temperature_ + " 0.2";
    const int choice = draw(0, periodic_ ? 9 : 5);
    if (choice <= 3) {
      add_fix(choice == 0 ? "all" : "rest", named("nve"));
      if (choice == 2) add_fix("some", named("nve"));
      if (choice == 3) add_fix("some", named("nve/limit"), "0.01");
    } else if (choice <= 5) {
      add_fix(choice == 4 ? "all" : "rest", named("nvt"), bath);
      if (choice == 5) add_fix("some", named("nve"));
    } else if (choice == 6) {
      add_fix("all", named("npt"), bath + (tilted_ ? " tri" : " aniso") + " 1 1 2");
    } else if (choice == 7) {
      add_fix("all", named("nph"), "iso 1 1 2");
    } else if (choice == 8) {
      add_fix("all", named("nve"));
      add_fix("all", named("deform"), "2 x erate 0.2 y erate -0.1");
    } else if (tilted_) {
      add_fix("all", named("nvt/sllod"), bath);
      add_fix("all", named("deform"), "1 xy erate 0.4 remap v");
    } else {
      add_fix("all", named("nve"));
      add_fix("all", named("press/berendsen"), "iso 1 1 5 modulus 1e6");
    }
  }

  void add_fixes() {
    add_integrators();
    const std::string range = temperature_ + " " + temperature_;
    const std::vector<std::array<std::string, 2>> choices{{named("viscous"), "0.005"},
                                                          {named("addforce"), "1.0 -2.0 0.0"},
                                                          {named("setforce"), "0 NULL NULL"},
                                                          {named("aveforce"), "NULL 0.5 NULL"},
                                                          {named("spring/self"), "2.0"},
                                                          {named("momentum"), "4 linear 1 1 0"},
                                                          {named("recenter"), "INIT NULL NULL"},
                                                          {named("langevin"), "0 0 0.5 11"},
                                                          {named("temp/rescale"), "6 " + range + " 0.01 0.5"},
                                                          {named("temp/berendsen"), range + " 0.3"},
                                                          {named("dt/reset"), "3 NULL 0.005 0.02 units box"},
                                                          {"store/force", ""},
                                                          {"ave/atom", "3 2 6 vx"},
                                                          {"gravity", "0.01 vector 1 1 0"}};
    for (int count = draw(-1, 2); count > 0; --count) {
      const auto& [style, arguments] = choices[random_() % choices.size()];
      add_fix(pick({"all", "some"}), style, arguments);
      follows_the_step_ = follows_the_step_ || style.rfind("dt/reset", 0) == 0 || style == "ave/atom";
    }
    if (flat_) add_fix("all", named("enforce2d"));
  }

  void remove_fixes() {
    for (const std::string& id : fixes_) line({"unfix", id});
    fixes_.clear();
    follows_the_step_ = false;
  }

  void add_dump() { line({"dump film all custom ${dump_every} /dev/null id x vx fx ${dump_column}"}); }

  void add_output() {
    line({"compute sums all", named("reduce"), "sumsq c_energy c_stress[1] c_stress[4]"});
    line({"thermo_style custom step atoms temp pe press", one_in(2) ? "c_sums[*]" : ""});
    line({"thermo_modify lost ignore\nthermo ${thermo_every}"});
    add_dump();
  }

  // Commands that seed their random numbers with positions would magnify the rounding, and are left out.
  void add_further_run() {
    stages_.emplace_back();
    const bool skips_set_up = one_in(3);
    for (int count = draw(1, 2); count > 0; --count) skips_set_up || one_in(4) ? add_small_change() : add_change();
    line({"run", whole(0, 15), skips_set_up ? "pre no" : "", one_in(2) ? "post no" : ""});
  }

  /// What LAMMPS can go on from without a set-up.
  void add_small_change() {
    if (one_in(2)) return line({pick(coefficients_)});
    line({pick({"velocity all scale " + temperature_, "velocity some set 0.5 NULL NULL sum yes units box",
                "velocity rest zero linear"})});
  }

  void add_change() {
    switch (draw(0, 7)) {
      case 0:
        return reset_timestep();
      case 1:
        return line({"displace_atoms", pick({"all move 0.7 -0.4", "some move 0.03 0.02"}), "0 units box"});
      case 2:
        return line({"set", pick({"group some", "atom 1*9"}), "type", whole(1, types_)});
      case 3:
        remove_fixes();
        return add_fixes();
      case 4:
        return line({"change_box all", pick({"x", "y"}), "scale", real(0.98, 1.1), "remap"});
      case 5:
        return add_lists();
      case 6:
        return line({"group gone id", whole(1, 5) + ":10000:7\ndelete_atoms group gone compress no"});
      default:
        return line({"mass", whole(1, types_), metal_ ? real(12, 40) : real(0.8, 3)});
    }
  }

  void reset_timestep() {
    // LAMMPS refuses it beside a dump, or a fix that follows the step.
    const bool replaces_fixes = follows_the_step_;
    if (replaces_fixes) remove_fixes();
    line({"undump film\nreset_timestep", pick({"0", "7", "5000000000"})});
    add_dump();
    if (replaces_fixes) add_fixes();
  }

  std::mt19937 random_;
  std::vector<std::string> stages_{""};
  /// Commands that fit the pair style.
  std::vector<std::string> coefficients_;
  std::vector<std::string> fixes_;
  std::string temperature_;
  bool metal_ = false;
  bool tilted_ = false;
  bool periodic_ = false;
  bool flat_ = false;
  bool has_void_ = false;
  bool follows_the_step_ = false;
  int types_ = 1;
};

}  // namespace mdaccel::test
