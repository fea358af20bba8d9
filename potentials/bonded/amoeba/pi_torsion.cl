// fix amoeba/pitorsion, which resists a twist of the bond between two trigonal atoms, members 2 and 3. Members 0 and 1
// are bonded to the first, and 4 and 5 to the second. Each end has a p orbital, normal to the plane of the three atoms
// that it is bonded to. With phi the dihedral angle between the two orbitals, and K an energy:
//   E = K (1 - cos(2 phi))
// Ponder et al, J Phys Chem B, 114, 2549-2564 (2010).
BONDED_PARAMETERS(PiTorsion, "amoeba/pi_torsion", 6) { accum k; };

#ifdef DEVICE
// Returns the orbital of an atom that is bonded to `partner`, `a` and `b`. Its length does not matter.
DEVICE accum3 orbital_among(const Shape* shape, const int partner, const int a, const int b) {
  return cross_product(arm(shape, partner, a), arm(shape, partner, b));
}

// Passes the gradient at the tip of the orbital of `atom` on to the four atoms that place that tip.
DEVICE void add_from_tip(ValueAndGradient* energy, const Shape* shape, const int atom, const int partner, const int a,
                         const int b, const accum3 by_tip) {
  energy->gradient[atom] = add_scaled(energy->gradient[atom], 1, by_tip);
  add_along_arm(energy, partner, a, cross_product(arm(shape, partner, b), by_tip));
  add_along_arm(energy, partner, b, cross_product(by_tip, arm(shape, partner, a)));
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const accum3 first = orbital_among(shape, 3, 0, 1), last = orbital_among(shape, 2, 4, 5);
  // In this shape the orbitals' tips stand in for members 1 and 4.
  Shape tips = *shape;
  tips.place[1] = add_scaled(shape->place[2], 1, first);
  tips.place[4] = add_scaled(shape->place[3], 1, last);
  const Torsion phi = torsion_from(&tips, 1);
  ValueAndGradient energy = function_of(phi.angle, 2 * p.k * phi.sine * phi.sine, 4 * p.k * phi.sine * phi.cosine);

  const accum3 by_first = energy.gradient[1], by_last = energy.gradient[4];
  energy.gradient[1] = energy.gradient[4] = make_accum3(0, 0, 0);
  add_from_tip(&energy, shape, 2, 3, 0, 1, by_first);
  add_from_tip(&energy, shape, 3, 2, 4, 5, by_last);

  // LAMMPS's virial has the orbitals' part transposed, and so differs from the true one by the torque on them.
  const accum3 torque = add_scaled(cross_product(first, by_first), 1, cross_product(last, by_last));
  shape->extra_shear = make_accum3(-torque.z, torque.y, -torque.x);
  return energy;
}
#endif
