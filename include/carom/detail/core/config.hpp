// What the compiler and the target offer.
#pragma once

// MSVC does not define __SSE2__.
#if (defined(_M_X64) && !defined(_M_ARM64EC)) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define CAROM_MSVC_SSE
#endif

// CAROM_ABI names an inline namespace round everything that holds target-specific code, so that two files built with
// different -march flags never share a symbol. The public value types pass between such files, so they stay outside it
// and their functions are CAROM_ALWAYS_INLINE or have CAROM_ABI_TAG. Their implicit default constructors can be
// neither, so carom makes such a value with braces, which call none. unshared.hpp covers the standard library's
// templates.
#if defined(CAROM_NO_SIMD)
#define CAROM_SIMD_SCALAR
#define CAROM_INSTRUCTION_SET abi_scalar
#elif defined(__AVX512F__)
#define CAROM_SIMD_AVX2
#define CAROM_INSTRUCTION_SET abi_avx512
#elif defined(__AVX2__)
#define CAROM_SIMD_AVX2
#define CAROM_INSTRUCTION_SET abi_avx2
#elif defined(__AVX__)
#define CAROM_SIMD_SSE2
#define CAROM_INSTRUCTION_SET abi_avx
#elif defined(__SSE4_1__)
#define CAROM_SIMD_SSE2
#define CAROM_INSTRUCTION_SET abi_sse4
#elif defined(__SSE2__) || defined(CAROM_MSVC_SSE)
#define CAROM_SIMD_SSE2
#define CAROM_INSTRUCTION_SET abi_sse2
#elif (defined(__aarch64__) && defined(__ARM_NEON)) || defined(_M_ARM64)
#define CAROM_SIMD_NEON
#define CAROM_INSTRUCTION_SET abi_neon
#elif defined(__wasm_simd128__)
#define CAROM_SIMD_WASM
#define CAROM_INSTRUCTION_SET abi_wasm
#else
#define CAROM_SIMD_SCALAR
#define CAROM_INSTRUCTION_SET abi_scalar
#endif

// The target carom::compiled defines CAROM_COMPILED, and its own files in src/ also define CAROM_LIBRARY. Those have a
// CAROM_ABI of their own, so that the linker never gives them a function that was built with the game's flags.
#define CAROM_JOIN(first, second) first##second
#define CAROM_JOIN_VALUES(first, second) CAROM_JOIN(first, second)
#if defined(CAROM_LIBRARY)
#define CAROM_ABI CAROM_JOIN_VALUES(CAROM_INSTRUCTION_SET, _library)
#else
#define CAROM_ABI CAROM_INSTRUCTION_SET
#endif

// CAROM_WORLD_ABI names the inline namespace round World, and round what its members pass to and from the library. With
// the library it is the same for every instruction set, so any function in it that a game compiles has CAROM_ABI_TAG.
// A `Path` holds vectors, which libstdc++'s debug mode lays out differently.
#if !defined(CAROM_COMPILED)
#define CAROM_WORLD_ABI CAROM_ABI
#elif defined(_GLIBCXX_DEBUG)
#define CAROM_WORLD_ABI abi_compiled_with_glibcxx_debug
#else
#define CAROM_WORLD_ABI abi_compiled
#endif

// Defined in a game's files that leave World's members to the library.
#if defined(CAROM_COMPILED) && !defined(CAROM_LIBRARY)
#define CAROM_OPAQUE_WORLD
#endif

// CAROM_ALWAYS_INLINE leaves no symbol behind, except under MSVC's /Ob0. CAROM_INLINE is for speed alone, so a debug
// build ignores it and compiles faster.
#if defined(__GNUC__) || defined(__clang__)
#define CAROM_ALWAYS_INLINE [[gnu::always_inline]] inline
#define CAROM_NOINLINE [[gnu::noinline]]
#define CAROM_UNROLL _Pragma("GCC unroll 8")
#elif defined(_MSC_VER)
#define CAROM_ALWAYS_INLINE __forceinline
#define CAROM_NOINLINE __declspec(noinline)
#define CAROM_UNROLL
#else
#define CAROM_ALWAYS_INLINE inline
#define CAROM_NOINLINE
#define CAROM_UNROLL
#endif

// CAROM_ABI_TAG puts the instruction set in the symbol of a function that cannot be in the inline namespace. It is for
// one whose address a game may take, since g++ refuses some calls through a pointer to an always-inlined function.
#define CAROM_QUOTE(word) #word
#define CAROM_QUOTE_VALUE(macro) CAROM_QUOTE(macro)
#if (defined(__GNUC__) || defined(__clang__)) && !defined(_MSC_VER)
#define CAROM_ABI_TAG [[gnu::abi_tag(CAROM_QUOTE_VALUE(CAROM_ABI))]]
#else
#define CAROM_ABI_TAG CAROM_ALWAYS_INLINE
#endif

// GCC drops a function that does nothing but prefetch, unless it also holds a CAROM_KEEP_CALL.
#if defined(__GNUC__) || defined(__clang__)
#define CAROM_KEEP_CALL() __asm__ volatile("")
#define CAROM_PREFETCH(address) __builtin_prefetch(address)
#else
#define CAROM_KEEP_CALL() static_cast<void>(0)
#if defined(CAROM_MSVC_SSE)
#include <xmmintrin.h>
#define CAROM_PREFETCH(address) _mm_prefetch(static_cast<const char*>(static_cast<const void*>(address)), _MM_HINT_T0)
#elif defined(_M_ARM64)
#include <intrin.h>
#define CAROM_PREFETCH(address) __prefetch(address)
#else
#define CAROM_PREFETCH(address) static_cast<void>(address)
#endif
#endif

// With every access checked, forced inlining makes functions that take minutes to optimise.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAROM_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CAROM_SANITIZED
#endif
#endif

// MSVC does not say whether it optimises. _DEBUG, which comes with the Debug runtime, is the nearest sign.
#if defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(__clang__) && (!defined(_DEBUG) || defined(CAROM_LIBRARY)))
#define CAROM_OPTIMISED
#endif

#if !defined(CAROM_OPTIMISED) || defined(CAROM_SANITIZED)
#define CAROM_INLINE inline
#define CAROM_INLINE_LAMBDA
#else
#define CAROM_INLINE CAROM_ALWAYS_INLINE
#if defined(__GNUC__) || defined(__clang__)
#define CAROM_INLINE_LAMBDA __attribute__((always_inline))
#elif __has_cpp_attribute(msvc::forceinline)
#define CAROM_INLINE_LAMBDA [[msvc::forceinline]]
#else
#define CAROM_INLINE_LAMBDA
#endif
#endif

// These go round the includes of a public header. At /W4 MSVC remarks on what templates and lanes do on purpose: a
// constant condition (4127), padding for alignas (4324), code that one precision never reaches (4702), and a forced
// inline that it declined (4714). /external:W0 does not silence the last two.
#if defined(_MSC_VER) && !defined(__clang__)
#define CAROM_BEGIN_INCLUDES __pragma(warning(push)) __pragma(warning(disable : 4127 4324 4702 4714))
#define CAROM_END_INCLUDES __pragma(warning(pop))
#else
#define CAROM_BEGIN_INCLUDES
#define CAROM_END_INCLUDES
#endif
