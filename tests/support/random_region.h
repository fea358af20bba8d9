// Draws nested regions in a box that spans 0 to 8 lattice spacings along each axis.
#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

namespace mdaccel::test {

/// Holds the commands that make a random region named `zone`, and those that delete it and its parts.
class RandomRegion {
 public:
  /// For `tests`, all lengths are multiples of half a spacing, so that lattice sites lie on the surfaces. For `walls`,
  /// no site does, but many lie on the axes and planes of symmetry, and the faces of blocks often coincide.
  enum class Use { tests, walls };

  /// The regions use these variables, of which `shift` and `angle` should be multiples of 1/2 and of pi/2 for `tests`.
  static std::string variables(const std::string& shift, const std::string& angle) {
    return "variable shift equal " + shift + "\nvariable angle equal " + angle +
           "\nvariable radius equal 2+v_shift\nvariable top equal 6+v_angle/PI\n";
  }

  RandomRegion(unsigned seed, Use use, int dimension) : random_(seed), use_(use), dimension_(dimension) {
    add_region("zone", draw(0, 3), /*may_rotate=*/true);
  }

  std::string commands;
  std::string deletions;

 private:
  using Words = std::vector<std::string>;

  int draw(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool one_in(int count) { return draw(1, count) == 1; }
  std::string pick(const Words& choices) { return choices[random_() % choices.size()]; }
  double halves(int low, int high) { return draw(2 * low, 2 * high) / 2.0; }

  std::string center() { return std::to_string(halves(2, 6)); }
  std::string third_center() { return dimension_ == 2 ? "0" : center(); }
  std::string length(int low, int high) {
    const double rough = halves(low, high);
    return std::to_string(use_ == Use::tests ? rough : rough + draw(1, 999) / 2003.0);
  }
  std::string bottom() { return dimension_ == 2 ? length(-2, -1) : length(-1, 3); }
  std::string radius() { return use_ == Use::tests && one_in(5) ? "v_radius" : length(1, 4); }
  std::string face(int low, int high) { return std::to_string(halves(low, high) + (use_ == Use::walls ? 0.25 : 0)); }
  std::string or_infinity(const std::string& bound) { return one_in(6) ? "INF" : bound; }
  std::string tilt() { return one_in(3) ? "0" : length(-2, 1); }

  static std::string joined(const Words& words) {
    std::string text;
    for (const std::string& word : words) text += " " + word;
    return text;
  }

  std::string open_faces(int count) {
    std::string words;
    for (int k = one_in(use_ == Use::tests ? 20 : 4) ? draw(1, 2) : 0; k > 0; --k)
      words += " open " + std::to_string(draw(1, count));
    return words;
  }

  std::string block() {
    const std::string open = open_faces(6);
    std::string bounds;
    for (int side = 0; side < 6; ++side) {
      const bool is_floor_of_plane = dimension_ == 2 && side == 4;
      const std::string bound = side % 2 == 1 ? face(5, 8) : is_floor_of_plane ? face(-2, -1) : face(0, 3);
      bounds += " " + (open.empty() ? or_infinity(bound) : bound);
    }
    return " block" + bounds + open;
  }

  std::string ellipsoid() {
    const std::string common = radius();
    const auto semiaxis = [&] { return one_in(2) ? common : radius(); };
    return joined({"ellipsoid", center(), center(), third_center(), semiaxis(), semiaxis(), semiaxis()});
  }

  std::string shape() {
    const std::string axis = dimension_ == 2 ? "z" : pick({"x", "y", "z"});
    const auto end = [&] { return one_in(4) ? "0" : radius(); };
    switch (draw(0, 6)) {
      case 0:
        return block();
      case 1:
        return joined({"sphere", center(), center(), third_center(), radius(), open_faces(1)});
      case 2:
        // LAMMPS reads unset numbers if a cylinder's side is open.
        return joined({"cylinder", axis, center(), center(), radius(), or_infinity(bottom()), or_infinity(length(5, 8)),
                       open_faces(2)});
      case 3:
        // Unless the top is a variable, LAMMPS leaves it unset whether it is one.
        return joined({"cone", axis, center(), center(),
                       one_in(2) ? joined({end(), radius()}) : joined({radius(), end()}), bottom(), "v_top",
                       open_faces(3)});
      case 4:
        return ellipsoid();
      case 5:
        return joined({"plane", length(2, 6), length(2, 6), length(2, 6), pick({"1 0", "0 -1", "1 1", "-1 2", "3 -4"}),
                       pick({"0", "0", "1", "-2"}), open_faces(1)});
      default:
        return joined({"prism", length(0, 3), length(5, 8), length(0, 3), length(5, 8), bottom(), length(5, 8), tilt(),
                       tilt(), tilt(), open_faces(6)});
    }
  }

  std::string motion(bool may_rotate) {
    const auto part = [&] { return pick({"NULL", "v_shift"}); };
    std::string words = one_in(3) ? joined({"move", part(), part(), part()}) : "";
    if (may_rotate && one_in(3))
      words += joined(
          {"rotate v_angle", center(), center(), center(), pick({"0 0 1", "0 0 -2", "1 0 0", "1 1 1", "1 -2 3"})});
    return words;
  }

  // Some releases of LAMMPS turn a union by an unset angle if one of its own parts rotates.
  void add_region(const std::string& name, int depth, bool may_rotate) {
    std::string words;
    if (depth == 0) {
      words = shape();
      words += motion(may_rotate);
    } else {
      const std::string style = pick({"union", "intersect"});
      const int count = draw(2, 3);
      words = joined({style, std::to_string(count)});
      for (int k = 0; k < count; ++k) {
        const std::string part = name + std::to_string(k);
        add_region(part, draw(0, depth - 1), style != "union");
        words += " " + part;
      }
      if (use_ == Use::tests && one_in(20)) words += " open 1";
    }
    commands += "region " + name + words + (one_in(3) ? " side out\n" : "\n");
    deletions += "region " + name + " delete\n";
  }

  std::mt19937 random_;
  Use use_;
  int dimension_;
};

}  // namespace mdaccel::test
