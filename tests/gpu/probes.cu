#include "tests/gpu/probes.h"

#include "gpu/core/launch.h"
#include "gpu/core/matrix_product.h"
#include "gpu/search/matrix_adaptation.h"
#include "gpu/tours/path_operators.h"

#include <numeric>
#include <thrust/device_vector.h>

namespace evoscope::inline EVO_BACKEND {
namespace {

EVO_DEVICE void addOneToCell(int index, const Matrix<View>& matrix)
{
    matrix.cells[index] += 1;
}

EVO_DEVICE void invertImage(const Block& team, int index, const Ragged<View, Rgb>& images)
{
    const Span<Rgb> image = rowOf(images, index);
    for (const int i : team.share(int(image.size)))
        image[i] = {u8(255 - image[i].red), u8(255 - image[i].green), u8(255 - image[i].blue)};
}

EVO_DEVICE void sumWeightsOf(int index, const Herd<View>& herd)
{
    for (const Connection& connection : rowOf(herd.connections, index))
        herd.weightSums[index] += connection.weight;
    for (Neuron& neuron : rowOf(herd.neurons, index))
        neuron.bias += 1;
}

EVO_DEVICE void markSide(int, int* isGpu)
{
#ifdef __CUDA_ARCH__
    *isGpu = 1;
#else
    *isGpu = 0;
#endif
}

EVO_DEVICE void drawBits(int, u64 seed, int generation, [[maybe_unused]] bool byCurand, Span<u32> words)
{
    Random random(seed, generation, 0, Purpose::Check);
    for (u32& word : words)
        word = random.bits();
#ifdef __CUDACC__
    curandStatePhilox4_32_10_t state;
    curand_init(seed, generation, 0, &state);
    for (u32& word : words)
        word = byCurand ? curand(&state) : word;
#endif
}

EVO_DEVICE void drawNormal(int index, Span<float> values)
{
    values[index] = Random(1, 0, index, Purpose::Check).normal();
}

template <class Team>
EVO_DEVICE void workTogether(const Team& team, int, Span<int> values, Span<int> results)
{
    int* const odd = team.scratch().template take<int>(values.size);
    int sum = 0;
    int least = 1 << 30;
    for (const int i : team.share(int(values.size))) {
        sum += values[i];
        least = lesser(least, values[i]);
    }
    const int total = team.scan(sum).total;
    sum = team.sum(sum);
    least = team.min(least);
    const int count = compact(
        team, int(values.size), [&](int i) { return values[i] % 2 != 0; },
        [&](int i, int place) { odd[place] = values[i]; });
    copyTogether(team, Span<int>{odd, count}, &results[4]);
    const int first = team.broadcast(team.rank() + 7);
    if (team.rank() == team.size() - 1) {
        results[0] = sum;
        results[1] = total;
        results[2] = least;
        results[3] = first;
    }
}

EVO_DEVICE void spinOnce(int index, Span<i64> wheel, Span<int> wins)
{
    Random random(1, 0, index, Purpose::Check);
    fetchAdd(wins[spinRoulette(wheel, random)], 1);
}

EVO_DEVICE void crossFirstTwo(const Warp& team, int, const Tours<View>& tours, bool isMapped, Stretch kept)
{
    (isMapped ? mappedCrossover : orderCrossover)(team, tours[0], tours[1], kept, tours[2]);
}

std::vector<int> cross(Stream& stream, bool isMapped, const std::vector<int>& a, const std::vector<int>& b, int first,
                       int length)
{
    const int nodes = int(a.size());
    const Tours<Host> family{nodes, std::vector<int>(3 * a.size()), std::vector<int>(3 * a.size())};
    for (int i = 0; i < nodes; ++i) {
        view(family)[0].place(a[i], i);
        view(family)[1].place(b[i], i);
    }
    const auto tours = upload(family, stream);
    forEachWarp<crossFirstTwo>(stream, {}, view(tours), isMapped, Stretch{first, length});
    return download(view(tours.orders).row(2, nodes), stream);
}

std::vector<float> multiply(Stream& stream, const std::vector<float>& result, const std::vector<float>& left,
                            const std::vector<float>& right, int columns, bool isLeftTransposed, float keep)
{
    const std::array arrays{upload(result, stream), upload(left, stream), upload(right, stream)};
    multiplyAsync(stream, {view(arrays[0]), view(arrays[1]), view(arrays[2]), columns, isLeftTransposed, keep});
    return download(arrays[0], stream);
}

int minimise(Stream& stream, int dimensions, bool isDiagonal, u64 seed, double (*cost)(Span<float>))
{
    using Shape = MatrixAdaptation::Shape;
    const int population = 4 + int(3 * std::log(dimensions));
    MatrixAdaptation search(stream, population, dimensions, isDiagonal ? Shape::Diagonal : Shape::Full);
    const auto ones = upload(std::vector<float>(dimensions, 1), stream);
    int evaluations = 0;
    for (double best = INFINITY; !(best < 1e-6) && evaluations < 100'000; evaluations += population) {
        const MatrixAdaptation::Start start{evaluations == 0 ? view(ones) : Span<float>(), 0.5};
        const u64 noiseKey = scramble(scramble(seed) + evaluations);
        search.ask(noiseKey, start);
        const std::vector<float> samples = download(search.samples(), stream);
        std::vector<double> costs(population);
        for (int sample = 0; sample < population; ++sample)
            costs[sample] = cost(view(samples).row(sample, dimensions));
        std::vector<int> ranking(population);
        std::iota(ranking.begin(), ranking.end(), 0);
        std::sort(ranking.begin(), ranking.end(), [&](int a, int b) { return costs[a] < costs[b]; });
        search.tell(noiseKey, start, view(upload(ranking, stream)));
        best = costs[ranking[0]];
    }
    return evaluations;
}

}

const Probes& backendProbes()
{
    static const Probes all{
        [](Stream& stream, Matrix<View> matrix) {
            forEach<addOneToCell>(stream, matrix.rows * matrix.columns, matrix);
        },
        [](Stream& stream, Ragged<View, Rgb> images) { forEachBlock<invertImage>(stream, {images.ends.size}, images); },
        [](Stream& stream, Herd<View> herd) { forEach<sumWeightsOf>(stream, herd.weightSums.size, herd); },
        [](Stream& stream) {
            const DeviceArray<int> isGpu(stream, 1);
            forEach<markSide>(stream, 1, isGpu.data());
            return download(isGpu, stream).front() == 1;
        },
        [](Stream& stream, int* keys, i64 count) { return runLengths(stream, Span<int>{keys, count}); },
        [](Stream& stream, const std::vector<int>& keys) {
            thrust::device_vector<int> vector(keys.begin(), keys.end());
            return runLengths(stream, Span<int>{thrust::raw_pointer_cast(vector.data()), i64(vector.size())});
        },
        [](Stream& stream, u64 seed, int generation, int count, bool byCurand) {
            const DeviceArray<u32> words(stream, count);
            forEach<drawBits>(stream, 1, seed, generation, byCurand, view(words));
            return download(words, stream);
        },
        [](Stream& stream, int count) {
            const DeviceArray<float> values(stream, count);
            forEach<drawNormal>(stream, count, view(values));
            return download(values, stream);
        },
        [](Stream& stream, bool byBlock, const std::vector<int>& values, i64 scratchBytes) {
            const auto input = upload(values, stream);
            const DeviceArray<int> results(stream, input.size() + 4);
            if (byBlock)
                forEachBlock<workTogether<Block>>(stream, {1, scratchBytes}, view(input), view(results));
            else
                forEachWarp<workTogether<Warp>>(stream, {1, scratchBytes}, view(input), view(results));
            return download(results, stream);
        },
        [](Stream& stream, const std::vector<i64>& costs, Scaling scaling, int spins) {
            const auto sorted = upload(costs, stream);
            const DeviceArray<i64> wheel(stream, sorted.size());
            const DeviceArray<int> wins(stream, sorted.size());
            forEachBlock<scaleCosts>(stream, {}, view(sorted), scaling, view(wheel));
            inclusiveScanAsync(stream, view(wheel));
            forEach<spinOnce>(stream, spins, view(wheel), view(wins));
            return download(wins, stream);
        },
        cross,
        multiply,
        minimise,
        [](Stream& stream, const ParetoOptions& options, const std::vector<Evaluated>& candidates, int survivors) {
            ParetoSelection selection(stream, options, int(candidates.size()), survivors);
            stream.uploadAsync(selection.candidates().data, candidates.data(), bytesOf(candidates));
            selection.select(int(candidates.size()), 1, {});
            return download(selection.survivors(), stream);
        },
        [](Stream& stream, const ArchiveGrid& grid, const std::vector<Evaluated>& given, int rows, double floor,
           Snapshot& snapshot) {
            std::vector<float> numbers(given.size());
            std::iota(numbers.begin(), numbers.end(), 0);
            const auto vectors = upload(numbers, stream);
            const auto results = upload(given, stream);
            GridArchive archive(stream, grid, 1, rows, true, floor);
            for (int batch = 0; batch < results.size() / rows; ++batch)
                archive.add(view(vectors).row(batch, rows), view(results).row(batch, rows), {rows, 0, batch + 1}, {});
            return archive.describe(snapshot, Variety::mostCells, false);
        }};
    return all;
}

}
