// A counting sort of atoms and their periodic images by cell: owned atoms first, then ghosts.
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
  const Span a = image_span(u.x, 0, box, lattice);
  const Span b = image_span(u.y, 1, box, lattice);
  const Span c = image_span(u.z, 2, box, lattice);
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

// An atom that one wrap does not bring into the box is left as it is and raises the flag behind the counts.
KERNEL count_sites(const int owned, const int atoms, const int wraps, const BoxGeometry box, const Lattice lattice,
                   const CellGrid grid, const Wrapping wrapping, GLOBAL Point* positions, GLOBAL Vector* velocities,
                   GLOBAL const int* host_index, GLOBAL const int* groups, GLOBAL uint* image_flags,
                   GLOBAL int* cell_counts) {
  const int i = thread_index();
  if (i >= atoms) return;
  Point position = positions[i];
  if (wraps) {
    const bool lost = is_lost(position.x) || is_lost(position.y) || is_lost(position.z);
    const Shift side = side_of_box(position, box);
    if (lost || (side.a | side.b | side.c)) {
      const Shift back = {-side.a * box.periodic[0], -side.b * box.periodic[1], -side.c * box.periodic[2]};
      position = shifted(position, back, lattice);
      const Shift after = side_of_box(position, box);
      // Rounding can put a wrapped atom a hair beyond the opposite face, which is harmless.
      if (lost || (after.a && after.a != back.a) || (after.b && after.b != back.b) || (after.c && after.c != back.c)) {
        atomic_max(cell_counts + 2 * grid.stored_cells + 1, 1);
        return;
      }
      positions[i] = position;
      if (image_flags) add_to_image_flags(image_flags, host_index[i], wrapping.image_words, side);
      if (groups && (groups[host_index[i]] & wrapping.flowing_groups)) {
        velocities[i] =
            add_scaled(velocities[i], -1, TRIANGLE_TIMES(wrapping.edge_rates, vector(side.a, side.b, side.c)));
      }
    }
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
KERNEL order_sites(const int atoms, const int site_count, const Lattice lattice, const CellGrid grid,
                   GLOBAL const Placement* placements, GLOBAL const int* cell_starts, GLOBAL const int* types,
                   GLOBAL const Point* old_positions, GLOBAL const Vector* old_velocities,
                   GLOBAL const int* old_host_index, GLOBAL Point* positions, GLOBAL Point* anchors,
                   GLOBAL Vector* velocities, GLOBAL int* host_index, GLOBAL Site* sites, GLOBAL int* new_index,
                   GLOBAL int2* images, GLOBAL Cell* true_cells) {
  const int slot = thread_index();
  if (slot >= site_count) return;
  const Placement own = placements[slot];
  const int begin = cell_starts[own.key], end = cell_starts[own.key + 1];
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
    if (velocities) velocities[target] = old_velocities[own.atom];
    sites[target] = make_site(position, types[host] - 1);
    new_index[own.atom] = target;
  } else {
    int2 image;
    image.x = own.atom, image.y = own.image;
    images[target - atoms] = image;
  }
#if FOLDED_GRID
  true_cells[target] = cell_of(shifted(old_positions[own.atom], decode_image(own.image), lattice), grid);
#endif
}

KERNEL link_images(const int count, GLOBAL const int* new_index, GLOBAL int2* images) {
  const int k = thread_index();
  if (k < count) images[k].x = new_index[images[k].x];
}
