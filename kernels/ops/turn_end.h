// What the last launch of a turn does: it counts the turn, and judges the atoms' displacements for the next one. See
// lib/step/step_program.h.
#pragma once

#include "kernels/core/faults.h"
#include "kernels/domain/box_state.h"
#include "kernels/ops/records.h"

// Starts the next turn, or passes a halt on to it. Every thread of the launch may call it.
DEVICE void pass_turn(const TurnEnd end, GLOBAL Status* status, const int slot) {
  if (!end.ends || thread_index() != 0) return;
  if (is_halted(status, slot)) {
    status->halted[1 - slot] = status->halted[slot];
    return;
  }
  status->turns[1 - slot] = status->turns[slot] + 1;
  if (end.always_halts) status->halted[1 - slot] |= 1;
}

DEVICE accum squared_limit(const DisplacementLimit limit, GLOBAL const Status* status) {
  const accum length = limit.share * fmax(limit.span - BOX_OF(status)->travel, ACCUM(0.0));
  return length * length;
}

// Halts the next turn if an atom has moved too far for the lists, or its position is not a number.
DEVICE void check_position(const TurnEnd end, const coord3 position, const coord3 xhold, GLOBAL Status* status,
                           const int slot) {
  if (!(squared_length(displacement(xhold, position)) <= squared_limit(end.halting, status)))
    atomic_or(status->halted + (1 - slot), 1);
}

// Guards a step that uses old lists unseen. It raises a fault if atom i's position is not a number, or so far from
// xhold that its PosType could wrap around.
DEVICE void watch_position(const TurnEnd end, const int i, const coord3 position, const coord3 xhold,
                           GLOBAL Status* status, const int slot) {
  const FaultSource source = fault_source(status, slot, i, -1);
  const accum squared = squared_length(displacement(xhold, position));
  if (is_lost(position.x) || is_lost(position.y) || is_lost(position.z)) {
    raise_fault_ahead(source, 1, FAULT_NOT_A_NUMBER, 0);
  } else if (squared > squared_limit(end.faulty, status)) {
    raise_fault_ahead(source, 1, FAULT_LIST_OUTRUN, sqrt(squared));
  }
}
