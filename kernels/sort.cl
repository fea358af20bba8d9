// A counting sort by cell: owned atoms first, then ghosts. Foreign atoms stay between the two, in their order, and are
// in the cells only as images.
#include "kernels/box.h"
#include "kernels/site.h"

typedef struct {
  int atom, image, key;
} Placement;

// Counts an atom and its images into their cells or, given `placements`, takes a slot for each. The slots' order within
// a cell depends on timing; order_sites removes that.
DEVICE void bin_with_images(const int atom, const Point position, const bool foreign, const BoxGeometry box,
                            const Lattice lattice, const CellGrid grid, GLOBAL int* cell_counts,
                            GLOBAL const int* cell_starts, GLOBAL Placement* placements) {
  const Point u = upright(position, box);
  Span a = image_span(u.x, 0, box, lattice), b = image_span(u.y, 1, box, lattice), c = image_span(u.z, 2, box, lattice);
  if (!foreign) a = with_zero(a), b = with_zero(b), c = with_zero(c);
  Shift s;
  for (s.c = c.first; s.c <= c.last; ++s.c) {
    for (s.b = b.first; s.b <= b.last; ++s.b) {
      for (s.a = a.first; s.a <= a.last; ++s.a) {
        const int key = cell_key(cell_of(shifted(position, s, lattice), grid), foreign || (s.a | s.b | s.c), grid);
        if (placements) {
          const Placement placement = {atom, encode_image(s), key};
          placements[cell_starts[key] + atomic_add(cell_counts + key, -1) - 1] = placement;
        } else {
          atomic_add(cell_counts + key, 1);
        }
      }
    }
  }
}

// An atom that one wrap does not bring into the box is left as it is and raises the flag behind the counts. So does a
// fault in `faults`, unless that is null: the host waits for the counts anyway, and so learns of it early.
KERNEL count_sites(const int owned, const int atoms, const int wraps, const BoxGeometry box, const Lattice lattice,
                   const CellGrid grid, const Wrapping wrapping, GLOBAL Point* positions, GLOBAL Vector* velocities,
                   GLOBAL const int* host_index, GLOBAL const int* groups, GLOBAL uint* image_flags,
                   GLOBAL int* cell_counts, GLOBAL const FaultLog* faults) {
  const int i = thread_index();
  if (i >= atoms) return;
  Point position = positions[i];
  if (i == 0) cell_counts[grid.stored_cells] = atoms - owned;
  const bool reports_fault = i == 0 && faults && faults->has_faults;
  if (reports_fault || (wraps && !wrap_atom(&position, i, host_index[i], box, lattice, wrapping, positions, velocities,
                                            groups, image_flags))) {
    atomic_max(cell_counts + 2 * grid.stored_cells + 2, 1);
    return;
  }
  bin_with_images(i, position, i >= owned, box, lattice, grid, cell_counts, 0, 0);
}

KERNEL place_sites(const int owned, const int atoms, const BoxGeometry box, const Lattice lattice, const CellGrid grid,
                   GLOBAL const Point* positions, GLOBAL int* cell_counts, GLOBAL const int* cell_starts,
                   GLOBAL Placement* placements) {
  const int i = thread_index();
  if (i < atoms) bin_with_images(i, positions[i], i >= owned, box, lattice, grid, cell_counts, cell_starts, placements);
}

// Orders each cell by the atoms' previous indices, and moves the atoms' data there.
KERNEL order_sites(const int owned, const int atoms, const int site_count, const Lattice lattice, const CellGrid grid,
                   GLOBAL const Placement* placements, GLOBAL const int* cell_starts, GLOBAL const int* types,
                   GLOBAL const Point* old_positions, GLOBAL const Vector* old_velocities,
                   GLOBAL const int* old_host_index, GLOBAL Point* positions, GLOBAL Point* anchors,
                   GLOBAL Vector* velocities, GLOBAL int* host_index, GLOBAL Site* sites, GLOBAL int* new_index,
                   GLOBAL int2* images, GLOBAL Cell* true_cells) {
  const int slot = thread_index();
  if (slot >= site_count) return;
  const bool is_foreign = slot >= owned && slot < atoms;
  Placement own = {slot, 0, 0};
  if (!is_foreign) own = placements[slot];
  const int begin = is_foreign ? slot : cell_starts[own.key], end = is_foreign ? slot : cell_starts[own.key + 1];
  int target = begin;
  for (int k = begin; k < end; ++k) {
    const Placement other = placements[k];
    target += other.atom < own.atom || (other.atom == own.atom && other.image < own.image);
  }

  const int host = old_host_index[own.atom];
  host_index[target] = host;
  if (target < atoms) {
    const Point position = old_positions[own.atom];
    positions[target] = anchors[target] = position;
    if (velocities && !is_foreign) velocities[target] = old_velocities[own.atom];
    sites[target] = make_site(position, types[host] - 1);
    new_index[own.atom] = target;
  } else {
    int2 image;
    image.x = own.atom, image.y = own.image;
    images[target - atoms] = image;
  }
#if FOLDED_GRID
  if (!is_foreign)
    true_cells[target] = cell_of(shifted(old_positions[own.atom], decode_image(own.image), lattice), grid);
#endif
}

KERNEL link_images(const int count, GLOBAL const int* new_index, GLOBAL int2* images) {
  const int k = thread_index();
  if (k < count) images[k].x = new_index[images[k].x];
}
