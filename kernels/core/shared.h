// Lets the host and the kernels read one declaration of a struct. On the device it is a plain struct of the kernel's
// number types. On the host it is a template over `real`, `accum` and `coord`, which NumberFormat fills in.
#pragma once

#ifdef BLOCK_SIZE

#include "kernels/core/precision.h"

#define BEGIN_SHARED
#define END_SHARED
#define SHARED_FUNCTION DEVICE

#else

#define BEGIN_SHARED namespace mdaccel {
#define END_SHARED }
#define SHARED_STRUCT(name)                                \
  template <typename real, typename accum, typename coord> \
  struct name
#define MEMBER(name) name<real, accum, coord>
#define ACCUM(literal) literal
// Starts a function that both sides compile. One of its arguments must be a MEMBER, which gives the host the types.
#define SHARED_FUNCTION template <typename real, typename accum, typename coord>

#endif
