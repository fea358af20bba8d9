// Keeping sites current between rebuilds. An image is the index of its atom and an encoded shift.
#include "kernels/box.h"
#include "kernels/site.h"

KERNEL pack_sites(const int first, const int atoms, GLOBAL const Point* positions, GLOBAL const int* host_index,
                  GLOBAL const int* types, GLOBAL Site* sites) {
  const int i = first + thread_index();
  if (i < atoms) sites[i] = make_site(positions[i], types[host_index[i]] - 1);
}

// The edges are rounded before they are multiplied, so both atoms of a pair see exactly opposite separations.
KERNEL move_images(const int atoms, const int count, const Lattice lattice, GLOBAL const int2* images,
                   GLOBAL Site* sites) {
  const int k = thread_index();
  if (k >= count) return;
  const int2 image = images[k];
  const Shift s = decode_image(image.y);
  Site site = sites[image.x];
  site.x += s.a * to_site_coord(lattice.length[0]) + s.b * to_site_coord(lattice.xy) + s.c * to_site_coord(lattice.xz);
  site.y += s.b * to_site_coord(lattice.length[1]) + s.c * to_site_coord(lattice.yz);
  site.z += s.c * to_site_coord(lattice.length[2]);
  sites[atoms + k] = site;
}

KERNEL copy_to_images(const int atoms, const int count, GLOBAL const int2* images, GLOBAL real* values) {
  const int k = thread_index();
  if (k < count) values[atoms + k] = values[images[k].x];
}

KERNEL pack_charges(const int count, const Scale scale, GLOBAL const int* host_index, GLOBAL const accum* charges,
                    GLOBAL real* site_charges) {
  const int i = thread_index();
  if (i < count) site_charges[i] = scale.factor * charges[host_index[i]];
}
