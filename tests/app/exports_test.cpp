#include "app/families/networks/c_header.h"
#include "app/families/networks/network_files.h"
#include "app/families/networks/onnx_file.h"
#include "app/io/json.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/networks/host_policy.h"
#include "tests/support.h"

#include <fmt/format.h>
#include <random>
#include <set>

namespace evoscope {

class ExportsTest : public QObject {
    Q_OBJECT

    using Names = std::vector<std::string>;
    using Inputs = std::vector<std::vector<std::vector<float>>>; ///< By step, episode and input.

    static constexpr int steps = 4;
    static constexpr int episodes = 25;
    static constexpr double tolerance = 1e-5;

    struct Case {
        std::string name;
        Task task;
        Network network;
        Inputs inputs;
    };

    /// Prints a line with all the outputs of a case, whose prefixes are P and p.
    static constexpr const char* cCase = R"(
        {{
            static const float inputs[{steps}][{episodes}][{P}_INPUTS] = {inputs};
            static float state[{episodes}][{P}_STATE + 1];
            float outputs[{P}_OUTPUTS];
            for (int step = 0; step < {steps}; ++step) {{
                for (int episode = 0; episode < {episodes}; ++episode) {{
                    #if {P}_STATE
                    {p}_run(inputs[step][episode], outputs, state[episode]);
                    #else
                    {p}_run(inputs[step][episode], outputs);
                    (void)state;
                    #endif
                    for (int i = 0; i < {P}_OUTPUTS; ++i)
                        printf("%.9g ", outputs[i]);
                }}
            }}
            puts("");
        }})";

    static Names awkwardNames()
    {
        return {"a \"b\" \\", "*/ /* // $ @ %s {}", "?\?/\n#error\r\t1", "größe 温度7", "", "'"};
    }

    static Task tableLike(Task task, bool hasClasses)
    {
        task.inputs = awkwardNames();
        task.inputs.resize(hasClasses ? 6 : 3);
        task.coding = Coding{{1, -2, 0, 0.5f, 3, 0}, {0.5f, 0.25f, 1, 2, 0.1f, 0}, {}, -3, 7};
        task.coding->means.resize(task.inputs.size());
        task.coding->scales.resize(task.inputs.size());
        if (hasClasses)
            task.coding->classes = {"\"no\"", "*/?\?/", "\\ü\n"};
        return task;
    }

    void addCase(const Task& task, const Network& network, float spread = 1)
    {
        std::normal_distribution<float> normal(0, spread);
        Inputs inputs(steps, std::vector(episodes, std::vector<float>(task.inputCount())));
        for (auto& batch : inputs) {
            for (auto& row : batch)
                std::ranges::generate(row, [&] { return task.coding && m_random() % 8 == 0 ? NAN : normal(m_random); });
        }
        m_cases.push_back({"case" + std::to_string(m_cases.size()), task, network, inputs});
    }

    /// Acrobot has six inputs and three outputs, and Pendulum three and one.
    void addEvolved(const std::string& problem, const std::string& algorithm, Settings settings, int generations)
    {
        settings.insert({{"population", "8"}, {"episodes", "1"}, {"seed", std::to_string(m_cases.size() + 1)}});
        const Setup setup = setupOf(problem, algorithm, settings);
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, generations);
        const Network champion = evolution->snapshot().as<NetworkSnapshot>().network;
        addCase(setup.problem.as<Task>(), champion);
        addCase(tableLike(setup.problem.as<Task>(), problem == "acrobot"), champion);
    }

    /// What the CPU back end computes, with every input multiplied by `factor`.
    static std::vector<float> outputsOf(const Case& each, float factor = 1)
    {
        const Task& task = each.task;
        std::vector<float> all(std::size_t(steps) * episodes * task.outputCount());
        HostPolicy policy(each.network, task.inputCount(), task.outputCount());
        for (int episode = 0; episode < episodes; ++episode) {
            for (int step = 0; step < steps; ++step) {
                std::vector<float> seen = each.inputs[step][episode];
                for (int input = 0; input < task.inputCount(); ++input)
                    seen[input] = factor * (task.coding ? task.coding->encode(input, seen[input]) : seen[input]);
                if (step == 0 || task.coding)
                    policy.reset();
                float* outputs = &all[std::size_t(step * episodes + episode) * task.outputCount()];
                policy(seen.data(), outputs);
                if (task.coding)
                    task.coding->decode(outputs);
                else if (!each.network.isDense())
                    confineOutputs(outputs, task.outputCount());
            }
        }
        return all;
    }

    /// Relative beyond 1, where floats lie further apart.
    static double errorOf(float actual, float expected)
    {
        if (!std::isfinite(actual) || !std::isfinite(expected))
            return std::isfinite(actual) == std::isfinite(expected) ? 0 : INFINITY;
        return std::abs(actual - expected) / std::max(1.0f, std::abs(expected));
    }

    /// Leaves out the outputs at a cliff, where the last bits of the inputs move the back end's own result as much.
    void compareWithTheBackEnd(const std::vector<std::vector<float>>& results) const
    {
        QCOMPARE(results.size(), m_cases.size());
        double largest = 0;
        std::size_t cliffs = 0;
        std::size_t total = 0;
        for (auto actual = results.begin(); const Case& each : m_cases) {
            const std::vector<float> expected = outputsOf(each);
            const std::vector<float> below = outputsOf(each, 1 - 5e-7f);
            const std::vector<float> above = outputsOf(each, 1 + 5e-7f);
            QCOMPARE(actual->size(), expected.size());
            for (std::size_t i = 0; i < expected.size(); ++i, ++total) {
                if (std::max(errorOf(below[i], expected[i]), errorOf(above[i], expected[i])) > tolerance)
                    ++cliffs;
                else
                    largest = std::max(largest, errorOf((*actual)[i], expected[i]));
            }
            QVERIFY2(largest < tolerance, fmt::format("{} is off by {}", each.name, largest).c_str());
            ++actual;
        }
        qInfo("Largest error %.2g; %zu of %zu outputs are at cliffs.", largest, cliffs, total);
        QVERIFY(cliffs < total / 20);
    }

    /// What the program prints, or else what went wrong. C is linked without the maths library.
    static QString compileAndRun(const std::string& includes, const std::string& body, const std::string& standard)
    {
        scratchFile("main.c", includes + "#include <math.h>\n#include <stdio.h>\nint main(void) {\n" + body + "\n}\n");
        Outcome outcome =
            runCommand(standard == "c99" ? "cc" : "c++",
                       {"-std=" + standard, "-Wall", "-Wextra", "-pedantic", "-Werror", "main.c", "-o", "main"});
        if (outcome.status == 0)
            outcome = runCommand(scratchPath("main").c_str(), {});
        return outcome.status == 0 ? outcome.output : "Failed: " + outcome.errors.left(2000);
    }

    std::mt19937 m_random{1};
    std::vector<Case> m_cases;

private Q_SLOTS:
    void initTestCase()
    {
        for (const std::string& activation : activationNames()) {
            for (const char* recurrent : {"false", "true"})
                addEvolved(recurrent[0] == 't' ? "acrobot" : "pendulum", "neat",
                           {{"activation", activation},
                            {"recurrent", recurrent},
                            {"initial_hidden", "3"},
                            {"initial_connections", "0.7"},
                            {"add_connection_rate", "1"},
                            {"add_neuron_rate", "0.5"},
                            {"activation_rate", "0.1"},
                            {"toggle_rate", "0.05"},
                            {"response_spread", "0.3"},
                            {"elitism", "0"}},
                           6);
        }
        for (const char* hidden : {"0", "5", "40,9,3"}) {
            for (const char* recurrent : {"false", "true"}) {
                addEvolved("acrobot", "es", {{"hidden", hidden}, {"recurrent", recurrent}, {"normalise", "true"}}, 3);
                addEvolved("pendulum", hidden[1] ? "es" : "cmaes",
                           {{"hidden", hidden}, {"recurrent", recurrent}, {"normalise", "false"}}, 3);
            }
        }

        // Each function alone over a wide range, beside a neuron with no connections.
        const Task plain{.inputs = {"x"}, .outputs = {"y", "constant"}};
        const u32 first = outputId(0, 2);
        for (u32 function = 0; function < u32(Activation::Count); ++function) {
            const Network network{
                {{0}, {first, 0, 1, Activation(function)}, {first + 1, 0.3f, 2, Activation(function)}},
                {{0, first, 1}}};
            for (const float spread : {0.5f, 10.0f})
                addCase(plain, network, spread);
        }
        addCase(plain, {.layers = {1, 2}, .weights = {1, -3, 0, 0}}, 3);
        addCase(plain, {.layers = {1, 2}, .weights = {INFINITY, 1e-42f, 3e38f, -INFINITY}});
        addCase(plain, {{{0}, {first, 0, 1, Activation::Sigmoid}, {first + 1, NAN}}, {{0, first, -INFINITY}}});
    }

    void theCasesHoldEveryKindOfGene()
    {
        std::set<std::string> kinds;
        for (const Case& each : m_cases) {
            for (const Neuron& neuron : each.network.neurons) {
                if (!neuron.isInput() && !neuron.isOutput() && neuron.response != 1)
                    kinds.insert(activationNames()[u32(neuron.activation)]);
            }
            for (const Connection& link : each.network.connections)
                kinds.insert(!link.enabled          ? "off"
                             : link.from == link.to ? "loop"
                             : link.isRecurrent()   ? "back"
                                                    : "on");
            if (!each.network.inputMeans.empty())
                kinds.insert("scaled");
        }
        QCOMPARE(kinds.size(), activationNames().size() + 5);
    }

    void headersComputeWhatTheBackEndDoes()
    {
        std::string includes;
        std::string body;
        for (const Case& each : m_cases) {
            scratchFile(each.name + ".h", writeCHeader(each.name, each.task, each.network));
            includes += fmt::format("#include \"{0}.h\"\n#include \"{0}.h\"\n", each.name);
            QString inputs = QString::fromStdString(toText(Json(each.inputs)));
            inputs.replace('[', '{').replace(']', '}').replace("null", "NAN");
            body += fmt::format(fmt::runtime(cCase), fmt::arg("p", each.name),
                                fmt::arg("P", "CASE" + each.name.substr(4)), fmt::arg("steps", steps),
                                fmt::arg("episodes", episodes), fmt::arg("inputs", inputs.toStdString()));
        }
        const QString printed = compileAndRun(includes, body, "c99");
        QVERIFY2(!printed.startsWith("Failed"), qPrintable(printed));
        std::vector<std::vector<float>> results;
        for (const QString& line : printed.split('\n', Qt::SkipEmptyParts)) {
            results.emplace_back();
            for (const QString& word : line.split(' ', Qt::SkipEmptyParts))
                results.back().push_back(parseReal(word.toStdString()).value_or(NAN));
        }
        compareWithTheBackEnd(results);
        QCOMPARE(compileAndRun(includes, body, "c++11"), printed);
    }

    void namesInAHeaderStayText()
    {
        const Task task = tableLike({.outputs = {"a", "b", std::string(5000, 'c')}}, true);
        const Network network{.layers = {6, 3}, .weights = std::vector<float>(21)};
        const QString expected =
            QString::fromStdString(joined(task.inputs, "") + joined(task.coding->classes, "") + std::string(4095, 'c'));
        for (const auto& [name, prefix] : std::map<std::string, std::string>{
                 {"My  */ table (1)", "my_table_1"}, {"3d", "network_3d"}, {"温度", "network"}}) {
            scratchFile("names.h", writeCHeader(name, task, network));
            const std::string body = fmt::format("for (int i = 0; i < 6; ++i) fputs({0}_input_name(i), stdout);\n"
                                                 "for (int i = 0; i < 3; ++i) fputs({0}_class_name(i), stdout);\n"
                                                 "fputs({0}_output_name(2), stdout);",
                                                 prefix);
            QCOMPARE(compileAndRun("#include \"names.h\"\n", body, "c99"), expected);
        }
    }

    void onnxRuntimeComputesWhatTheBackEndDoes()
    {
        REQUIRE_PYTHON();
        Names files;
        for (const Case& each : m_cases) {
            files.push_back(scratchFile(each.name + ".onnx", writeOnnx(each.task, each.network)));
            files.push_back(scratchFile(each.name + ".json", toText(Json(each.inputs))));
        }
        const Outcome outcome = runPython("app/run_onnx.py", files);
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        std::vector<std::vector<float>> results;
        for (const Json& model : Json::parse(outcome.output.toStdString())) {
            const Task& task = m_cases.at(results.size()).task;
            QCOMPARE(model["names"].value("inputs", Names()), task.inputs);
            QCOMPARE(model["names"].value("outputs", Names()), task.outputs);
            QCOMPARE(model["names"].value("classes", Names()), task.coding ? task.coding->classes : Names());
            QVERIFY(!task.coding || model["has_state"] == false);
            results.emplace_back();
            for (const Json& value : model["outputs"])
                results.back().push_back(value.is_null() ? NAN : value.get<float>());
        }
        compareWithTheBackEnd(results);
    }

    void jsonHoldsATablesCoding()
    {
        for (const auto& [name, task, network, inputs] : m_cases) {
            const Json json = Json::parse(writeNetworkJson(task, network));
            QCOMPARE(json.contains("coding"), task.coding.has_value());
            if (!task.coding)
                continue;
            const Json& coding = json["coding"];
            QVERIFY(coding["means"] == task.coding->means);
            QVERIFY(coding["scales"] == task.coding->scales);
            QCOMPARE(coding.value("classes", Names()), task.coding->classes);
            QVERIFY(coding.contains("classes") ||
                    (coding["offset"] == task.coding->offset && coding["gain"] == task.coding->gain));
        }
    }

    void theCommandLineWritesBothFormats()
    {
        QCOMPARE(runProgram({"run", "xor", "--device", "cpu", "-o", "xor.evo", "--best", "xor.h"}).status, 0);
        const std::string body = "for (int i = 0; i < 4; ++i) {\n"
                                 "    float bits[XOR_INPUTS] = {i / 2, i % 2}, out[XOR_OUTPUTS];\n"
                                 "    xor_run(bits, out);\n"
                                 "    printf(\"%d\", out[0] > 0.5f);\n"
                                 "}";
        QCOMPARE(compileAndRun("#include \"xor.h\"\n", body, "c99"), "0110");
        QCOMPARE(runProgram({"export", "xor.evo", "-o", "xor.onnx"}).status, 0);
        QVERIFY(readFile(scratchPath("xor.onnx")).find("next_state") == std::string::npos);
    }

    void aChampionBalancesGymnasiumsPole()
    {
        REQUIRE_PYTHON();
        for (const std::string algorithm : {"neat", "es"}) {
            const std::string model = algorithm + ".onnx";
            QCOMPARE(runProgram({"run", "cartpole", "--algorithm", algorithm, "--device", "cpu", "--set",
                                 "population=100", "--best", model})
                         .status,
                     0);
            const Outcome outcome = runPython("app/play_cartpole.py", {model, "100"});
            QVERIFY2(outcome.number("score") >= 475, qPrintable(outcome.output + outcome.errors));
            qInfo("%s scores %g.", algorithm.c_str(), outcome.number("score"));
        }
    }
};

EVOSCOPE_SUITE("exports", ExportsTest)

}

#include "exports_test.moc"
