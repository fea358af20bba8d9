// Random inputs, compared with the CPU styles. MDACCEL_TEST_SEEDS=first:last draws other or more of them.
#include <cstdio>
#include <random>

#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

class RandomInput {
 public:
  explicit RandomInput(unsigned seed) : random_(seed) {
    add_box();
    add_atoms();
    metal_ ? add_many_body_style() : add_pair_style();
    add_lists();
    add_fixes();
  }

  const std::string& text() const { return text_; }
  /// Differs from call to call.
  std::string output() {
    return "thermo " + whole(1, 20) + "\ndump film all custom " + whole(1, 50) + " /dev/null id x vx fx" +
           pick({"", " c_energy"}) + "\n";
  }

 private:
  int draw(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool one_in(int count) { return draw(1, count) == 1; }
  std::string whole(int low, int high) { return std::to_string(draw(low, high)); }
  std::string real(double low, double high) { return std::to_string(low + (high - low) * draw(0, 999) / 1000); }
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  // A braced list is evaluated in order, which a chain of + is not.
  void line(std::initializer_list<std::string> words) {
    for (const std::string& word : words) text_ += word + " ";
    text_ += "\n";
  }

  void add_box() {
    metal_ = one_in(4);
    flat_ = !metal_ && one_in(6);
    types_ = draw(1, 4);
    const bool tilted = tilted_ = one_in(3);
    periodic_ = tilted || one_in(3);
    const auto face = [&] { return periodic_ ? "p" : pick({"p", "p", "f", "s", "m"}); };
    const int origin = one_in(4) ? -700 : 0;
    const auto span = [&](int most) { return std::to_string(origin) + " " + std::to_string(origin + draw(2, most)); };
    line({"units", metal_ ? "metal" : "lj"});
    line({"dimension", flat_ ? "2" : "3"});
    line({"newton", !metal_ && one_in(3) ? "off" : "on"});
    line({"atom_modify map yes sort", pick({"0", "7", "1000"}), "0"});
    line({"boundary", face(), face(), flat_ ? "p" : face()});
    line({"lattice", metal_ ? "diamond" : flat_ ? "hex" : "fcc", metal_ ? real(4.6, 5.4) : real(0.6, 0.9)});
    line({"region box", tilted ? "prism" : "block", span(flat_ ? 14 : 6), span(5), flat_ ? "-0.1 0.1" : span(4),
          tilted ? pick({"-1", "1"}) : "", tilted ? (flat_ ? "0 0" : pick({"1 -1", "0 1", "-1 0"})) : ""});
    line({"create_box", std::to_string(types_), "box"});
  }

  void add_atoms() {
    line({"create_atoms 1 box\nvariable kind atom id%" + std::to_string(types_) + "+1\nset group all type v_kind"});
    // On a face, rounding would decide which side an atom is wrapped to.
    line({"displace_atoms all move 0.1 0.1", flat_ ? "0" : "0.1"});
    for (int type = 1; type <= types_; ++type)
      line({"mass", std::to_string(type), metal_ ? real(12, 40) : real(0.8, 3)});
    temperature_ = metal_ ? real(300, 2000) : real(0.5, 3);
    line({"velocity all create", temperature_, whole(1, 9999), "loop geom"});
    line({"variable third atom id%3==0\ngroup some variable third\ngroup rest subtract all some"});
    line(
        {"compute energy all pe/atom\ncompute stress all stress/atom NULL\ncompute_modify thermo_temp dynamic/dof "
         "yes"});
  }

  void add_many_body_style() {
    const std::vector<std::array<const char*, 3>> choices{{"sw", "Si.sw", "Si"},
                                                          {"tersoff", "SiC.tersoff", "C"},
                                                          {"tersoff shift -0.05", "SiC.tersoff", "C"},
                                                          {"tersoff/mod", "Si.tersoff.mod", "Si"},
                                                          {"tersoff/zbl", "SiC.tersoff.zbl", "C"},
                                                          {"vashishta", "SiC.vashishta", "C"}};
    const auto& [style, file, other] = choices[random_() % choices.size()];
    std::string elements;
    for (int type = 1; type <= types_; ++type) elements += pick({"Si", other}) + " ";
    line({"pair_style", style});
    line({"pair_coeff * *", file, elements});
  }

  void add_pair_style() {
    if (one_in(4)) {
      line({pick({"pair_style morse 2.8\npair_coeff * * 0.8 4.0 1.15", "pair_style soft 1.6\npair_coeff * * 9.0",
                  "pair_style zbl 1.2 2.0\npair_coeff * * 2 2"})});
      return;
    }
    const bool overlay = one_in(4);
    line({"pair_style", overlay ? "hybrid/overlay lj/cut 1.5" : "", "lj/cut", real(1.2, 3.4)});
    const std::string main = overlay ? "lj/cut 2" : "";
    line({"pair_coeff * *", main, "1.0 1.0"});
    for (int count = draw(0, 3); count > 0; --count) {
      const std::string type = whole(1, types_);
      line({"pair_coeff", type, type + "*", main, real(0.2, 1.5), real(0.8, 1.05), real(1.2, 3)});
    }
    if (overlay) line({"pair_coeff 1 * lj/cut 1 0.3 0.9"});
    line({"pair_modify shift", pick({"yes", "no"})});
  }

  void add_lists() {
    line({"neighbor", real(0.1, 0.6), "bin"});
    line(
        {"neigh_modify", pick({"every 1 delay 0 check yes", "every 2 delay 4 check yes", "every 4 delay 0 check no"})});
    if (one_in(5) && types_ > 1) line({"neigh_modify exclude type 2 2"});
    if (one_in(5)) line({"neigh_modify exclude group some some"});
  }

  void add_integrators() {
    const std::string bath = "temp " + temperature_ + " " + temperature_ + " 0.2";
    std::vector<std::string> choices{"fix a all nve",
                                     "fix a rest nve",
                                     "fix a rest nve\nfix b some nve",
                                     "fix a rest nve\nfix b some nve/limit 0.01",
                                     "fix a all nvt " + bath,
                                     "fix a rest nvt " + bath + "\nfix b some nve"};
    if (periodic_) {
      choices.insert(choices.end(),
                     {"fix a all npt " + bath + (tilted_ ? " tri" : " aniso") + " 1 1 2", "fix a all nph iso 1 1 2",
                      "fix a all nve\nfix b all deform 2 x erate 0.2 y erate -0.1"});
      choices.push_back(tilted_ ? "fix a all nvt/sllod " + bath + "\nfix b all deform 1 xy erate 0.4 remap v"
                                : "fix a all nve\nfix b all press/berendsen iso 1 1 5 modulus 1e6");
    }
    line({pick(choices)});
  }

  void add_fixes() {
    add_integrators();
    const std::string range = temperature_ + " " + temperature_;
    for (int count = draw(-1, 2); count > 0; --count) {
      line({"fix", "extra" + std::to_string(count), pick({"all", "some"}),
            pick({"viscous 0.005", "addforce 1.0 -2.0 0.0", "setforce 0 NULL NULL", "aveforce NULL 0.5 NULL",
                  "spring/self 2.0", "momentum 4 linear 1 1 0", "recenter INIT NULL NULL", "langevin 0 0 0.5 11",
                  "temp/rescale 6 " + range + " 0.01 0.5", "temp/berendsen " + range + " 0.3",
                  "dt/reset 3 NULL 0.005 0.02 units box", "store/force", "ave/atom 3 2 6 vx",
                  "gravity 0.01 vector 1 1 0"})});
    }
    if (flat_) line({"fix flat all enforce2d"});
    line({"compute sums all reduce sumsq c_energy c_stress[1] c_stress[4]"});
    line({"thermo_style custom step atoms temp pe press", one_in(2) ? "c_sums[*]" : "", "\nthermo_modify lost ignore"});
  }

  std::mt19937 random_;
  std::string text_;
  std::string temperature_;
  bool metal_ = false;
  bool tilted_ = false;
  bool periodic_ = false;
  bool flat_ = false;
  int types_ = 1;
};

using RandomSystems = BesideCpu;

TEST_P(RandomSystems, FollowTheCpuWhateverTheOutputInterval) {
  // Nearly every seed needs new kernels, so the precisions share the seeds out.
  unsigned first = GetParam().precision == Precision::full ? 1 : 13;
  unsigned last = first + 11;
  if (const char* range = std::getenv("MDACCEL_TEST_SEEDS")) {
    ASSERT_EQ(std::sscanf(range, "%u:%u", &first, &last), 2);
  }
  for (unsigned seed = first; seed <= last && !HasFailure(); ++seed) {
    RandomInput input(seed);
    const std::string output = input.output();
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + input.text() + output);
    both("clear\n" + input.text());
    cpu_.run(input.output() + "run 40");
    device_.run(output + "run 40");
    expect_same_atoms();
    for (const char* value : {"pe", "temp", "sqrt(pxx^2+pyy^2+pxy^2)"}) expect_same_value(value);
    if (input.text().find("c_sums[*]") != std::string::npos) expect_same_value("c_sums[1]+c_sums[2]+c_sums[3]");
  }
}

MDACCEL_INSTANTIATE(RandomSystems, Precision::full, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
