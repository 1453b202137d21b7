#pragma once

// What every kernel may rely on. NVRTC reads this header too, and has no standard library.

#ifdef __CUDACC__
#define EVO_SHARED __host__ __device__
#define EVO_DEVICE __device__
#define EVO_BACKEND on_gpu
#define EVO_UNROLL _Pragma("unroll")
#define EVO_PRAGMA(text) _Pragma(#text)
#define EVO_UNROLL_BY(count) EVO_PRAGMA(unroll count)
#else
#define EVO_SHARED
#define EVO_DEVICE
#define EVO_BACKEND on_cpu
#define EVO_UNROLL _Pragma("GCC unroll 16")
#define EVO_UNROLL_BY(count)
#endif

#ifndef __CUDACC_RTC__
#include <cmath>
#include <cstring>
#endif

namespace evoscope {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long;
using i64 = long;
static_assert(sizeof(i64) == 8, "Evoscope needs a 64-bit Linux");

/// Elements that someone else owns, in the memory of whichever side uses them.
template <class T>
struct Span {
    T* data = nullptr;
    i64 size = 0;

    EVO_SHARED T& operator[](i64 index) const { return data[index]; }
    EVO_SHARED T* begin() const { return data; }
    EVO_SHARED T* end() const { return data + size; }
    EVO_SHARED Span slice(i64 first, i64 count) const { return {data + first, count}; }
    EVO_SHARED Span row(i64 index, i64 width) const { return {data + index * width, width}; }
};

/// The memory space of kernel arguments. Host and Device, which own their arrays, are in deep_copy.h.
struct View {
    template <class T>
    using Array = Span<T>;
};

template <class Memory, class T>
using Array = typename Memory::template Array<T>;

/// A thread's private words, interleaved with those of its neighbours so that a warp reads them in one go.
struct Strided {
    float* data;
    int stride;

    EVO_SHARED float& operator[](int index) const { return data[index * stride]; }
    EVO_SHARED Strided after(int count) const { return {data + count * stride, stride}; }
};

template <class T>
EVO_SHARED constexpr T lesser(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
EVO_SHARED constexpr T greater(T a, T b)
{
    return a < b ? b : a;
}

template <class T>
EVO_SHARED constexpr T clip(T value, T low, T high)
{
    return lesser(greater(value, low), high);
}

template <class T>
EVO_SHARED void exchange(T& a, T& b)
{
    const T held = a;
    a = b;
    b = held;
}

template <class To, class From>
EVO_SHARED To bitCast(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof(To));
    return to;
}

/// A product that is never fused with a following sum, so that both back ends round it alike.
EVO_SHARED inline double unfusedProduct(double a, double b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b; // The engine is built with -ffp-contract=off.
#endif
}

/// The first index in [0, count) at which `holds`, false and then true along the range, is true; else count.
template <class Predicate>
EVO_SHARED int firstWhere(int count, Predicate holds)
{
    if (count == 0)
        return 0;
    int low = 0;
    for (; count > 1; count -= count / 2) // The trips do not depend on the data, so no branch is mispredicted.
        low += holds(low + count / 2 - 1) ? 0 : count / 2;
    return low + !holds(low);
}

/// The place of the lowest bit that is set.
EVO_SHARED inline int lowestBit(u64 bits)
{
#ifdef __CUDA_ARCH__
    return __ffsll(static_cast<long long>(bits)) - 1;
#else
    return __builtin_ctzl(bits);
#endif
}

EVO_SHARED inline int countBits(u64 bits)
{
#ifdef __CUDA_ARCH__
    return __popcll(bits);
#else
    return __builtin_popcountl(bits);
#endif
}

/// The finaliser of SplitMix64: every input bit affects every output bit.
EVO_SHARED inline u64 scramble(u64 bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
    return bits ^ (bits >> 31);
}

}
