// Tables that are part of a kernel's source. Where the index is known, the compiler puts the entry into the code.
#pragma once

#include "kernels/core/prelude.h"

#if CUDA_LANGUAGE
#define CONSTANT_ARRAY static __device__ const
#else
#define CONSTANT_ARRAY __constant
#endif
