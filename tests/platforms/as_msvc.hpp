// Included before all else, this makes clang on Linux take the branches that carom has for MSVC on x64. That runs
// their code, but says nothing of how MSVC itself compiles it.
#pragma once

// These need the macros of the real compiler.
#include <bits/stdc++.h>
#include <immintrin.h>

#undef __clang__
#undef __GNUC__
#undef __linux__
#undef __OPTIMIZE__
#undef __SSE2__
#undef __x86_64__

#ifndef MSVC_VERSION
#define MSVC_VERSION 1944
#endif

// NOLINTBEGIN(bugprone-reserved-identifier)
#define _M_X64 100
#define _MSC_VER MSVC_VERSION
// NOLINTEND(bugprone-reserved-identifier)
