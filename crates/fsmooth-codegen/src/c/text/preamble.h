/* F~ rounds after every operation, so the compiler must not fuse them. */
#if defined __GNUC__ && !defined __clang__
#pragma GCC optimize("fp-contract=off")
#elif defined _MSC_VER && !defined __clang__
#pragma fp_contract(off)
#else
#pragma STDC FP_CONTRACT OFF
#endif

#ifdef __FAST_MATH__
#error "-ffast-math would change the results of F~: compile this file with -fno-fast-math"
#endif

#ifdef __GNUC__
/* No program needs every helper. */
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

#if defined __GNUC__ && !defined __clang__ && __GNUC__ >= 11
/* GCC gives these for paths that checks and loop bounds rule out, such as a vector loop over an array of three. */
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#if UINTPTR_MAX != UINT64_MAX || (defined __BYTE_ORDER__ && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
#error "code from fsc needs a 64-bit, little-endian target"
#endif
