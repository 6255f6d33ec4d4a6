/// Force-included ahead of each .cu file, so that a C++ compiler accepts it and the real CUB.
/// The order matters: each macro is changed between the header that defines it and its users.
#pragma once

// One block runs at a time, so one copy of each variable serves them all. AddressSanitizer puts red
// zones around statics. Thread-local storage has none, but can be found and filled with garbage.
#ifdef __SANITIZE_THREAD__
#define __shared__ static thread_local
#else
#define __shared__ static
#endif

#include <cuda_runtime.h>

#undef __launch_bounds__
#define __launch_bounds__(...)
#undef __forceinline__
#define __forceinline__ inline

#include "emulator/collectives.hpp"
#include "emulator/intrinsics.hpp"
#include "emulator/launch.hpp"
#include "emulator/ptx.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define __CUDA_ARCH_LIST__ 900
#define CCCL_DISABLE_NVTX
#include <cuda/__cccl_config>

// With forced unrolling and inlining, g++ takes over ten minutes on a radix sort.
#undef _CCCL_PRAGMA_UNROLL_FULL
#define _CCCL_PRAGMA_UNROLL_FULL()
#undef _CCCL_FORCEINLINE
#define _CCCL_FORCEINLINE inline

#include <cub/config.cuh>

// Selects the tuning policies of the device that the runtime describes.
#undef CUB_PTX_ARCH
#define CUB_PTX_ARCH 900
