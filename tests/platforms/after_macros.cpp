// carom must compile after the headers that games include first, and leave their macros as they were.
#ifdef _WIN32
#include <windows.h>
#else
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#endif

// MSVC's standard library withstands min and max as macros, and GCC's does not, so it goes first.
#include <bits/stdc++.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

// What windows.h defines under MSVC, and MinGW's or X11's headers do not.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#undef near
#undef far
#define near
#define far
#define small char

// Names that raylib defines.
#define PI 3.14159265f
#define EPSILON 0.000001f
#define DEG2RAD (PI / 180)
#define RED 0xff0000
#define WHITE 0xffffff

// Qt's keywords.
#define slots
#define signals public
#define emit
#define foreach(variable, container) for (variable : container) // NOLINT(bugprone-macro-parentheses)
#define forever for (;;)

// Unreal's.
#define check(condition) static_cast<void>(condition)
#define checkf(condition, ...) static_cast<void>(condition)
#define checkSlow(condition) static_cast<void>(condition)
#define verify(condition) static_cast<void>(condition)
#define verifyf(condition, ...) static_cast<void>(condition)
#define unimplemented() std::abort()
#define ensure(condition) (!!(condition))
#define ensureAlways(condition) (!!(condition))
#undef TEXT
#define TEXT(text) L##text
#define LIKELY(condition) (!!(condition))
#define UNLIKELY(condition) (!!(condition))
#define INDEX_NONE (-1)
#define SMALL_NUMBER (1.e-8f)
#define HALF_PI (1.57079632679f)
#define IN
#define OUT

#include <carom/carom.hpp>
#include <carom/collision.hpp>
#include <carom/save.hpp>
#include <carom/svg.hpp>

#if !defined(min) || !defined(max) || !defined(near) || !defined(far) || !defined(small) || !defined(PI) ||            \
    !defined(EPSILON) || !defined(RED) || !defined(slots) || !defined(emit) || !defined(check) || !defined(verify)
#error "carom undefined one of the program's macros"
#endif

// A macro that expands to nothing can go unnoticed until a template is instantiated.
template std::string carom::to_svg(const carom::World<float>&);
#include "every_feature.cpp" // NOLINT(bugprone-suspicious-include)
