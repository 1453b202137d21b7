#include "gpu/core/algorithms.h"
#include "gpu/networks/assess.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/networks/neat/species.h"
#include "gpu/networks/neat/variation.h"
#include "tests/support.h"

#include <set>

namespace evoscope {

/// Scores on the host: a genome's fitness is its number of connections, or NaN if that is odd.
class OddIsNan final : public Evaluator {
public:
    explicit OddIsNan(Stream& stream) : m_stream(stream) {}

    void play(const Genomes<View>& genomes, const Episodes& episodes) override
    {
        std::vector<GenomeSize> sizes = download(genomes.sizes, m_stream);
        if (episodes.only)
            sizes = {sizes[download(Span<int>{const_cast<int*>(episodes.only), 1}, m_stream).front()]};
        std::vector<float> returns;
        for (const GenomeSize size : sizes)
            returns.insert(returns.end(), episodes.count, size.connections % 2 ? NAN : -1000 + float(size.connections));
        m_stream.uploadAsync(episodes.returns.data, returns.data(), i64(returns.size() * sizeof(float)));
    }

    void play(const DenseNetworks&, const Episodes&) override { QFAIL("NEAT has no dense networks."); }

    void judge(Span<float> returns, Verdict* verdict) override
    {
        const Verdict result{download(returns, m_stream).front(), false};
        m_stream.uploadAsync(verdict, &result, sizeof(result));
    }

private:
    Stream& m_stream;
};

class NeatTest : public QObject {
    Q_OBJECT

    static Problem problemOf(int inputs, int outputs)
    {
        return evoscope::problemOf(
            "", Task{.inputs = std::vector<std::string>(inputs),
                     .outputs = std::vector<std::string>(outputs),
                     .makeEvaluator = [](Stream& stream) { return std::make_unique<OddIsNan>(stream); }});
    }

    static PackedGenomes genomesOf(Evolution& evolution)
    {
        return loaded<PackedGenomes>(evolution.checkpoint(), "genomes");
    }

    /// Straight from the definition, by recursion.
    static double valueOf(const Genome& genome, u32 id, const std::vector<float>& inputs)
    {
        const Neuron neuron = *std::ranges::find(genome.neurons, id, &Neuron::id);
        if (neuron.isInput())
            return inputs[id];
        double sum = 0;
        for (const Connection& connection : genome.connections)
            sum += connection.to == id && connection.enabled
                       ? connection.weight * valueOf(genome, connection.from, inputs)
                       : 0;
        return 1 / (1 + std::exp(-5 * (neuron.bias + neuron.response * sum)));
    }

private Q_SLOTS:
    void aKernelBuildsTheFirstPopulation()
    {
        const auto evolution = createEvolution("neat", problemOf(10, 5), {{"population", "1024"}}, openTestDevice());
        evolve(*evolution, 1);
        const PackedGenomes genomes = genomesOf(*evolution);
        QCOMPARE(genomes.size(), 1024);
        std::set<std::pair<float, float>> beginnings;
        std::array<int, 10> bins{};
        for (int index = 0; index < 1024; ++index) {
            std::set<u32> ids;
            std::set<u64> innovations;
            for (const Neuron& neuron : genomes[index].neurons)
                ids.insert(neuron.id);
            for (const Connection& connection : genomes[index].connections) {
                innovations.insert(connection.innovation());
                ++bins.at(std::size_t(std::floor((connection.weight + 1) * 5)));
            }
            QCOMPARE(ids.size(), 15U);
            QCOMPARE(innovations.size(), 50U);
            beginnings.emplace(genomes[index].connections[0].weight, genomes[index].connections[1].weight);
        }
        QCOMPARE(beginnings.size(), 1024U);
        for (const int count : bins)
            QVERIFY(std::abs(count - 5120) < 300);
    }

    void aConnectionDisabledInOneParentTendsToStaySo()
    {
        const auto disabledShare = [](const char* rate, u32 fitter, u32 other) {
            const auto options = optionsFrom({{"keep_disabled_rate", rate}, {"toggle_rate", "0"}},
                                             NeatOptions(problemOf(1, 1).as<Task>()));
            Connection a{0, 1, 1, fitter};
            Connection b{0, 1, 1, other};
            constexpr int children = 8000;
            int disabled = 0;
            for (int index = 0; index < children; ++index) {
                Connection gene{};
                Genome child{{}, {&gene, 0}};
                Random random(1, 1, index, Purpose::Check);
                Breeder(options, random, child).inherit({{}, {&a, 1}}, {{}, {&b, 1}});
                disabled += !gene.enabled;
            }
            return double(disabled) / children;
        };
        // A coin picks the parent, and the rule then takes three quarters of the other half.
        VERIFY_NEAR(disabledShare("0", 1, 0), 0.5, 0.02);
        VERIFY_NEAR(disabledShare("0.75", 1, 0), 0.875, 0.02);
        VERIFY_NEAR(disabledShare("0.75", 0, 1), 0.875, 0.02);
        QCOMPARE(disabledShare("0.75", 1, 1), 0);
        QCOMPARE(disabledShare("0.75", 0, 0), 1);
    }

    void neatPythonSettingsMayBeNone()
    {
        const auto settingsOf = [](const std::string& lines) {
            return makePlan({.input = "xor", .config = scratchFile("neat.cfg", "[NEAT]\n" + lines)})
                .setup.spec.settings;
        };
        QCOMPARE(settingsOf("seed = None\ntarget_num_species = none"), settingsOf(""));
        QCOMPARE(settingsOf("seed = 7").at("seed"), "7");
        QCOMPARE(settingsOf("target_num_species = 9").at("species"), "9");
        QCOMPARE(settingsOf("").at("keep_disabled_rate"), "0.75");
    }

    void noTaskChangesWhatANeatPythonFileMeans()
    {
        REQUIRE_REFERENCE_DATA();
        const auto settingsOf = [](const std::string& task) {
            Settings settings =
                makePlan({.input = task, .config = referenceData("neat-python-configs/xor.cfg")}).setup.spec.settings;
            settings.erase("episodes"); // neat-python leaves them to the fitness function.
            return settings;
        };
        const Settings plain = settingsOf("xor");
        for (const char* task : {"cartpole", "mountain-car", "double-pole", "double-pole-blind"}) {
            for (const auto& [key, value] : settingsOf(task))
                QVERIFY2(value == plain.at(key), (task + (" " + key)).c_str());
        }
    }

    void theSameChangeGetsTheSameNumber()
    {
        const NeatOptions options(problemOf(3, 2).as<Task>());
        const auto splitting = [&](int individual, int connection) {
            std::vector<Neuron> neurons(10);
            std::vector<Connection> connections(10);
            Genome genome{{neurons.data(), 0}, {connections.data(), 0}};
            Random random(1, individual, individual, Purpose::Check);
            Breeder breeder(options, random, genome);
            breeder.initialise();
            breeder.addNeuron(connection);
            std::vector<u64> innovations;
            for (const Connection& gene : genome.connections)
                innovations.push_back(gene.innovation());
            return innovations;
        };
        QCOMPARE(splitting(1, 4).size(), 8U);
        QCOMPARE(splitting(1, 4), splitting(2, 4));
        QVERIFY(splitting(1, 4) != splitting(1, 5));
    }

    void genomesStaySoundAndComputeTheirDefinition()
    {
        const auto evolution = evolutionOf(
            setupOf("xor", "neat", {{"population", "97"}, {"add_neuron_rate", "0.5"}, {"add_connection_rate", "0.6"}}));
        for (int generation = 5; generation <= 40; generation += 5) {
            evolve(*evolution, generation);
            const Archive checkpoint = evolution->checkpoint();
            const auto genomes = loaded<PackedGenomes>(checkpoint, "genomes");
            const auto fitness = loaded<std::vector<float>>(checkpoint, "scores.fitness");
            QVERIFY(isSound(genomes, 2, 1));
            QCOMPARE(genomes.size(), 97);
            for (int index = 0; index < 97; ++index) {
                double expected = 4;
                for (const int bits : {0, 1, 2, 3})
                    expected -= std::pow(valueOf(genomes[index], outputId(0, 1), {float(bits & 1), float(bits >> 1)}) -
                                             (bits == 1 || bits == 2),
                                         2);
                QVERIFY(std::abs(fitness[index] - expected) < 2e-3);
            }
            int members = 0;
            for (const SpeciesSummary& species : evolution->snapshot().as<NetworkSnapshot>().species)
                members += species.size;
            QCOMPARE(members, 97);
        }
        QVERIFY(genomesOf(*evolution).largest().neurons > 8);
    }

    void aSignatureNeverOverstatesADistance()
    {
        const auto evolution = evolutionOf(setupOf("xor", "neat", {{"population", "100"}, {"add_neuron_rate", "0.5"}}));
        evolve(*evolution, 40);
        const auto genomes = loaded<PackedGenomes>(evolution->checkpoint(), "genomes");
        for (const bool normalises : {false, true}) {
            const SpeciesOptions options{.weightCoefficient = 0, .normalises = normalises};
            double bounds = 0;
            double distances = 0;
            for (int pair = 0; pair < 100 * 100; ++pair) {
                const Network a = genomes.network(pair / 100);
                const Network b = genomes.network(pair % 100);
                const float bound = leastDistance(signatureOf(a.genome(), 2), signatureOf(b.genome(), 2), options);
                const float exact = distance(a.genome(), b.genome(), 2, options);
                QVERIFY(bound <= exact);
                bounds += bound;
                distances += exact;
            }
            QVERIFY(bounds > distances / 2);
        }
    }

    void nanRanksLast()
    {
        const auto evolution = createEvolution("neat", problemOf(2, 2), {{"population", "200"}}, openTestDevice());
        for (int generation = 1; generation <= 12; ++generation) {
            const Statistics row = evolve(*evolution, generation).front();
            QVERIFY(std::isfinite(row.top));
            QVERIFY(std::isfinite(row.best));
            QVERIFY(std::isfinite(row.mean));
        }
        const auto scores = loaded<Scores<Host>>(evolution->checkpoint(), "scores");
        QVERIFY(std::isnan(scores(199)));
        QVERIFY(
            std::ranges::is_partitioned(scores.ranking, [&](int index) { return !std::isnan(scores.fitness[index]); }));
    }

    void theThresholdSteersTheSpecies()
    {
        for (const int wanted : {5, 25}) {
            const auto history = evolve(
                *evolutionOf(setupOf("parity", "neat", {{"population", "500"}, {"species", std::to_string(wanted)}})),
                80);
            double mean = 0;
            for (const Statistics& row : std::span(history).last(40))
                mean += row.diversity / 40;
            QVERIFY2(std::abs(mean - wanted) < 0.3 * wanted, qPrintable(QString::number(mean)));
        }
    }

    /// On a GPU, a large population is sorted into species by another kernel than a small one.
    void aLargePopulationHasSoundSpecies()
    {
        const Setup setup = setupOf("xor", "neat", {{"population", "60000"}});
        const auto evolution = evolutionOf(setup);
        QVERIFY(evolve(*evolution, 8).back().diversity > 1);
        QVERIFY_THROWS_NO_EXCEPTION(evolutionOf(setup)->restore(evolution->checkpoint()));
    }

    void solvesXor()
    {
        int solved = 0;
        for (int seed = 1; seed <= 100; ++seed) {
            const auto evolution =
                evolutionOf(setupOf("xor", "neat", {{"population", "150"}, {"seed", std::to_string(seed)}}));
            evolve(*evolution, 300, {Target::Kind::Solved});
            const Network champion = evolution->snapshot().as<NetworkSnapshot>().network;
            const auto output = [&](float a, float b) { return valueOf(champion.genome(), outputId(0, 1), {a, b}); };
            solved += output(0, 0) < 0.5 && output(0, 1) > 0.5 && output(1, 0) > 0.5 && output(1, 1) < 0.5;
        }
        QVERIFY2(solved >= 95, qPrintable(QString::number(solved)));
    }

    void solvesCartPoleOnUnseenStarts()
    {
        for (int seed = 1; seed <= 10; ++seed) {
            const Setup setup = setupOf("cartpole", "neat", {{"population", "150"}, {"seed", std::to_string(seed)}});
            const auto evolution = evolutionOf(setup);
            evolve(*evolution, 300, {Target::Kind::Solved});
            QVERIFY(assess(setup.problem.as<Task>(), evolution->snapshot().as<NetworkSnapshot>().network, 100, 99,
                           *openTestDevice("cpu"))
                        .score >= 475);
        }
    }
};

EVOSCOPE_SUITE("neat", NeatTest)

}

#include "neat_test.moc"
