// Goes from points to their joint normal distribution, samples it, and carries the derivatives back the same way.
// posterior.h explains k, W and v. A name that starts with `by` is q-EI's derivative with respect to the rest of it.

#include "gpu/tuning/improvement.h"
#include "gpu/tuning/sampling.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

/// A cell of one of several matrices, which are stored row by row.
struct BatchCell {
    i64 batch;
    int row, column;

    EVO_DEVICE BatchCell(i64 index, int rows, int columns)
        : batch(index / (rows * columns)), row(int(index - batch * rows * columns) / columns),
          column(int(index - batch * rows * columns) % columns)
    {
    }
};

template <class Memory>
struct EstimateArrays {
    Array<Memory, double> batches;
    Array<Memory, double> covariances, whitened;   ///< k and v, by batch, observation and point.
    Array<Memory, double> joints, tallies;         ///< As in Sampling.
    Array<Memory, double> byJoints;                ///< A JointNormal for each batch.
    Array<Memory, double> byWhitened, byDistances; ///< By batch, observation and candidate. Distances are squared.
    Improvements<Memory> results;

    static void fields(auto visit, auto&... self)
    {
        visit("batches", self.batches...);
        visit("covariances", self.covariances...);
        visit("whitened", self.whitened...);
        visit("joints", self.joints...);
        visit("tallies", self.tallies...);
        visit("byJoints", self.byJoints...);
        visit("byWhitened", self.byWhitened...);
        visit("byDistances", self.byDistances...);
        visit("results", self.results...);
    }
};

/// What the kernels of one estimate work on. A batch's points are the pending ones and then its candidates.
struct Estimation {
    Posterior<View> model;
    Span<double> pendingPoints;
    int pending, candidates, points;
    bool guidesLosers;
    Sampling sampling;
    EstimateArrays<View> arrays;

    EVO_DEVICE const double* point(i64 batch, int index) const
    {
        return index < pending ? &pendingPoints[index * model.dimensions]
                               : &arrays.batches[(batch * candidates + index - pending) * model.dimensions];
    }

    EVO_DEVICE const double* whitenedOf(i64 batch) const
    {
        return &arrays.whitened[batch * model.observations * points];
    }

    EVO_DEVICE JointNormal byJoint(i64 batch) const { return {&arrays.byJoints[batch * sampling.cells()]}; }
    EVO_DEVICE double negligibleVariance() const { return 1e-12 * model.variance; }
};

EVO_DEVICE double stridedDot(const double* a, int strideOfA, const double* b, int strideOfB, int count)
{
    double sum = 0;
    EVO_UNROLL_BY(8)
    for (int index = 0; index < count; ++index)
        sum += a[index * strideOfA] * b[index * strideOfB];
    return sum;
}

EVO_DEVICE void findCovariance(i64 index, const Estimation& work)
{
    const auto& model = work.model;
    const auto [batch, observation, point] = BatchCell(index, model.observations, work.points);
    work.arrays.covariances[index] =
        model.variance * correlationOf(model, work.point(batch, point), observedPoint(model, observation)).value;
}

EVO_DEVICE void whitenCovariance(i64 index, const Estimation& work)
{
    const int observations = work.model.observations;
    const auto [batch, observation, point] = BatchCell(index, observations, work.points);
    work.arrays.whitened[index] =
        stridedDot(work.model.whitener.row(observation, observations).data, 1,
                   &work.arrays.covariances[batch * observations * work.points + point], work.points, observation + 1);
}

/// The column after the last stands for the mean.
EVO_DEVICE void findJointCell(i64 index, const Estimation& work)
{
    const auto& model = work.model;
    const auto [batch, row, column] = BatchCell(index, work.points, work.points + 1);
    const double* const whitened = work.whitenedOf(batch);
    const JointNormal joint = work.sampling.joint(batch);
    if (column == work.points)
        joint.mean(row) = stridedDot(whitened + row, work.points, model.values.data, 1, model.observations);
    else if (column <= row)
        joint(row, column) =
            model.variance * correlationOf(model, work.point(batch, row), work.point(batch, column)).value -
            stridedDot(whitened + row, work.points, whitened + column, work.points, model.observations);
}

EVO_DEVICE void factoriseJoint(const Warp& team, i64 batch, const Estimation& work)
{
    factorise(team, work.sampling.joint(batch), work.points, work.negligibleVariance());
}

/// Adds up the chunks. The last cell is the value.
EVO_DEVICE void averageTallies(i64 index, const Estimation& work)
{
    const Sampling& sampling = work.sampling;
    const i64 batch = index / (sampling.cells() + 1);
    const int cell = int(index % (sampling.cells() + 1));
    double sum = 0;
    for (int chunk = 0; chunk < sampling.chunks; ++chunk)
        sum += sampling.tally(batch, chunk)[cell];
    if (cell == sampling.cells())
        work.arrays.results.values[batch] = sum / double(sampling.samples);
    else
        work.byJoint(batch).cells[cell] = -sum / double(sampling.samples);
}

/// See ImprovementOptions::guidesLosers.
EVO_DEVICE void guideLosers(const Warp& team, i64 batch, const Estimation& work)
{
    const JointNormal factor = work.sampling.joint(batch);
    const JointNormal byFactor = work.byJoint(batch);
    const double weight = 1 / double(work.sampling.samples);
    double nearest = 1e300;
    for (const int candidate : team.share(work.candidates)) {
        const int row = work.pending + candidate;
        const double variance = stridedDot(&factor(row, 0), 1, &factor(row, 0), 1, row + 1) + work.negligibleVariance();
        const double shortfall = greater(factor.mean(row) - work.model.best, 0.0);
        nearest = lesser(nearest, shortfall / sqrt(variance));
        if (byFactor.mean(row) != 0)
            continue;
        byFactor.mean(row) = -weight;
        for (int column = 0; column <= row; ++column)
            byFactor(row, column) = weight * shortfall * factor(row, column) / variance;
    }
    nearest = team.min(nearest);
    if (team.leads() && work.arrays.results.values[batch] == 0)
        work.arrays.results.values[batch] = -nearest;
    team.sync();
}

EVO_DEVICE void differentiateJoint(const Warp& team, i64 batch, const Estimation& work)
{
    if (work.guidesLosers)
        guideLosers(team, batch, work);
    differentiateFactor(team, work.sampling.joint(batch), work.byJoint(batch), work.points);
}

EVO_DEVICE void differentiateWhitened(i64 index, const Estimation& work)
{
    const auto [batch, observation, candidate] = BatchCell(index, work.model.observations, work.candidates);
    const int row = work.pending + candidate;
    const JointNormal byJoint = work.byJoint(batch);
    const double* const whitened = work.whitenedOf(batch) + observation * work.points;
    double slope = byJoint.mean(row) * work.model.values[observation];
    for (int other = 0; other < work.points; ++other)
        slope -= byJoint.mirrored(row, other) * whitened[other];
    work.arrays.byWhitened[index] = slope;
}

EVO_DEVICE void differentiateDistance(i64 index, const Estimation& work)
{
    const auto& model = work.model;
    const auto [batch, observation, candidate] = BatchCell(index, model.observations, work.candidates);
    const double byCovariance =
        stridedDot(&model.whitener.row(observation, model.observations)[observation], 1, &work.arrays.byWhitened[index],
                   work.candidates, model.observations - observation);
    const double* const point = work.point(batch, work.pending + candidate);
    work.arrays.byDistances[index] =
        byCovariance * model.variance * correlationOf(model, point, observedPoint(model, observation)).slope;
}

EVO_DEVICE void differentiateCoordinate(i64 index, const Estimation& work)
{
    const auto& model = work.model;
    const auto [batch, candidate, axis] = BatchCell(index, work.candidates, model.dimensions);
    const int row = work.pending + candidate;
    const double* const point = work.point(batch, row);
    const double* const byDistances =
        &work.arrays.byDistances[batch * model.observations * work.candidates + candidate];
    double slope = 0;
    EVO_UNROLL_BY(8)
    for (int observation = 0; observation < model.observations; ++observation)
        slope += byDistances[observation * work.candidates] * (point[axis] - observedPoint(model, observation)[axis]);
    for (int other = 0; other < work.points; ++other) {
        const double* const neighbour = work.point(batch, other);
        slope += work.byJoint(batch).mirrored(row, other) * model.variance *
                 correlationOf(model, point, neighbour).slope * (point[axis] - neighbour[axis]);
    }
    work.arrays.results.gradients[index] = 2 * model.relevances[axis] * slope;
}

class MonteCarloEstimator final : public ImprovementEstimator {
public:
    MonteCarloEstimator(const Posterior<Host>& model, const ImprovementOptions& options, Stream& stream)
        : m_stream(stream), m_model(upload(model, stream))
    {
        std::vector<double> coordinates;
        for (const UnitPoint& point : options.pending)
            coordinates.insert(coordinates.end(), point.begin(), point.end());
        m_pending = upload(coordinates, stream);
        const int pending = int(options.pending.size());
        const int points = pending + options.candidates;
        m_normals = {stream, points * options.samples};
        forEach<drawNormal>(stream, m_normals.size(), view(m_normals), options.samples, options.seed);
        const Sampling sampling{points, options.samples, Sampling::chunksFor(options.samples), model.best,
                                view(m_normals)};
        m_work = {view(m_model), view(m_pending), pending, options.candidates, points, options.guidesLosers, sampling};
    }

    Improvements<Host> estimate(const std::vector<double>& batches) override
    {
        const i64 count = i64(batches.size()) / (m_work.candidates * m_model.dimensions);
        if (count == 0)
            return {};
        if (count != m_arrays.results.values.size())
            makeRoom(count);
        m_stream.uploadAsync(m_arrays.batches.data(), batches.data(), m_arrays.batches.bytes());

        forEach<findCovariance>(m_stream, m_arrays.covariances.size(), m_work);
        forEach<whitenCovariance>(m_stream, m_arrays.whitened.size(), m_work);
        forEach<findJointCell>(m_stream, count * m_work.points * (m_work.points + 1), m_work);
        forEachWarp<factoriseJoint>(m_stream, {count}, m_work);
        tallySamples(m_stream, count, m_work.sampling);
        forEach<averageTallies>(m_stream, count * (m_work.sampling.cells() + 1), m_work);
        forEachWarp<differentiateJoint>(m_stream, {count}, m_work);
        forEach<differentiateWhitened>(m_stream, m_arrays.byWhitened.size(), m_work);
        forEach<differentiateDistance>(m_stream, m_arrays.byDistances.size(), m_work);
        forEach<differentiateCoordinate>(m_stream, m_arrays.results.gradients.size(), m_work);
        return download(m_arrays.results, m_stream);
    }

    std::vector<double> normals() const override { return download(m_normals, m_stream); }

private:
    void makeRoom(i64 batches)
    {
        const auto perBatch = [&](i64 size) { return DeviceArray<double>(m_stream, batches * size); };
        const int coordinates = m_work.candidates * m_model.dimensions;
        const int cells = m_work.sampling.cells();
        m_arrays = {.batches = perBatch(coordinates),
                    .covariances = perBatch(m_model.observations * m_work.points),
                    .whitened = perBatch(m_model.observations * m_work.points),
                    .joints = perBatch(cells),
                    .tallies = perBatch(m_work.sampling.chunks * (cells + 1)),
                    .byJoints = perBatch(cells),
                    .byWhitened = perBatch(m_model.observations * m_work.candidates),
                    .byDistances = perBatch(m_model.observations * m_work.candidates),
                    .results = {perBatch(1), perBatch(coordinates)}};
        m_work.arrays = view(m_arrays);
        m_work.sampling.joints = m_work.arrays.joints;
        m_work.sampling.tallies = m_work.arrays.tallies;
    }

    Stream& m_stream;
    Posterior<Device> m_model;
    DeviceArray<double> m_pending;
    DeviceArray<double> m_normals;
    EstimateArrays<Device> m_arrays{};
    Estimation m_work{};
};

}

std::unique_ptr<ImprovementEstimator> makeEstimator(const Posterior<Host>& model, const ImprovementOptions& options,
                                                    Stream& stream)
{
    return std::make_unique<MonteCarloEstimator>(model, options, stream);
}

}
