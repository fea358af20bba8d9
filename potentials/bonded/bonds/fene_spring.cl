// The finite extensible nonlinear elastic spring that the FENE bonds share:
//   E = -K R0^2 / 2 ln(1 - (x / R0)^2)
// As in LAMMPS, a bond near R0 or past it is held by a finite force and warned of, and one far past it is an error.
#pragma once

#ifdef DEVICE
// `x` is the extension, and `length` what a warning reports. The two limits are values of 1 - (x / R0)^2.
DEVICE ValueAndGradient fene_spring(const Shape* shape, const ValueAndGradient x, const accum length, const accum k,
                                    const accum r0, const accum least_slack, const accum breaking_slack) {
  const accum stretch = x.value / r0;
  accum slack = 1 - stretch * stretch;
  if (slack < least_slack) {
    warn_of_bond(shape, WARNING_LONG_BOND, length);
    if (slack <= breaking_slack) raise_fault(shape->faults, FAULT_BROKEN_BOND, length);
    slack = least_slack;
  }
  return function_of(x, -k * r0 * r0 / 2 * log(slack), k * x.value / slack);
}
#endif
