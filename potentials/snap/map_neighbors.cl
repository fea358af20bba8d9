// The second pass, which puts the neighbors on the 3-sphere once for all the threads that expand them.
#include "potentials/snap/hypersphere.cl"
#include "potentials/snap/workspace.cl"

// An atom's tasks take its neighbors in turn.
KERNEL map_snap_neighbors(const SnapLaunch launch, const PairParams uniform, GLOBAL const VaryingWords* parameters,
                          GLOBAL const PosType* postypes, GLOBAL const int* ends, GLOBAL const int* neighbors,
                          GLOBAL real4* points, GLOBAL real* weights, GLOBAL const Status* status) {
  const Place place = place_of_thread(launch, status);
  if (!place.is_active) return;
  const Center center = center_at(postypes[launch.first + place.atom], uniform, parameters, launch.types);
  const int count = neighbor_count(launch, ends, place.atom);
  for (int slot = place.task; slot < count; slot += launch.tasks) {
    const int index = first_row_of(place.atom, launch.slots) + slot * SNAP_TILE;
    const PosType other = postypes[neighbors[index]];
    const Image image = image_of(parameters_for(center, other), separation(other, center.postype));
    points[index] = image.point;
    weights[index] = image.weight.value;
  }
}
