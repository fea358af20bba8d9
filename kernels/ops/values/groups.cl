// Operations that choose atoms by a value.
#pragma once

SHARED_STRUCT(SelectWhere) { accum condition; };

SHARED_STRUCT(AssignGroup) {
  accum condition;
  int bit;
};

SHARED_STRUCT(ConfineGroup) { int bit, parent_bit; };

#ifdef DEVICE

DEVICE void select_where(const SelectWhere p, Atom* atom) { atom->selected = p.condition != 0; }

DEVICE void assign_group(const AssignGroup p, Atom* atom) {
  atom->groups = p.condition != 0 ? atom->groups | p.bit : atom->groups & ~p.bit;
}

DEVICE void confine_group(const ConfineGroup p, Atom* atom) {
  if (!(atom->groups & p.parent_bit)) atom->groups &= ~p.bit;
}

#endif
