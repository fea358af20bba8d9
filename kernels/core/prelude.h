// The one dialect of all kernels, mapped to CUDA, HIP or OpenCL C 1.2. The vendor profile defines SIMD_LANES,
// HAS_SHUFFLES, INLINE_PTX, ALLOWS_64_BITS and BLOCK_SIZE.
#pragma once

// HIP's language is CUDA's. On NVIDIA's cards its compiler is NVRTC too.
#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define CUDA_LANGUAGE 1
#else
#define CUDA_LANGUAGE 0
#endif

#if CUDA_LANGUAGE

typedef unsigned int uint;
typedef long long int64;
typedef unsigned long long uint64;

// With RESIDENT_THREADS, a kernel keeps to so few registers that a multiprocessor holds that many of its threads.
// NVIDIA's compiler then also spends them on overlapping loads, where it would otherwise spare them.
// AMD's compiler gives the second bound another meaning.
#if RESIDENT_THREADS && defined(__CUDACC_RTC__)
#define KERNEL \
  extern "C" __global__ void __launch_bounds__(BLOCK_SIZE, (RESIDENT_THREADS + BLOCK_SIZE - 1) / BLOCK_SIZE)
#else
#define KERNEL extern "C" __global__ void __launch_bounds__(BLOCK_SIZE)
#endif
#define DEVICE __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define LOCAL_ARRAY __shared__
// Declares a parameter of a function that only puts its parameters into a struct. Given them by value, CUDA 13.0 for
// sm_90 and older can drop a member that was taken unchanged from another such struct.
#define MEMBER_VALUE(type) const type&
#undef INFINITY
#define INFINITY __int_as_float(0x7f800000)

DEVICE int local_index() { return threadIdx.x; }
DEVICE int block_index() { return blockIdx.x; }
DEVICE int block_count() { return gridDim.x; }
DEVICE void block_barrier() { __syncthreads(); }
// This one also shows the block's threads each other's stores to global memory.
DEVICE void block_barrier_for_globals() { __syncthreads(); }
DEVICE int as_int(const float value) { return __float_as_int(value); }
DEVICE int popcount(const uint bits) { return __popc(bits); }
DEVICE int atomic_add(int* target, const int value) { return atomicAdd(target, value); }
DEVICE int atomic_cmpxchg(int* target, const int old, const int value) { return atomicCAS(target, old, value); }
DEVICE int atomic_max(int* target, const int value) { return atomicMax(target, value); }
DEVICE int atomic_or(int* target, const int value) { return atomicOr(target, value); }

// lane_xor returns the value of the lane whose index is this lane's XOR `lane_mask`. multiply_unfused gives a
// product that is never fused into a sum.
#ifdef __CUDACC_RTC__

#define lane_xor(value, lane_mask) __shfl_xor_sync(0xffffffffu, value, lane_mask)
DEVICE float multiply_unfused(const float a, const float b) { return __fmul_rn(a, b); }
DEVICE double multiply_unfused(const double a, const double b) { return __dmul_rn(a, b); }

#else

// A shuffle from beyond the wavefront would give a wrong sum and no error. Newer compilers only name the family.
#if defined(__AMDGCN_WAVEFRONT_SIZE)
#define WAVEFRONT_LANES __AMDGCN_WAVEFRONT_SIZE
#elif defined(__GFX9__)
#define WAVEFRONT_LANES 64
#else
#define WAVEFRONT_LANES 32
#endif
static_assert(!HAS_SHUFFLES || SIMD_LANES == WAVEFRONT_LANES, "the profile's lanes are not those of the wavefront");

#define lane_xor(value, lane_mask) __shfl_xor(value, lane_mask, SIMD_LANES)
template <typename Number>
DEVICE Number multiply_unfused(const Number a, const Number b) {
#pragma clang fp contract(off)
  return a * b;
}
// hipRTC has these only for doubles, to which it would widen a float. As templates they yield to any that it gains.
#define FOR_FLOATS(name)             \
  template <typename = void>         \
  DEVICE float name(const float x) { \
    return name##f(x);               \
  }
FOR_FLOATS(rsqrt)
FOR_FLOATS(sinpi)
FOR_FLOATS(cospi)
#endif

#else

#if !ALLOWS_64_BITS
// As on a device without them, any use fails to compile.
#define double this_profile_has_no_doubles
#elif !defined(_SINGLE_SINGLE)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef long int64;
typedef ulong uint64;

#define KERNEL __kernel __attribute__((reqd_work_group_size(BLOCK_SIZE, 1, 1))) void
#define DEVICE static inline __attribute__((always_inline, unused))
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_ARRAY __local
#define MEMBER_VALUE(type) const type

DEVICE int local_index(void) { return get_local_id(0); }
DEVICE int block_index(void) { return get_group_id(0); }
DEVICE int block_count(void) { return get_num_groups(0); }
DEVICE void block_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }
DEVICE void block_barrier_for_globals(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

#endif

// Returns what the high word of a sum that is kept in two words gains from `value`, if its low word held `before`.
DEVICE uint high_word_with_carry(const int64 value, const uint before) {
  return (uint)(value >> 32) + (before + (uint)value < before);
}

// atomic_add_wide adds to a 64-bit integer atomically, also on devices that have only 32-bit atomics.
#if CUDA_LANGUAGE
DEVICE void atomic_add_wide(int64* target, const int64 value) { atomicAdd((uint64*)target, (uint64)value); }
#elif ALLOWS_64_BITS && defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
DEVICE void atomic_add_wide(GLOBAL int64* target, const int64 value) { atom_add(target, value); }
#else
// The sum is whole once every thread has added both its halves.
DEVICE void atomic_add_wide(GLOBAL int64* target, const int64 value) {
  const uint before = atomic_add((GLOBAL uint*)target, (uint)value);
  atomic_add((GLOBAL uint*)target + 1, high_word_with_carry(value, before));
}
#endif

// Declares a struct that the host sees too. There it is a template over real, accum and coord.
#define SHARED_STRUCT(name) \
  typedef struct name name; \
  struct name
// Gives the type of a member that is itself a shared struct.
#define MEMBER(name) name
// Declares one of several shared structs that the host has packed one after the other.
#define PARAMS_MEMBER(type, name) type name __attribute__((aligned(8)));

// Returns this thread's index in the whole launch.
DEVICE int thread_index(void) { return block_index() * BLOCK_SIZE + local_index(); }
// Returns the position of the lowest set bit.
DEVICE int first_of(const uint bits) { return popcount(~bits & (bits - 1)); }

// Asks for memory that will be read soon. It may do nothing.
DEVICE void prefetch_line(GLOBAL const void* source) {
#if INLINE_PTX
  asm volatile("prefetch.global.L2 [%0];" : : "l"(source));
#endif
}

// Loads 16 bytes that are read only once, and should not push other data out of the caches.
DEVICE uint4 stream_word(GLOBAL const uint4* source) {
#if INLINE_PTX
  uint x, y, z, w;
  asm("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(source));
  uint4 word;
  word.x = x, word.y = y, word.z = z, word.w = w;
  return word;
#else
  return *source;
#endif
}
