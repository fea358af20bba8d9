// In a small system several threads share each row of the adjoint, and this pass adds up their parts.
#include "potentials/snap/expansion.cl"

// Leaves each sum in the first share. A task is one entry of one channel.
KERNEL add_adjoint_shares(const SnapLaunch launch, GLOBAL const int* elements, GLOBAL Complex* y,
                          GLOBAL const Status* status) {
  const Place place = place_of_thread(launch, status);
  if (!place.is_active || elements[place.atom] == SNAP_NONE) return;
  GLOBAL Complex* parts = y + first_row_of(place.atom, launch.shares * launch.tasks) + place.task * SNAP_TILE;
  Complex sum = parts[0];
  for (int share = 1; share < launch.shares; ++share)
    sum = complex_plus(sum, 1, parts[share * launch.tasks * SNAP_TILE]);
  parts[0] = sum;
}
