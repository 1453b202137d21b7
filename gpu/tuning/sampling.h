#pragma once

// The Monte-Carlo part of q-EI. A sample improves on the best by best − μ[w] − L[w]·z, where w is the point that wins
// it, so the sums of 1 and of z over each point's wins are minus the derivatives with respect to μ and L.

#include "gpu/core/launch.h"
#include "gpu/core/random.h"
#include "gpu/tuning/joint_normal.h"

namespace evoscope::inline EVO_BACKEND {

/// The samples of each batch are cut into chunks, and a warp tallies one. Nothing is added up in an order that varies.
struct Sampling {
    int points;
    i64 samples;
    int chunks;
    double best;
    Span<double> normals; ///< By point and sample.
    Span<double> joints;  ///< A JointNormal for each batch.
    Span<double> tallies; ///< For each batch and chunk: a JointNormal of sums, and then the sum of improvements.

    static int chunksFor(i64 samples) { return int(clip<i64>(samples / 256, 1, 32)); }

    EVO_SHARED int cells() const { return JointNormal::cellsFor(points); }
    EVO_DEVICE JointNormal joint(i64 batch) const { return {&joints[batch * cells()]}; }
    EVO_DEVICE double* tally(i64 batch, i64 chunk) const { return &tallies[(batch * chunks + chunk) * (cells() + 1)]; }
    EVO_DEVICE double normal(int point, i64 sample) const { return normals[point * samples + sample]; }
    EVO_DEVICE i64 firstOf(i64 chunk) const { return samples * chunk / chunks; }
};

/// Box and Muller's method, on 53 bits.
EVO_DEVICE inline void drawNormal(i64 index, Span<double> normals, i64 samples, u64 seed)
{
    Random random(seed, index % samples, u32(index / samples), Purpose::Sampling);
    const double radius = sqrt(-2 * log(1 - uniformFrom(random.wideBits())));
    normals[index] = radius * cos(6.283185307179586 * uniformFrom(random.wideBits()));
}

/// Each lane keeps the factor and its own sums in registers.
template <int points>
EVO_DEVICE void tallyFewPoints(const Warp& team, i64 index, const Sampling& sampling)
{
    constexpr int cells = JointNormal::cellsFor(points);
    const i64 batch = index / sampling.chunks;
    const i64 chunk = index % sampling.chunks;
    double joint[cells];
    double sums[cells + 1] = {};
    EVO_UNROLL
    for (int cell = 0; cell < cells; ++cell)
        joint[cell] = sampling.joint(batch).cells[cell];

    const i64 end = sampling.firstOf(chunk + 1);
    for (i64 sample = sampling.firstOf(chunk) + team.rank(); sample < end; sample += team.size()) {
        double normals[points];
        double lowest = sampling.best;
        int winner = -1;
        EVO_UNROLL
        for (int row = 0; row < points; ++row)
            normals[row] = sampling.normal(row, sample);
        EVO_UNROLL
        for (int row = 0; row < points; ++row) {
            double value = joint[JointNormal::meanCell(row)];
            EVO_UNROLL
            for (int column = 0; column <= row; ++column)
                value += joint[JointNormal::cell(row, column)] * normals[column];
            winner = value < lowest ? row : winner;
            lowest = lesser(lowest, value);
        }
        if (winner < 0)
            continue;
        sums[cells] += sampling.best - lowest;
        EVO_UNROLL
        for (int row = 0; row < points; ++row) {
            const double won = row == winner; // A product, because a branch would diverge and an index would spill.
            sums[JointNormal::meanCell(row)] += won;
            EVO_UNROLL
            for (int column = 0; column <= row; ++column)
                sums[JointNormal::cell(row, column)] += won * normals[column];
        }
    }

    double* const tally = sampling.tally(batch, chunk);
    EVO_UNROLL
    for (int cell = 0; cell <= cells; ++cell) {
        const double sum = team.sum(sums[cell]);
        if (team.leads())
            tally[cell] = sum;
    }
}

/// Each lane finds the winner of a sample, and then the team adds those samples to its sums one by one. A cell of the
/// sums always falls to the same lane.
EVO_DEVICE inline void tallyManyPoints(const Warp& team, i64 index, const Sampling& sampling)
{
    const i64 batch = index / sampling.chunks;
    const i64 chunk = index % sampling.chunks;
    const JointNormal joint = sampling.joint(batch);
    const JointNormal sums{team.scratch().take<double>(sampling.cells())};
    for (const int cell : team.share(sampling.cells()))
        sums.cells[cell] = 0;
    team.sync();

    double improvement = 0;
    const i64 end = sampling.firstOf(chunk + 1);
    for (i64 first = sampling.firstOf(chunk); first < end; first += team.size()) {
        const i64 sample = first + team.rank();
        double lowest = sampling.best;
        int winner = -1;
        for (int row = 0; row < sampling.points && sample < end; ++row) {
            double value = joint.mean(row);
            for (int column = 0; column <= row; ++column)
                value += joint(row, column) * sampling.normal(column, sample);
            winner = value < lowest ? row : winner;
            lowest = lesser(lowest, value);
        }
        improvement += sampling.best - lowest;
        for (int lane = 0; lane < team.size(); ++lane) {
            const int row = team.broadcast(winner, lane);
            if (row >= 0 && team.leads())
                sums.mean(row) += 1;
            for (const int column : team.share(row + 1))
                sums(row, column) += sampling.normal(column, first + lane);
        }
    }

    improvement = team.sum(improvement);
    team.sync();
    double* const tally = sampling.tally(batch, chunk);
    copyTogether(team, Span<double>{sums.cells, sampling.cells()}, tally);
    if (team.leads())
        tally[sampling.cells()] = improvement;
}

/// Eight points fill a lane's registers.
template <int points = 8>
void tallySamples(Stream& stream, i64 batches, const Sampling& sampling)
{
    const i64 warps = batches * sampling.chunks;
    if constexpr (points == 0)
        forEachWarp<tallyManyPoints>(stream, {warps, Arena::bytesFor<double>(sampling.cells())}, sampling);
    else if (sampling.points == points)
        forEachWarp<tallyFewPoints<points>>(stream, {warps}, sampling);
    else
        tallySamples<points - 1>(stream, batches, sampling);
}

}
