#include "tests/support.h"

#include "app/desktop/display.h"
#include "app/families/family_io.h"
#include "gpu/core/algorithms.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace evoscope {
namespace {

std::map<std::string, std::unique_ptr<QObject> (*)()>& suites()
{
    static std::map<std::string, std::unique_ptr<QObject> (*)()> all;
    return all;
}

}

bool addSuite(const std::string& name, std::unique_ptr<QObject> (*make)())
{
    return suites().emplace(name, make).second;
}

const std::string& testDevice()
{
    static const std::string name = qEnvironmentVariable("EVOSCOPE_TEST_DEVICE", "cpu").toStdString();
    return name;
}

std::unique_ptr<Stream> openTestDevice(const std::string& name, int threads)
{
    return openDevice({name, threads}).stream;
}

Path referenceData(const std::string& file)
{
    const Path folder = qEnvironmentVariable("EVOSCOPE_REFERENCE_DATA").toStdString();
    return folder.empty() ? folder : folder / file;
}

Path scratchPath(const std::string& name)
{
    static const QTemporaryDir folder;
    return folder.filePath(QString::fromStdString(name)).toStdString();
}

Path scratchFile(const std::string& name, std::string_view content)
{
    writeFile(scratchPath(name), content);
    return scratchPath(name);
}

QString refusalOf(const std::function<void()>& work)
{
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(it was accepted)";
}

Setup setupOf(const std::string& input, const std::string& algorithm, const Settings& settings)
{
    return makePlan({.input = input, .algorithm = algorithm, .settings = settings}).setup;
}

std::vector<AlgorithmCase> algorithmCases(const std::vector<std::string>& inputs)
{
    std::vector<AlgorithmCase> cases;
    for (const FamilyIo& io : families()) {
        const auto given = std::ranges::find(inputs, io.family,
                                             [](const std::string& input) { return setupOf(input).problem.family; });
        for (const Algorithm& algorithm : io.family->algorithms) {
            const bool isGiven = given != inputs.end() && algorithm.suits(setupOf(*given).problem);
            cases.push_back({algorithm, isGiven ? *given : typicalProblemFor(io, algorithm)});
        }
    }
    return cases;
}

std::unique_ptr<Evolution> evolutionOf(const Setup& setup, std::unique_ptr<Stream> stream)
{
    return createEvolution(setup.spec.algorithm, setup.problem, setup.spec.settings, std::move(stream));
}

std::vector<Statistics> evolve(Evolution& evolution, i64 generation, Target target)
{
    std::vector<Statistics> history;
    while (evolution.progress().generation < generation &&
           !target.isReached(evolution.progress(), evolution.maximizes())) {
        const std::vector<Statistics> rows = evolution.advance(generation - evolution.progress().generation, target);
        history.insert(history.end(), rows.begin(), rows.end());
    }
    return history;
}

bool isSameHistory(const std::vector<Statistics>& a, const std::vector<Statistics>& b)
{
    return std::ranges::equal(a, b, [](const Statistics& left, const Statistics& right) {
        return std::ranges::all_of(statisticsColumns, [&](const NamedColumn& column) {
            const double x = left.*column.member;
            const double y = right.*column.member;
            return column.member == &Statistics::seconds || x == y || (std::isnan(x) && std::isnan(y));
        });
    });
}

double Outcome::number(const char* key) const
{
    return QJsonDocument::fromJson(output.toUtf8())[key].toDouble(NAN);
}

QString Outcome::text(const char* key) const
{
    return QJsonDocument::fromJson(output.toUtf8())[key].toString();
}

QString programPath()
{
    return QCoreApplication::applicationDirPath() + "/evoscope";
}

QString pythonPath()
{
    return qEnvironmentVariable("EVOSCOPE_PYTHON");
}

Outcome runCommand(const QString& command, const std::vector<std::string>& arguments)
{
    QStringList list;
    for (const std::string& argument : arguments)
        list << QString::fromStdString(argument);
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(scratchPath("")));
    process.start(command, list);
    if (!process.waitForStarted())
        return {-1, {}, command + ": " + process.errorString()};
    process.waitForFinished(200'000);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

Outcome runPython(const std::string& script, std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(), EVOSCOPE_SOURCE_DIR "/tests/" + script);
    return runCommand(pythonPath(), arguments);
}

Outcome runProgram(const std::vector<std::string>& arguments)
{
    return runCommand(programPath(), arguments);
}

}

/// evoscope_tests SUITE [QtTest's options]. EVOSCOPE_TEST_DEVICE=cuda runs it on the GPU.
int main(int count, char** arguments)
{
    using namespace evoscope;
    constexpr int skipped = 77;
    if (count < 2 || !suites().contains(arguments[1])) {
        for (const auto& suite : suites())
            std::puts(suite.first.c_str());
        return count < 2 ? 0 : 2;
    }
    if (const DeviceInfo gpu = testDevice() == "cpu" ? DeviceInfo() : listDevices()[1]; !gpu.obstacle.empty()) {
        std::printf("Skipped: %s\n", gpu.obstacle.c_str());
        return skipped;
    }
    qputenv("XDG_DATA_HOME", scratchPath("data").c_str());
    qputenv("XDG_CACHE_HOME", scratchPath("cache").c_str());
    qputenv("XDG_CONFIG_HOME", scratchPath("config").c_str());
    qputenv("QTEST_FUNCTION_TIMEOUT", "900000");
    startWidgets(false);
    const int failures = QTest::qExec(suites().at(arguments[1])().get(), count - 1, arguments + 1);
    stopWidgets();
    return failures == 0 ? 0 : 1;
}
