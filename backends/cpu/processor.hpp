#pragma once

#include <string>

namespace lockstep::cpu {

enum class Isa { baseline, avx2, avx512, neon };

/// Whether the build also has kernels for vectors of 32 and 64 bytes.
#if defined(__x86_64__)
inline constexpr bool has_wider_vectors = true;
#else
inline constexpr bool has_wider_vectors = false;
#endif

/// Whether this x86 processor has it, and the environment variable LOCKSTEP_MAX_ISA allows it.
/// Throws Error if that is none of baseline, avx2 and avx512.
bool may_use(Isa isa);

/// The processor's model, such as "AMD EPYC 7763 64-Core Processor", or "unknown processor".
std::string processor_name();

/// How many threads a parallel region would get here. Inside another one, that is usually one.
int available_threads();

}  // namespace lockstep::cpu
