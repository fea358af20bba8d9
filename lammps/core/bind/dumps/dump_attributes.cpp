#include "lammps/core/bind/dumps/dump_attributes.h"

#include <map>
#include <set>

#include "arg_info.h"
#include "lammps/core/host/data_mask.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::ArgInfo;
using SnapshotColumn = Snapshot::Column;

// Describes a word that is one value of an array which the device may change.
struct MovingAttribute {
  Field Atoms::*field;
  double** LAMMPS_NS::Atom::*host;
  unsigned data;
  int width;
  int component;
};

const std::map<std::string, MovingAttribute>& moving_attributes() {
  static const auto all = [] {
    using LAMMPS_NS::Atom;
    std::map<std::string, MovingAttribute> table{{"mu", {&Atoms::dipoles, &Atom::mu, positions, 4, 3}}};
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, "xyz"[axis]);
      table[letter] = {&Atoms::positions, &Atom::x, positions, 3, axis};
      table["v" + letter] = {&Atoms::velocities, &Atom::v, velocities, 3, axis};
      table["f" + letter] = {&Atoms::forces, &Atom::f, forces, 3, axis};
      table["mu" + letter] = {&Atoms::dipoles, &Atom::mu, positions, 4, axis};
      table["omega" + letter] = {&Atoms::omega, &Atom::omega, velocities, 3, axis};
      table["angmom" + letter] = {&Atoms::angular_momenta, &Atom::angmom, velocities, 3, axis};
      table["tq" + letter] = {&Atoms::torques, &Atom::torque, forces, 3, axis};
    }
    return table;
  }();
  return all;
}

// Describes a word such as `xs`, `yu`, `zsu` or `ix`.
struct PlaceInBox {
  static std::optional<PlaceInBox> named_by(const std::string& word) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, "xyz"[axis]);
      if (word == "i" + letter) return PlaceInBox{axis, Form::image};
      if (word == letter + "s") return PlaceInBox{axis, Form::scaled};
      if (word == letter + "u") return PlaceInBox{axis, Form::unwrapped};
      if (word == letter + "su") return PlaceInBox{axis, Form::scaled_and_unwrapped};
    }
    return std::nullopt;
  }

  enum class Form { image, scaled, unwrapped, scaled_and_unwrapped };

  int axis;
  Form form;
};

// Returns an atom's image flag along an axis, still with LAMMPS's offset.
int image_bits(const SnapshotColumn& images, int atom, int axis) {
  const std::int64_t flags = images.integer(atom);
  return static_cast<int>(axis == 2 ? flags >> IMG2BITS : (flags >> (axis * IMGBITS)) & IMGMASK);
}

// Adds attributes to a snapshot. The order of each sum decides the last digit, and so is that of LAMMPS's writers.
class AttributeReader {
 public:
  AttributeReader(LAMMPS* lmp, Atoms& atoms, Snapshot& snapshot)
      : host_(*lmp->atom), domain_(*lmp->domain), atoms_(atoms), snapshot_(snapshot) {}

  static AtomNumber plain(const SnapshotColumn& column) {
    return [&column](int atom) { return column[atom]; };
  }

  const SnapshotColumn& add(const MovingAttribute& attribute) {
    return add_current(snapshot_, atoms_.*attribute.field, flat(host_.*attribute.host), attribute.width,
                       attribute.component);
  }

  AtomNumber add(const PlaceInBox& place) {
    using Form = PlaceInBox::Form;
    const int axis = place.axis;
    if (place.form == Form::scaled) return scaled(axis);
    const SnapshotColumn& images = add_current(snapshot_, atoms_.image_flags, host_.image, 1, 0);
    if (place.form == Form::image) return [&images, axis](int atom) { return image_bits(images, atom, axis) - IMGMAX; };
    if (place.form == Form::scaled_and_unwrapped) {
      return [&images, axis, fraction = scaled(axis)](int atom) {
        return fraction(atom) + image_bits(images, atom, axis) - IMGMAX;
      };
    }
    return
        [&images, axis, end = end_of_row(axis), edges = row_of(domain_.h, axis), &wrapped = position(axis)](int atom) {
          double sum = wrapped[atom];
          for (int k = axis; k < end; ++k) sum += edges[k] * (image_bits(images, atom, k) - IMGMAX);
          return sum;
        };
  }

  AtomNumber add_constant(const std::string& word) {
    if (word == "id") return plain(snapshot_.add(host_.tag, 1, 0));
    if (word == "mol") return plain(snapshot_.add(host_.molecule, 1, 0));
    if (word == "q") return plain(add_current(snapshot_, atoms_.charges, host_.q, 1, 0));
    if (word == "radius") return plain(snapshot_.add(host_.radius, 1, 0));
    if (word == "diameter") return [&radii = snapshot_.add(host_.radius, 1, 0)](int atom) { return 2 * radii[atom]; };
    if (word == "mass" && host_.rmass_flag != 0) return plain(snapshot_.add(host_.rmass, 1, 0));
    const SnapshotColumn& types = snapshot_.add(host_.type, 1, 0);
    if (word != "mass") return plain(types);
    return [&types, masses = std::vector<double>(host_.mass + 1, host_.mass + host_.ntypes + 1)](int atom) {
      return masses[types.integer(atom) - 1];
    };
  }

 private:
  const SnapshotColumn& position(int axis) { return add_current(snapshot_, atoms_.positions, flat(host_.x), 3, axis); }

  // The box's matrix and its inverse are upper triangular, and diagonal unless the box is triclinic.
  int end_of_row(int axis) const { return domain_.triclinic != 0 ? 3 : axis + 1; }
  static Vec3 row_of(const double* voigt, int axis) {
    return std::array<Vec3, 3>{{{voigt[0], voigt[5], voigt[4]}, {0, voigt[1], voigt[3]}, {0, 0, voigt[2]}}}[axis];
  }

  AtomNumber scaled(int axis) {
    std::array<const SnapshotColumn*, 3> places{};
    for (int k = axis; k < end_of_row(axis); ++k) places[k] = &position(k);
    return [places, axis, end = end_of_row(axis), inverse = row_of(domain_.h_inv, axis),
            low = Vec3{domain_.boxlo[0], domain_.boxlo[1], domain_.boxlo[2]}](int atom) {
      double sum = inverse[axis] * ((*places[axis])[atom] - low[axis]);
      for (int k = axis + 1; k < end; ++k) sum += inverse[k] * ((*places[k])[atom] - low[k]);
      return sum;
    };
  }

  const LAMMPS_NS::Atom& host_;
  const LAMMPS_NS::Domain& domain_;
  Atoms& atoms_;
  Snapshot& snapshot_;
};

// Describes a word such as `d_spin` or `i2_flags[2]`, whose array fix property/atom keeps on the host.
struct CustomProperty {
  static std::optional<CustomProperty> named_by(LAMMPS* lmp, const std::string& word) {
    const ArgInfo name(word, ArgInfo::DNAME | ArgInfo::INAME);
    if (name.get_type() != ArgInfo::DNAME && name.get_type() != ArgInfo::INAME) return std::nullopt;
    CustomProperty found{};
    found.index = lmp->atom->find_custom(name.get_name(), found.is_floating, found.width);
    found.component = name.get_index1() - 1;
    const bool has_column = found.component < found.width && (found.component >= 0) == (found.width > 0);
    return found.index >= 0 && has_column ? std::optional(found) : std::nullopt;
  }

  const SnapshotColumn& add_to(Snapshot& snapshot, const LAMMPS_NS::Atom& atom) const {
    if (width == 0)
      return is_floating != 0 ? snapshot.add(atom.dvector[index], 1, 0) : snapshot.add(atom.ivector[index], 1, 0);
    return is_floating != 0 ? snapshot.add(flat(atom.darray[index]), width, component)
                            : snapshot.add(flat(atom.iarray[index]), width, component);
  }

  int index;
  int is_floating;
  int width;
  int component;
};

// LAMMPS looks at a threshold's array only when it writes.
bool has_array_of(const LAMMPS_NS::Atom& atom, const std::string& word) {
  const std::pair<const char*, int> flags[]{{"mol", atom.molecule_flag},    {"q", atom.q_flag},
                                            {"radius", atom.radius_flag},   {"mu", atom.mu_flag},
                                            {"diameter", atom.radius_flag}, {"omega", atom.omega_flag},
                                            {"angmom", atom.angmom_flag},   {"tq", atom.torque_flag}};
  return std::none_of(std::begin(flags), std::end(flags),
                      [&](const auto& flag) { return word.rfind(flag.first, 0) == 0 && flag.second == 0; });
}

}  // namespace

std::optional<unsigned> data_of_dump_attribute(LAMMPS* lmp, const std::string& word) {
  static const std::set<std::string> constants{"diameter", "element", "id",     "mass", "mol",      "proc",
                                               "procp1",   "q",       "radius", "type", "typelabel"};
  if (!has_array_of(*lmp->atom, word)) return std::nullopt;
  if (const auto moving = moving_attributes().find(word); moving != moving_attributes().end())
    return moving->second.data;
  if (PlaceInBox::named_by(word)) return positions;
  if (constants.count(word) > 0 || CustomProperty::named_by(lmp, word)) return attributes;
  return std::nullopt;
}

AtomNumber add_dump_attribute(LAMMPS* lmp, Atoms& atoms, Snapshot& snapshot, const std::string& word) {
  AttributeReader reader(lmp, atoms, snapshot);
  if (const auto moving = moving_attributes().find(word); moving != moving_attributes().end())
    return AttributeReader::plain(reader.add(moving->second));
  if (const auto place = PlaceInBox::named_by(word)) return reader.add(*place);
  if (const auto custom = CustomProperty::named_by(lmp, word))
    return AttributeReader::plain(custom->add_to(snapshot, *lmp->atom));
  if (word == "proc" || word == "procp1")
    return [rank = lmp->comm->me + (word == "proc" ? 0 : 1)](int /*atom*/) { return rank; };
  return reader.add_constant(word);
}

}  // namespace mdaccel::lammps
