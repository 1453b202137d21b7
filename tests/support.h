#pragma once

#include "app/families/inputs.h"
#include "app/families/request.h"
#include "app/families/run_reader.h"
#include "gpu/networks/family.h"
#include "gpu/tours/family.h"

#include <QTest>
#include <span>

/// Makes `evoscope_tests NAME` run this class.
#define EVOSCOPE_SUITE(name, Class)                                                                                    \
    static const bool is##Class##Listed =                                                                              \
        evoscope::addSuite(name, [] { return std::unique_ptr<QObject>(new (Class)); });

#define REQUIRE_REFERENCE_DATA()                                                                                       \
    if (evoscope::referenceData().empty())                                                                             \
    QSKIP("EVOSCOPE_REFERENCE_DATA is not set.")

#define REQUIRE_PYTHON()                                                                                               \
    if (evoscope::pythonPath().isEmpty())                                                                              \
    QSKIP("EVOSCOPE_PYTHON does not name a Python with the packages of tests/requirements.txt.")

/// Checks that `expression` throws an InputError whose message holds `fragment`.
#define VERIFY_REFUSED(expression, fragment)                                                                           \
    do {                                                                                                               \
        const QString message = evoscope::refusalOf([&] { expression; });                                              \
        QVERIFY2(message.contains(fragment), qPrintable(message));                                                     \
    } while (false)

#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    QVERIFY2(std::abs((actual) - (expected)) <= (tolerance),                                                           \
             qPrintable(QString("%1 is not %2").arg(actual, 0, 'g', 16).arg(expected, 0, 'g', 16)))

namespace evoscope {

bool addSuite(const std::string& name, std::unique_ptr<QObject> (*make)());

/// The device that this run of the suite is for: cpu or cuda.
const std::string& testDevice();
std::unique_ptr<Stream> openTestDevice(const std::string& name = testDevice(), int threads = 0);

/// Empty if there is none.
Path referenceData(const std::string& file = {});

/// In a folder that is removed when the tests end.
Path scratchPath(const std::string& name);
Path scratchFile(const std::string& name, std::string_view content);

QString refusalOf(const std::function<void()>& work);

Setup setupOf(const std::string& input, const std::string& algorithm = {}, const Settings& settings = {});

struct AlgorithmCase {
    Algorithm algorithm;
    std::string input;
};

/// Every family's algorithms, each with one of these inputs or else with its family's typical one.
std::vector<AlgorithmCase> algorithmCases(const std::vector<std::string>& inputs);

std::unique_ptr<Evolution> evolutionOf(const Setup& setup, std::unique_ptr<Stream> stream = openTestDevice());

/// Advances to `generation` or the target, through any convergence.
std::vector<Statistics> evolve(Evolution& evolution, i64 generation, Target target = {Target::Kind::None});

/// Bit for bit, but for the seconds.
bool isSameHistory(const std::vector<Statistics>& a, const std::vector<Statistics>& b);

struct Outcome {
    int status;
    QString output;
    QString errors;

    double number(const char* key) const;
    QString text(const char* key) const;
};

QString programPath();

/// An interpreter with the packages of tests/requirements.txt. Empty if there is none.
QString pythonPath();

/// In the scratch folder.
Outcome runCommand(const QString& command, const std::vector<std::string>& arguments);

/// `script` is relative to tests/.
Outcome runPython(const std::string& script, std::vector<std::string> arguments);

/// Runs the real program, without a display.
Outcome runProgram(const std::vector<std::string>& arguments);

}
