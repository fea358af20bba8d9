// Operations on a per-atom array in the host's order, which has `width` numbers for each atom.
#pragma once

SHARED_STRUCT(ClearRow) { int width, clears; };

SHARED_STRUCT(AddToColumn) {
  accum value;
  int width, column;
};

SHARED_STRUCT(DivideRow) {
  accum divisor;
  int width, padding;
};

#ifdef DEVICE

DEVICE void clear_row(const ClearRow p, Atom* atom, GLOBAL accum* rows) {
  for (int k = 0; p.clears && k < p.width; ++k) rows[(int64)atom->host_index * p.width + k] = 0;
}

DEVICE void add_to_column(const AddToColumn p, Atom* atom, GLOBAL accum* rows) {
  rows[(int64)atom->host_index * p.width + p.column] += p.value;
}

DEVICE void divide_row(const DivideRow p, Atom* atom, GLOBAL accum* rows) {
  for (int k = 0; p.divisor != 1 && k < p.width; ++k) rows[(int64)atom->host_index * p.width + k] /= p.divisor;
}

#endif
