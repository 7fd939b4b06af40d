/* The width of vectors: the most that the compiler's options allow. -DFS_VECTOR_BITS=0 chooses plain C. */
#if !defined FS_VECTOR_BITS && defined __GNUC__ && defined __has_builtin
#if __has_builtin(__builtin_shufflevector) && __has_builtin(__builtin_convertvector)
#if @WIDEST@ >= 512 && defined __AVX512VL__ && defined __AVX512DQ__ && defined __FMA__
#define FS_VECTOR_BITS 512
#elif @WIDEST@ >= 256 && defined __AVX2__ && defined __FMA__
#define FS_VECTOR_BITS 256
#else
#define FS_VECTOR_BITS 128
#endif
#endif
#endif
#ifndef FS_VECTOR_BITS
#define FS_VECTOR_BITS 0
#endif

#if FS_VECTOR_BITS

#define FS_VECTOR(name, type, lanes) typedef type fs_##name##x##lanes __attribute__((vector_size(lanes * sizeof(type))));
#define FS_VECTORS(name, type) \
    FS_VECTOR(name, type, 2) FS_VECTOR(name, type, 4) FS_VECTOR(name, type, 8) FS_VECTOR(name, type, 16)
FS_VECTORS(u8, uint8_t)
FS_VECTORS(i16, int16_t)
FS_VECTORS(u16, uint16_t)
FS_VECTORS(i32, int32_t)
FS_VECTORS(u32, uint32_t)
FS_VECTORS(i64, int64_t)
FS_VECTORS(u64, uint64_t)
FS_VECTORS(f32, float)
FS_VECTORS(f64, double)

/* A mask has all of a lane's bits set or clear. FS_BITS gives one bit for each lane. */
typedef fs_i64x2 fs_mask2;
#if FS_VECTOR_BITS == 512
#include <immintrin.h>
typedef fs_i64x4 fs_mask4;
typedef fs_i64x8 fs_mask8;
typedef fs_i32x16 fs_mask16;
#define FS_BITS2(mask) _mm_movepi64_mask((__m128i)(mask))
#define FS_BITS4(mask) _mm256_movepi64_mask((__m256i)(mask))
#define FS_BITS8(mask) _mm512_movepi64_mask((__m512i)(mask))
#define FS_BITS16(mask) _mm512_movepi32_mask((__m512i)(mask))
#elif FS_VECTOR_BITS == 256
#include <immintrin.h>
typedef fs_i64x4 fs_mask4;
typedef fs_i32x8 fs_mask8;
#define FS_BITS2(mask) _mm_movemask_pd((__m128d)(mask))
#define FS_BITS4(mask) _mm256_movemask_pd((__m256d)(mask))
#define FS_BITS8(mask) _mm256_movemask_ps((__m256)(mask))
#else
typedef fs_i32x4 fs_mask4;
#define FS_BITS2(mask) ((mask[0] & 1) | (mask[1] & 2))
#define FS_BITS4(mask) (FS_BITS2(mask) | (mask[2] & 4) | (mask[3] & 8))
#endif

#define FS_SPLAT2(type, x) ((type){x, x})
#define FS_SPLAT4(type, x) ((type){x, x, x, x})
#define FS_SPLAT8(type, x) ((type){x, x, x, x, x, x, x, x})
#define FS_SPLAT16(type, x) ((type){x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x})
#define FS_CONVERT(type, x) __builtin_convertvector(x, type)
#define FS_SHUFFLE __builtin_shufflevector
#define FS_LOAD(type, at) __extension__({ type loaded; memcpy(&loaded, at, sizeof loaded); loaded; })
#define FS_STORE(type, at, x) memcpy(at, &x, sizeof(type))

/* In these, bits is an integer vector of the same size as type. */
#define FS_SELECT(type, bits, mask, x, y) \
    ((type)((FS_CONVERT(bits, mask) & (bits)(x)) | (~FS_CONVERT(bits, mask) & (bits)(y))))
#define FS_MIN(type, bits, x, y) \
    ((type)(FS_SELECT(bits, bits, (x) < (y), x, y) | FS_SELECT(bits, bits, (y) < (x), y, x)))

/* Each group of four lanes is transposed with the same group of the other vectors. */
#define FS_TRANSPOSE(type, a, b, c, d, even, odd, lower, upper) \
    do { \
        type ab_even = FS_SHUFFLE(a, b, FS_LIST even), ab_odd = FS_SHUFFLE(a, b, FS_LIST odd); \
        type cd_even = FS_SHUFFLE(c, d, FS_LIST even), cd_odd = FS_SHUFFLE(c, d, FS_LIST odd); \
        a = FS_SHUFFLE(ab_even, cd_even, FS_LIST lower); \
        b = FS_SHUFFLE(ab_odd, cd_odd, FS_LIST lower); \
        c = FS_SHUFFLE(ab_even, cd_even, FS_LIST upper); \
        d = FS_SHUFFLE(ab_odd, cd_odd, FS_LIST upper); \
    } while (0)
#define FS_LIST(...) __VA_ARGS__
#define FS_TRANSPOSE4(type, a, b, c, d) \
    FS_TRANSPOSE(type, a, b, c, d, (0, 4, 2, 6), (1, 5, 3, 7), (0, 1, 4, 5), (2, 3, 6, 7))
#define FS_TRANSPOSE8(type, a, b, c, d) \
    FS_TRANSPOSE(type, a, b, c, d, (0, 8, 2, 10, 4, 12, 6, 14), (1, 9, 3, 11, 5, 13, 7, 15), \
                 (0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15))

#endif
