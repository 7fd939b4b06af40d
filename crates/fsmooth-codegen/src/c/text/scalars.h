/* F~'s arithmetic on scalars, which is defined for all operands. */

#ifdef __GNUC__
#define FS_RARELY(condition) __builtin_expect(condition, 0)
#define FS_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define FS_TABLE __attribute__((aligned(64), unused))
#define FS_FRAME() ((char *)__builtin_frame_address(0))
#else
#define FS_RARELY(condition) (condition)
#define FS_ALIGNED(bytes)
#define FS_TABLE
#define FS_FRAME() (&(char){0})
#endif

/* Unlike C's own addition, it allows a null base and a result outside any object. */
static inline char *fs_offset(char *base, int64_t index, uintptr_t size) {
    return (char *)((uintptr_t)base + (uintptr_t)index * size);
}

#define FS_MEMORY(name, type) \
    static inline type fs_load_##name(const char *at) { type x; memcpy(&x, at, sizeof x); return x; } \
    static inline void fs_store_##name(char *at, type x) { memcpy(at, &x, sizeof x); }

#define FS_ORDER(name, type) \
    static inline type fs_min_##name(type x, type y) { return x < y ? x : y; } \
    static inline type fs_max_##name(type x, type y) { return x > y ? x : y; }

/* Arithmetic wraps, a shift's count is taken modulo the width, and floats saturate. Division is checked beforehand. */
#define FS_INTEGER(name, type, wrapping, least, greatest) \
    FS_MEMORY(name, type) \
    FS_ORDER(name, type) \
    static inline type fs_add_##name(type x, type y) { return (type)((wrapping)x + (wrapping)y); } \
    static inline type fs_sub_##name(type x, type y) { return (type)((wrapping)x - (wrapping)y); } \
    static inline type fs_mul_##name(type x, type y) { return (type)((wrapping)x * (wrapping)y); } \
    static inline type fs_div_##name(type x, type y) { return (type)(x / y); } \
    static inline type fs_rem_##name(type x, type y) { return (type)(x % y); } \
    static inline type fs_shl_##name(type x, type y) { return (type)((wrapping)x << ((wrapping)y % (8 * sizeof x))); } \
    static inline type fs_shr_##name(type x, type y) { return (type)(x >> ((wrapping)y % (8 * sizeof x))); } \
    static inline type fs_##name##_of_float(double x) { \
        return x != x ? 0 : x <= (double)least ? least : x >= (double)greatest ? greatest : (type)x; \
    }

/* The least of two floats is NaN if either is, and -0 is below +0. */
#define FS_FLOAT(name, type, bits) \
    FS_MEMORY(name, type) \
    static inline type fs_##name##_of_bits(bits x) { return fs_load_##name((const char *)&x); } \
    static inline bits fs_bits_of_##name(type x) { bits y; memcpy(&y, &x, sizeof y); return y; } \
    static inline type fs_min_##name(type x, type y) { \
        return fs_##name##_of_bits(fs_bits_of_##name(x < y ? x : y) | fs_bits_of_##name(y < x ? y : x)); \
    } \
    static inline type fs_max_##name(type x, type y) { return -fs_min_##name(-x, -y); }

FS_INTEGER(u8, uint8_t, uint32_t, 0, UINT8_MAX)
FS_INTEGER(i16, int16_t, uint32_t, INT16_MIN, INT16_MAX)
FS_INTEGER(u16, uint16_t, uint32_t, 0, UINT16_MAX)
FS_INTEGER(i32, int32_t, uint32_t, INT32_MIN, INT32_MAX)
FS_INTEGER(u32, uint32_t, uint32_t, 0, UINT32_MAX)
FS_INTEGER(i64, int64_t, uint64_t, INT64_MIN, INT64_MAX)
FS_INTEGER(u64, uint64_t, uint64_t, 0, UINT64_MAX)
FS_FLOAT(f32, float, uint32_t)
FS_FLOAT(f64, double, uint64_t)
FS_MEMORY(ptr, char *)
FS_ORDER(bool, bool)

/* An element that was never written may be neither 0 nor 1. */
static inline bool fs_load_bool(const char *at) { return *at != 0; }
static inline void fs_store_bool(char *at, bool x) { *at = x; }
