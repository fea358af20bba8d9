// These functions build up averages in a per-atom array; see kernels/ops/values/rows.cl. The first and the last sample
// differ from the others only in their parameters, so that all share a kernel.
#pragma once

#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/values/rows.cl"

inline constexpr char rows_file[] = "kernels/ops/values/rows.cl";

/// Sets each atom's `width` numbers to 0 for the sample whose index is 0, and does nothing for any other.
inline void clear_row(Task& task, AtomArray& rows, int width, int sample) {
  task.add<ClearRow>({rows_file, "clear_row", 0, 0, {}, {rows, Access::modify}}, [&](auto& p) {
    p = {width, sample == 0};
  });
}

/// Adds a value to one of those numbers, counted from 0.
inline void add_to_column(Task& task, AtomArray& rows, int width, int column, const Value& value) {
  task.add<AddToColumn>({rows_file, "add_to_column", 0, 0, {}, {rows, Access::modify}}, [&](auto& p) {
    task.store_value(value, p.value);
    p.width = width;
    p.column = column;
  });
}

/// Divides those numbers.
inline void divide_row(Task& task, AtomArray& rows, int width, double divisor) {
  task.add<DivideRow>({rows_file, "divide_row", 0, 0, {}, {rows, Access::modify}}, [&](auto& p) {
    p.divisor = divisor;
    p.width = width;
  });
}

}  // namespace mdaccel::ops
