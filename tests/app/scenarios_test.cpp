#include "gpu/core/text.h"
#include "gpu/tasks/replay.h"
#include "tests/app/window_driver.h"

#include <QSpinBox>
#include <QTableWidget>
#include <fmt/format.h>
#include <numbers>

namespace evoscope {

/// Whole jobs, from the welcome screen to a file, by clicking and typing.
class ScenariosTest : public WindowDriver {
    Q_OBJECT

    static void confirm(QWidget& dialog) { QTest::keyClick(&dialog, Qt::Key_Return); }

    void exportData(const Path& path, const QString& kind)
    {
        answerWithFile(path, kind);
        press("Ctrl+Shift+E");
    }

private Q_SLOTS:
    void init() { launch(); }
    void cleanup() { quit(); }

    void routeASpreadsheetOfStopsAndExportTheMap()
    {
        constexpr int stops = 23; // On a circle, so the shortest route goes round it.
        std::string sheet = "\xef\xbb\xbfName;Latitude;Longitude\r\n";
        for (int row = 0; row < stops; ++row) {
            const double angle = row * 7 % stops * 2 * std::numbers::pi / stops;
            sheet +=
                fmt::format("Hof {};{:.5f};{:.5f}\r\n", row * 7 % stops, 48 + std::sin(angle), 11 + std::cos(angle));
        }
        std::ranges::replace(sheet, '.', ',');
        answerWithFile(scratchFile("farms.csv", sheet));
        click(window().welcome(), "Open a file");
        QVERIFY(reaches(State::Finished));

        answer(confirm);
        answerWithFile(scratchPath("map.png"));
        press("Ctrl+E");
        const QImage map(scratchPath("map.png").c_str());
        const auto* pixels = reinterpret_cast<const QRgb*>(map.constBits());
        QVERIFY(std::count(pixels, pixels + map.sizeInBytes() / 4, window().scene().theme->accent().rgb()) > 2000);

        exportData(scratchPath("route.csv"), "Route as a table");
        std::vector<int> order;
        for (const auto& match :
             QRegularExpression("Hof (\\d+)").globalMatch(readFile(scratchPath("route.csv")).c_str()))
            order.push_back(match.captured(1).toInt());
        QVERIFY(order.size() >= stops);
        for (int leg = 1; leg < stops; ++leg)
            QVERIFY(std::abs(order[leg] - order[leg - 1]) % (stops - 2) == 1);
    }

    void balanceAPoleThenRewindBranchAndCompare()
    {
        click(window().welcome(), "Balance a pole");
        QVERIFY(comes([&] { return run().isLoaded(); }));
        for (int faster = 0; faster < 4; ++faster)
            press("]");
        QVERIFY(reaches(State::Finished));
        QCOMPARE(run().outcome, "Solved");
        QTRY_VERIFY(askForReplay(window().scene()).isCurrent);
        QCOMPARE(replayOf(window().scene())->frames.size(), 500U);
        press("F5");
        QVERIFY(comes([&] { return run().state == State::Running && run().history.generations() >= 5; }));
        press("F5");
        QVERIFY(reaches(State::Paused));
        const std::vector<Statistics> trunk = run().history.rows();

        press("Home");
        press("Right");
        const i64 fork = window().scene().generation();
        QVERIFY(fork > 0);
        QVERIFY(fork < i64(trunk.size()));
        answer([](QWidget& dialog) { enter(dialog.findChild<QLineEdit*>("weight_power"), "5"); });
        press("Ctrl+B");
        QVERIFY(comes([&] { return run().name.contains("from") && run().isLoaded(); }));
        QVERIFY(comes([&] { return run().history.generations() > fork; }));
        QCOMPARE(run().history.at(fork).mean, trunk[fork - 1].mean);
        QVERIFY(run().history.at(fork + 1).mean != trunk[fork].mean);
        QCOMPARE(window().scene().overlay().size(), 2U);
    }

    void learnATableAndExportTheNetwork()
    {
        std::string text = "length,width,colour\n";
        for (int row = 0; row < 60; ++row)
            text += fmt::format("{},{},{}\n", row % 7 + 10 * (row % 2), row % 5, row % 2 ? "red" : "green");
        answerWithFile(scratchFile("leaves.csv", text));
        answer(confirm);
        QVERIFY(command("learn table"));
        QVERIFY(comes([&] {
            const i64 shown =
                window().scene().run && window().scene().snapshot() ? window().scene().snapshot()->generation : 0;
            return shown > 0 && shown <= run().history.generations() && run().history.at(shown).*trainingColumn == 1 &&
                   run().history.at(shown).*validationColumn == 1;
        }));
        exportData(scratchPath("leaves.h"), "Network as a C");
        scratchFile("leaves.c", R"(#include "leaves.h"
            int main(void)
            {
                float red[] = {15, 2}, green[] = {1, 2}, a[2], b[2];
                leaves_run(red, a);
                leaves_run(green, b);
                return !(a[1] > a[0] && b[0] > b[1]);
            })");
        const Outcome outcome = runCommand("sh", {"-c", "cc leaves.c -o leaves -lm && ./leaves"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
    }

    void sweepAndTuneAndWatchATrial()
    {
        m_controller->start({.input = "xor", .settings = {{"population", "40"}}, .stop = {{"generations", "3"}}}, 0);
        QVERIFY(reaches(State::Finished));
        const auto begin = [&](QAction* action, const std::string& output, int count) {
            action->trigger();
            auto* dialog = window().findChildren<QDialog*>().back();
            dialog->findChildren<QLineEdit*>(Qt::FindDirectChildrenOnly).back()->setText(scratchPath(output).c_str());
            for (QSpinBox* box : dialog->findChildren<QSpinBox*>())
                box->setValue(box->objectName() == "--evaluations" ? 400 : count);
            QTest::keyClick(dialog, Qt::Key_Return);
        };
        begin(window().commands().newSweep, "sweep", 2);
        QTRY_COMPARE_WITH_TIMEOUT(window().compare().status(), "6 runs", 60'000);
        QCOMPARE(window().workspace(), &window().compare());
        QCOMPARE(window().compare().table().item(2, 0)->text(), "80");
        window().compare().plots().repaint();
        press("+");
        QVERIFY(window().compare().plots().state().zoom);
        QVERIFY(command("by seconds"));
        QVERIFY(!window().compare().plots().state().zoom);

        begin(window().commands().newStudy, "study.evo", 3);
        QTRY_VERIFY_WITH_TIMEOUT(window().tune().status().startsWith("On fresh seeds"), 60'000);
        QTableWidget& trials = window().tune().table();
        QCOMPARE(trials.rowCount(), 3);
        trials.setCurrentCell(1, 0);
        QTest::keyClick(&trials, Qt::Key_Return);
        QVERIFY(reaches(State::Finished));
        QVERIFY(!window().workspace());
        QCOMPARE(QString::fromStdString(run().settings.at("population")), trials.item(1, 2)->text());
    }

    void quitInTheMiddleAndComeBack()
    {
        click(window().welcome(), "Untangle a tour");
        QVERIFY(comes([&] { return run().history.generations() > 3; }));
        const auto sideView = [&]() -> ViewWidget& { return window().cards().widget(1)->findChild<Card*>()->view(); };
        sideView().setFocus();
        QVERIFY(command("show card scores"));
        press("Ctrl+D");
        const Theme* theme = window().scene().theme;
        const Setup setup = *m_controller->front()->setup;
        answer([](QWidget& question) { click(question, "&Save"); });
        answerWithFile(scratchPath("halfway.evo"));
        press("Ctrl+Q");
        QVERIFY(window().isHidden());

        launch();
        QCOMPARE(window().scene().theme, theme);
        click(window().welcome(), "halfway.evo");
        QVERIFY(reaches(State::Finished));
        QCOMPARE(sideView().kind()->name, "histogram");
        const i64 halfway = run().history.generations();
        press("F5");
        QVERIFY(comes([&] { return halfway > 3 && run().history.generations() > halfway; }));
        QVERIFY(isSameHistory(run().history.rows(), evolve(*evolutionOf(setup), run().history.generations())));
    }

    void exportEveryGenerationOfALongRun()
    {
        m_controller->start({.input = "random:5",
                             .algorithm = "ga",
                             .settings = {{"population", "2"}, {"local_search", "no"}},
                             .stop = {{"generations", "40000"}}},
                            0);
        QVERIFY(reaches(State::Finished));
        QVERIFY(comes([&] { return run().deviceBytes == 0; }));
        QVERIFY(!run().history.hasEveryGeneration());
        exportData(scratchPath("long.csv"), "History");
        const std::string text = readFile(scratchPath("long.csv"));
        QCOMPARE(std::ranges::count(text, '\n'), 40'001);
        QCOMPARE(runProgram({"export", m_controller->front()->status.path, "-o", "again.csv"}).status, 0);
        QVERIFY(readFile(scratchPath("again.csv")) == text);
    }
};

EVOSCOPE_SUITE("scenarios", ScenariosTest)

}

#include "scenarios_test.moc"
