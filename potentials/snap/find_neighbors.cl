// The first pass of a step, which picks each atom's neighbors within the cutoff.
#include "kernels/neighbor/list_layout.h"
#include "potentials/snap/hypersphere.cl"
#include "potentials/snap/workspace.cl"

// Appends the atoms of one word of a list that belong to a channel, and returns the new count. The padding is the
// center itself, which is too close to count.
DEVICE int append_near(GLOBAL int* neighbors, int count, const uint4 word, const int channel, const Center center,
                       GLOBAL const PosType* postypes) {
  bool is_near[ENTRIES_PER_WORD];
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    const PosType other = postypes[atom_of_entry(entry_in(word, k))];
    const PairParameters p = parameters_for(center, other);
    const real r_squared = squared_distance(separation(other, center.postype));
    is_near[k] = (r_squared < p.cutoff_squared) & (r_squared > p.least_square) & (p.channel == channel);
  }
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    if (is_near[k]) neighbors[count++ * SNAP_TILE] = atom_of_entry(entry_in(word, k));
  }
  return count;
}

// Fills in each center's element, and its neighbors channel by channel, with the slot at which each channel `ends`.
// The pair loop has no list, so `pair_counts` gets zeros.
KERNEL find_snap_neighbors(const SnapLaunch launch, const PairParams uniform, GLOBAL const VaryingWords* parameters,
                           GLOBAL const PosType* postypes, GLOBAL const int* element_of_type, GLOBAL const uint4* list,
                           GLOBAL const int* counts, const int piece, GLOBAL int* elements, GLOBAL int* ends,
                           GLOBAL int* neighbors, GLOBAL int* pair_counts, GLOBAL const Status* status) {
  const Place place = place_of_thread(launch, status);
  const int i = launch.first + place.atom;
  if (!place.is_active || !is_in_piece(i, piece)) return;
  const Center center = center_at(postypes[i], uniform, parameters, launch.types);
  const int rows = words_for(counts[i]), first_slot = first_row_of(place.atom, launch.slots);
  GLOBAL const uint4* words = list + first_word_of_thread(i, launch.slots / ENTRIES_PER_WORD);
  int count = 0;
  for (int channel = 0; channel < launch.channels; ++channel) {
    if (rows > 0) {
      // Each word is requested a turn ahead, to hide the latency of device memory.
      uint4 next = words[0];
      for (int row = 1; row <= rows; ++row) {
        const uint4 word = next;
        next = words[min(row, rows - 1) * LIST_TILE];
        count = append_near(neighbors + first_slot, count, word, channel, center, postypes);
      }
    }
    ends[first_row_of(place.atom, launch.channels) + channel * SNAP_TILE] = count;
  }
  elements[place.atom] = element_of_type[type_of(center.postype)];
  pair_counts[i] = 0;
}
