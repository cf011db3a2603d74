// What the compiler's flags may do to arithmetic, and the barrier that keeps a product from being fused.
#pragma once

// Hides a product from the optimiser, which could otherwise fuse it with a sum and round once instead of twice.
// WebAssembly has no fused instruction. MSVC has no such barrier: it fuses by default before Visual Studio 2022, and
// since then only with /fp:contract or /fp:fast. Its pragma would reach the game's code, so only the library uses it.
#if defined(_MSC_VER) && !defined(__clang__) && defined(CAROM_LIBRARY)
#pragma fp_contract(off)
#elif defined(_MSC_VER) && !defined(__clang__) && (_MSC_VER < 1930 || defined(_M_FP_CONTRACT))
#define CAROM_MAY_FUSE
#endif

#if !(defined(__GNUC__) || defined(__clang__)) || defined(__wasm__)
#define CAROM_KEEP_UNFUSED(product) static_cast<void>(product)
#elif defined(__SSE2__)
#define CAROM_KEEP_UNFUSED(product) __asm__("" : "+x"(product))
#elif defined(__aarch64__)
#define CAROM_KEEP_UNFUSED(product) __asm__("" : "+w"(product))
#else
#define CAROM_KEEP_UNFUSED(product) __asm__("" : "+m"(product))
#endif

// Flags that let the compiler reorder arithmetic, or assume that there is no NaN.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||                               \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) ||                   \
    defined(_M_FP_FAST)
#define CAROM_FAST_MATH
#endif

// The x87 unit keeps more bits than a float or a double has. A method of 16 widens only half precision.
#if (defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16) ||                         \
    (defined(__i386__) && !defined(__SSE2_MATH__)) || (defined(_M_IX86_FP) && _M_IX86_FP < 2)
#define CAROM_EXCESS_PRECISION
#endif
