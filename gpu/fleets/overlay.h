#pragma once

#include "gpu/core/team.h"

namespace evoscope::inline EVO_BACKEND {

/// A few private changes to an array that others are reading: a hash table with room for `capacity` elements.
template <class T, int capacity, int buckets>
class Overlay {
    static_assert(capacity < 256 && capacity < buckets && (buckets & (buckets - 1)) == 0);

public:
    EVO_DEVICE void clear(const Warp& team)
    {
        for (const int word : team.share(buckets / 8))
            memcpy(&m_entries[8 * word], "\0\0\0\0\0\0\0", 8);
        if (team.leads())
            m_keys[0] = m_size = 0;
    }

    EVO_DEVICE int size() const { return m_size; }
    EVO_DEVICE int room() const { return capacity - m_size; }
    EVO_DEVICE int keyAt(int index) const { return m_keys[index + 1]; }
    EVO_DEVICE const T& valueAt(int index) const { return m_values[index]; }

    /// Its index among the changes; negative if it has not been changed.
    EVO_DEVICE int find(int key) const { return m_entries[bucketOf(key)] - 1; }

    EVO_DEVICE const T& read(int key, const T& original) const
    {
        const int index = find(key);
        return *(index < 0 ? &original : m_values + index);
    }

    /// There must be room, unless it has been changed before.
    EVO_DEVICE T& edit(int key, const T& original)
    {
        u8& entry = m_entries[bucketOf(key)];
        if (entry == 0) {
            m_values[m_size] = original;
            m_keys[entry = u8(++m_size)] = u16(key);
        }
        return m_values[entry - 1];
    }

private:
    EVO_DEVICE u32 bucketOf(int key) const
    {
        u32 bucket = u32(key) % buckets;
        // One branch, which is rarely taken. Keys come in runs, so the next bucket would often be taken too.
        while (int(m_entries[bucket] != 0) & int(m_keys[m_entries[bucket]] != key))
            bucket = (bucket + 37) % buckets;
        return bucket;
    }

    T m_values[capacity];
    alignas(8) u8 m_entries[buckets]; ///< Counted from 1, so that 0 is an empty bucket.
    u16 m_keys[capacity + 1];
    u16 m_size;
};

}
