// The sizes of the page-locked memory through which a Device's transfers pass.
#pragma once

#include <cstddef>

namespace geryon {

// Transfers go in pieces that are small enough to stay in the CPU's cache between the copy and the handler, and large
// enough to hide a copy's latency.
constexpr std::size_t piece_bytes = std::size_t{48} << 15;

// A handler may write any type, and copies are fastest from the start of a cache line.
constexpr std::size_t staging_alignment = 64;
static_assert(piece_bytes % staging_alignment == 0);

// One core copies at a fraction of the link's speed. Each piece is cut into this many slices.
constexpr int most_copy_threads = 8;
constexpr std::size_t slice_bytes = piece_bytes / most_copy_threads;

}  // namespace geryon
