#include "gpu/core/algorithms.h"
#include "gpu/core/cpu/machine.h"
#include "tests/gpu/probes.h"
#include "tests/support.h"

#include <random>

namespace evoscope {

const Probes& probes()
{
#ifdef EVOSCOPE_HAS_CUDA
    if (testDevice() != "cpu")
        return on_gpu::backendProbes();
#endif
    return on_cpu::backendProbes();
}

class CoreTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Stream> m_stream = openTestDevice();

private Q_SLOTS:
    void aBatchSystemsLimitOnMemoryCounts()
    {
        const auto lay = [](const std::string& name, const char* content) {
            create_directories(scratchPath("root/" + name).parent_path());
            scratchFile("root/" + name, content);
        };
        lay("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
        lay("proc/self/status", "VmRSS:\t 100 kB\n");
        lay("proc/self/cgroup", "4:memory:/old\n0::/slurm/job/step\n");
        lay("sys/fs/cgroup/slurm/job/step/memory.max", "max\n");
        QCOMPARE(memoryToSpare(scratchPath("root")), 8'192'000);
        lay("sys/fs/cgroup/slurm/job/memory.max", "5102400\n");
        QCOMPARE(memoryToSpare(scratchPath("root")), 5'000'000);
        lay("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "3102400\n");
        QCOMPARE(memoryToSpare(scratchPath("root")), 3'000'000);
    }

    void cleanup() { QVERIFY(m_stream->bytesInUse() < 4 << 20); }

    void kernelsRunOnTheirOwnSide()
    {
        QCOMPARE(probes().ranOnGpu(*m_stream), testDevice() != "cpu");
        if (testDevice() == "cpu")
            return;
        // Had the linker merged the back ends, the CPU's factories would accept a GPU's stream.
        for (const auto& [algorithm, input] : algorithmCases({"xor", "random:9"})) {
            const Setup setup = setupOf(input, algorithm.name);
            const Settings settings = algorithm.settingsOn(m_stream->device(), setup.problem, setup.spec.settings);
            QVERIFY_THROWS_EXCEPTION(std::bad_cast,
                                     evolve(*algorithm.create(setup.problem, settings, openTestDevice()), 1));
            QCOMPARE(evolve(*evolutionOf(setup), 1).size(), 1U);
        }
    }

    void matrixMakesTheTrip()
    {
        Matrix<Host> matrix{9, 9, std::vector<float>(81)};
        std::iota(matrix.cells.begin(), matrix.cells.end(), 0.5f);
        const auto copy = upload(matrix, *m_stream);
        probes().addOne(*m_stream, view(copy));
        const Matrix<Host> back = download(copy, *m_stream);
        QCOMPARE(back.rows, 9);
        for (int cell = 0; cell < 81; ++cell) {
            QCOMPARE(back.cells[cell], float(cell) + 1.5f);
            QCOMPARE(matrix.cells[cell], float(cell) + 0.5f);
        }
    }

    void imagesMakeTheTrip()
    {
        const std::vector<int> sizes{0, 12, 0, 0, 2000 * 1500, 1, 0}; // One is larger than the pinned buffer.
        Ragged<Host, Rgb> images;
        for (const int size : sizes)
            appendRow(images, std::vector<Rgb>(size, {u8(size), 2, 250}));
        const auto copy = upload(images, *m_stream);
        probes().invertImages(*m_stream, view(copy));
        const auto back = download(copy, *m_stream);
        for (std::size_t index = 0; index < sizes.size(); ++index) {
            QVERIFY(rowOf(back, index) == std::vector<Rgb>(sizes[index], {u8(255 - sizes[index]), 253, 5}));
            QVERIFY(rowOf(images, index) == std::vector<Rgb>(sizes[index], {u8(sizes[index]), 2, 250}));
        }
    }

    void raggedPopulationMakesTheTrip()
    {
        Herd<Host> herd{.weightSums = std::vector<float>(50)};
        for (int member = 0; member < 50; ++member) {
            appendRow(herd.neurons, std::vector<Neuron>(member % 7, {.bias = float(member)}));
            appendRow(herd.connections, std::vector<Connection>(member % 11, {.weight = 0.5f}));
        }
        const auto copy = upload(herd, *m_stream);
        probes().sumWeights(*m_stream, view(copy));
        Archive archive;
        store(archive, "herd", download(copy, *m_stream));
        QCOMPARE(archive.at("herd.connections.values").type, "u4,u4,f4,u4");

        const auto back = loaded<Herd<Host>>(archive, "herd");
        for (int member = 0; member < 50; ++member) {
            QCOMPARE(back.weightSums[member], 0.5f * float(member % 11));
            QCOMPARE(int(rowOf(back.neurons, member).size()), member % 7);
            for (const Neuron& neuron : rowOf(back.neurons, member))
                QCOMPARE(neuron.bias, float(member + 1));
        }
    }

    void arraysOwnTheirMemory()
    {
        const i64 before = m_stream->bytesInUse();
        {
            DeviceArray<int> first(*m_stream, 100);
            const DeviceArray<int> second = std::move(first);
            QCOMPARE(m_stream->bytesInUse(), before + 400);
            QCOMPARE(download(second, *m_stream), std::vector<int>(100));
            QVERIFY(download(DeviceArray<int>(*m_stream, 0), *m_stream).empty());
        }
        QCOMPARE(m_stream->bytesInUse(), before);
#ifndef __SANITIZE_ADDRESS__
        QVERIFY_THROWS_EXCEPTION(OutOfMemory, DeviceArray<char>(*m_stream, i64(1) << 46));
#endif
    }

    void countsRunLengths()
    {
        const std::vector<int> keys{5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 9, 9, 9};
        const auto array = upload(keys, *m_stream);
        for (const auto& runs : {probes().runLengthsOfPointer(*m_stream, array.data(), array.size()),
                                 probes().runLengthsOfThrustVector(*m_stream, keys)}) {
            QCOMPARE(runs.keys, (std::vector{5, 6, 7, 8, 9}));
            QCOMPARE(runs.lengths, (std::vector{2, 3, 4, 5, 3}));
        }
        QVERIFY(probes().runLengthsOfPointer(*m_stream, array.data(), 0).keys.empty());
    }

    void philoxIsThePublishedOne()
    {
        QCOMPARE(probes().randomBits(*m_stream, 0, 0, 4, false),
                 (std::vector<u32>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
        const std::vector<u32> words = probes().randomBits(*m_stream, 0xfeed'0000'0042, 17, 1001, false);
        QCOMPARE(words, on_cpu::backendProbes().randomBits(*openTestDevice("cpu"), 0xfeed'0000'0042, 17, 1001, false));
        if (testDevice() != "cpu")
            QCOMPARE(words, probes().randomBits(*m_stream, 0xfeed'0000'0042, 17, 1001, true));
    }

    void normalsAreNormal()
    {
        const std::vector<float> values = probes().normals(*m_stream, 100'000);
        for (const double bound : {-2.0, -1.0, 0.0, 0.5, 2.0}) {
            const double share =
                double(std::ranges::count_if(values, [&](float value) { return value < bound; })) / 1e5;
            QVERIFY(std::abs(share - std::erfc(-bound / std::sqrt(2)) / 2) < 0.005);
        }
    }

    void shufflesArePermutations()
    {
        for (const int size : {1, 2, 3, 64, 65, 1000}) {
            const Shuffle shuffle(size, Random(size, 0, 0, Purpose::Check));
            std::vector<int> order(size);
            for (int index = 0; index < size; ++index)
                order[index] = shuffle[index];
            QVERIFY(isPermutation(view(order), size));
        }
    }

    void teamsAgreeWithALoop()
    {
        std::mt19937 random(1);
        for (const int size : {1, 31, 33, 256, 1000}) {
            std::vector<int> values(size);
            std::ranges::generate(values, [&] { return int(random() % 1000) - 300; });
            const int sum = std::accumulate(values.begin(), values.end(), 0);
            std::vector<int> expected{sum, sum, std::ranges::min(values), 7};
            std::ranges::copy_if(values, std::back_inserter(expected), [](int value) { return value % 2 != 0; });
            expected.resize(size + 4);
            for (const i64 scratchBytes : {4000, 100'000, 1'000'000}) { // Shared memory, more of it, and global.
                QCOMPARE(probes().teamwork(*m_stream, false, values, scratchBytes), expected);
                QCOMPARE(probes().teamwork(*m_stream, true, values, scratchBytes), expected);
            }
        }
    }

    void rouletteFollowsItsScaling()
    {
        const std::vector<i64> costs{100, 200, 400, 500};
        const double sigma = std::sqrt(25'000);
        const std::vector<std::pair<Scaling, std::vector<double>>> cases{
            {Scaling::Rank, {4, 3, 2, 1}},
            {Scaling::Linear, {400, 300, 100, 0}},
            {Scaling::None, {1, 0.5, 0.25, 0.2}},
            {Scaling::Sigma, {200 + 2 * sigma, 100 + 2 * sigma, 2 * sigma - 100, 2 * sigma - 200}}};
        for (const auto& [scaling, weights] : cases) {
            const std::vector<int> wins = probes().spin(*m_stream, costs, scaling, 100'000);
            for (std::size_t rank = 0; rank < costs.size(); ++rank)
                QVERIFY(std::abs(wins[rank] / 1e5 -
                                 weights[rank] / std::accumulate(weights.begin(), weights.end(), 0.0)) < 0.006);
        }
    }

    void crossoversMatchWorkedExamples()
    {
        const std::vector<int> a{0, 1, 2, 3, 4, 5, 6, 7, 8};
        const std::vector<int> b{3, 4, 1, 0, 7, 6, 5, 8, 2};
        QCOMPARE(probes().cross(*m_stream, true, a, b, 3, 4), (std::vector{0, 7, 1, 3, 4, 5, 6, 8, 2}));
        QCOMPARE(probes().cross(*m_stream, false, a, b, 3, 4), (std::vector{1, 0, 7, 3, 4, 5, 6, 8, 2}));
    }

    /// A GPU sorts these in one tile, in several, or by radix.
    void sortsAgreeWithTheStandardLibrarysAtEverySize()
    {
        for (const int size : {2, 33, 1023, 1024, 1025, 10'000, 32'768, 32'769})
            QVERIFY_THROWS_NO_EXCEPTION(requirePassed(m_stream->device(), checkDevice(m_stream->device(), size)));
    }

    void aDeviceThatDisagreesIsRefused()
    {
        std::vector<Check> checks = checkDevice(m_stream->device(), 70'000);
        QCOMPARE(checks.size(), 5U);
        QVERIFY_THROWS_NO_EXCEPTION(requirePassed(m_stream->device(), checks));
        checks.back().passed = false;
        QVERIFY_THROWS_EXCEPTION(DeviceError, requirePassed(m_stream->device(), checks));
    }
};

EVOSCOPE_SUITE("core", CoreTest)

}

#include "core_test.moc"
