#pragma once

#include <functional>
#include <vector>

#include "lammps/core/host/host.h"
#include "lib/atoms/migration.h"

namespace mdaccel::lammps {

/// Holds what LAMMPS leaves behind when atoms change ranks, since it would compute that next: their forces, torques and
/// per-atom tallies. It holds their positions too, so that the atoms can travel with those of the last rebuild.
class CarriedRows {
 public:
  /// Copies the owned atoms' rows. All ranks must call it together.
  CarriedRows(LAMMPS* lmp, Communicator& ranks);

  /// Carries another array. `rows` may be null for zeros, and `with_room` returns the array once the atoms have moved.
  void add(std::size_t width, const double* rows, std::function<double*()> with_room, bool clears_ghosts = false);
  /// Sends the rows after their atoms.
  void exchange(const ExchangePlan& plan);
  /// Writes the rows into LAMMPS's arrays, and makes the computes forget what they have found for each atom.
  void put_back() const;

 private:
  struct Array {
    std::size_t width;
    /// Returns LAMMPS's array, with room for all atoms and ghosts.
    std::function<double*()> with_room;
    bool clears_ghosts;
    std::vector<double> rows;
  };

  template <typename Rows>
  void add_tallies(Rows& rows, int& room, int width);
  template <typename Style>
  void add_tallies_of(Style* style);

  LAMMPS* lmp_;
  Communicator& ranks_;
  std::vector<Array> arrays_;
};

/// A compute or fix derives from this if it keeps results for each atom that LAMMPS does not send with the atoms.
struct KeepsAtomResults {
  virtual void add_rows_to(CarriedRows& /*rows*/) {}
  virtual void atoms_have_changed_ranks() {}

 protected:
  ~KeepsAtomResults() = default;
};

}  // namespace mdaccel::lammps
