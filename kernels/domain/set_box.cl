// How the host's box gets into the Status.
#include "kernels/domain/box_state.h"

// Stores `given`, and works out what follows from its bounds.
KERNEL set_box(const BoxState given, GLOBAL Status* status) {
  LOCAL_ARRAY BoxState box;
  if (thread_index() != 0) return;
  box = given;
  complete_box(&box);
  *SCALARS_AT(BoxState, status, 0) = box;
}
