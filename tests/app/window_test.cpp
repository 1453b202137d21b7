#include "app/families/code/embedded_files.h"
#include "app/runs/run_folder.h"
#include "gpu/core/algorithms.h"
#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/faults.h"
#include "gpu/core/stopwatch.h"
#include "tests/app/window_driver.h"
#include "ui/panels/timeline.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>

namespace evoscope {

/// The life of a run in the window: starting, changing, saving, failing and closing.
class WindowTest : public WindowDriver {
    Q_OBJECT

    static qsizetype entries(const QString& folder) { return QDir(folder).entryList().size(); }

private Q_SLOTS:
    void init() { launch(); }
    void cleanup() { quit(); }

    void aDroppedTableIsLearntOnceItsColumnIsPicked()
    {
        std::string text = "kind,a,b,c\n";
        for (int row = 0; row < 40; ++row)
            text += (row % 2 ? "odd,1," : "even,2,") + std::to_string(row % 7) + "," + std::to_string(row % 5) + "\n";
        m_controller->open(scratchFile("kinds.csv", text));
        QTRY_VERIFY(window().findChild<QDialog*>());
        auto* picker = window().findChild<QDialog*>();
        for (QComboBox* box : picker->findChildren<QComboBox*>()) {
            if (box->findText("Examples to learn from") >= 0)
                QTest::keyClick(box, Qt::Key_End);
            else if (box->isVisible() && box->currentText() == "c")
                QTest::keyClick(box, Qt::Key_Home);
        }
        QTest::keyClick(picker, Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(window().scene().run && run().history.generations() > 0 &&
                                     run().history.rows().back().*validationColumn == 1,
                                 60'000);
        QCOMPARE(run().problem.as<Task>().outputs, (std::vector<std::string>{"even", "odd"}));
    }

    void aSavedTaskOffersARestartAndAStoredOneAsksFirst()
    {
        const std::string text(embeddedFiles().at("resources/tasks/template.cuh"));
        m_controller->start({.input = scratchFile("puck.cuh", "oops\n" + text),
                             .settings = {{"population", "20"}},
                             .stop = {{"generations", "2"}}},
                            0);
        QTRY_VERIFY_WITH_TIMEOUT(window().banner().text().contains("puck.cuh:1: "), 60'000);
        writeFile(scratchPath("puck.cuh"), text);
        QTRY_COMPARE(window().banner().text(), "puck.cuh has changed.");
        QTest::mouseClick(window().banner().findChild<QPushButton*>(), Qt::LeftButton);
        QVERIFY(reaches(State::Finished));
        QTRY_VERIFY(replayOf(window().scene()));

        const Path path = m_controller->front()->status.path;
        launch();
        m_controller->open(path);
        QVERIFY(reaches(State::Finished));
        QVERIFY(!networkOf(window().scene()).isEmpty());
        QVERIFY(!replayOf(window().scene()));
        press("F10");
        QVERIFY(window().findChild<QPlainTextEdit*>()->toPlainText().contains("struct Puck"));
        QCOMPARE(run().history.generations(), 2);
        window().findChild<QDialog*>()->accept();
        QTRY_COMPARE_WITH_TIMEOUT(run().history.generations(), 3, 60'000);
        QTRY_VERIFY(replayOf(window().scene()));
    }

    void aSlowLoadCanBeCancelled()
    {
        const Path script = scratchFile("slow.sh", "until [ -e \"$0.go\" ]; do sleep 0.1; done");
        m_controller->open("program:sh " + script.string());
        QTRY_VERIFY(window().banner().text().startsWith("Reading"));
        click(window().banner(), "Cancel");
        QVERIFY(!window().scene().run);
        scratchFile("slow.sh.go", "");
        QTRY_VERIFY(m_controller->sessions().empty());
        QCOMPARE(window().banner().text(), "");
    }

    void aFaultAtAnyStageIsExplainedAndTheRunGoesOn()
    {
        for (const auto& [algorithm, input] : algorithmCases({"xor", "random:60"})) {
            const Request request{.input = input,
                                  .algorithm = algorithm.name,
                                  .settings = {{"population", "20"}},
                                  .stop = {{"generations", "3"}, {"target", "none"}}};
            const std::vector<Statistics> expected = evolve(*evolutionOf(makePlan(request).setup), 3);
            for (const auto& [fault, cause] :
                 {std::pair{Fault::Allocation, "has no room"}, {Fault::Kernel, "kernel"}}) {
                for (i64 nth = 1, left = 0; left == 0; nth += 1 + nth / 3) {
                    injectFault(fault, nth);
                    m_controller->start(request, 0);
                    QVERIFY(comes([&] { return run().state == State::Failed || run().state == State::Finished; }));
                    left = injectFault(fault, 0);
                    QVERIFY2(left > 0 || window().banner().text().contains(cause),
                             qPrintable(window().banner().text()));
                    if (left == 0)
                        click(window().banner(), m_controller->front()->status.path.empty() ? "Try again" : "Go on");
                    QVERIFY(comes([&] { return run().state != State::Failed && run().history.generations() >= 3; }));
                    QVERIFY(isSameHistory({run().history.rows().begin(), run().history.rows().begin() + 3}, expected));
                    while (m_controller->front())
                        m_controller->close(*m_controller->front());
                    QVERIFY(comes([&] { return m_controller->sessions().empty(); }));
                }
            }
        }
    }

    void anExampleRunsAtItsPaceAndObeysTheKeys()
    {
        const Stopwatch stopwatch;
        QTest::mouseClick(window().welcome().findChildren<QAbstractButton*>("example").front(), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(run().history.generations() >= 3, 60'000);
        press("F5");
        QVERIFY(reaches(State::Paused));
        const i64 paused = run().history.generations();
        QVERIFY(double(paused) <= 2 + run().pace * stopwatch.seconds());
        QCOMPARE(window().scene().snapshot()->generation, paused);

        press("F10");
        QTRY_VERIFY(run().history.generations() > paused && run().state == State::Paused);
        QCOMPARE(run().history.generations(), paused + 1);
    }

    void settingsChangeLiveOrOnRestart()
    {
        m_controller->start(endless("xor", {{"population", "50"}}), 50);
        QTRY_VERIFY_WITH_TIMEOUT(run().history.generations() > 2, 60'000);
        type("survival", "7");
        QVERIFY(window().sidePanel().findChild<QLineEdit*>("survival")->property("invalid").toBool());
        type("survival", "0.5");
        QTRY_COMPARE(run().changes.size(), 1U);
        QCOMPARE(run().changes.begin()->second, (Settings{{"survival", "0.5"}}));

        type("population", "70");
        press("Ctrl+R");
        QTRY_VERIFY_WITH_TIMEOUT(run().name == "xor (2)" && run().history.generations() > 0, 60'000);
        QCOMPARE(run().history.rows()[0].evaluations, 70);
        QCOMPARE(run().settings.at("survival"), "0.5");
        QCOMPARE(window().scene().overlay().size(), 2U);
    }

    void aDroppedBadFileGetsABanner()
    {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(scratchFile("bad.tsp", "DIMENSION: <b>").c_str())});
        QDragEnterEvent enter(QPoint(9, 9), Qt::CopyAction, &data, {}, {});
        QDropEvent drop({9, 9}, Qt::CopyAction, &data, {}, {});
        QApplication::sendEvent(&window(), &enter);
        QApplication::sendEvent(&window(), &drop);
        QTRY_VERIFY(window().banner().text().contains("bad.tsp:1: DIMENSION must be"));
        QTRY_VERIFY(m_controller->sessions().empty());
    }

    void scrubbingAndZoomSurviveNewData()
    {
        m_controller->start(endless("random:100"), 100);
        QTRY_VERIFY_WITH_TIMEOUT(run().history.generations() > 20, 60'000);
        QTest::mouseClick(window().findChild<Timeline*>(), Qt::LeftButton, {}, {9, 10});
        ViewWidget& view = window().cards().activeView();
        view.repaint();
        press("+");
        const auto zoom = view.state().zoom;
        const i64 before = run().history.generations();
        QTRY_VERIFY(run().history.generations() > before + 10);
        QCOMPARE(window().scene().generation(), 1);
        QVERIFY(zoom);
        QVERIFY(view.state().zoom == zoom);

        press("Right");
        QVERIFY(window().scene().generation() > 1);
        press("Space");
        m_controller->front()->send(command::Pause());
        QTRY_VERIFY_WITH_TIMEOUT(!window().scene().cursor, 30'000);
    }

    void aRunIsSavedOpenedContinuedAndBranched()
    {
        const Path path = scratchPath("named.evo");
        m_controller->start({.input = "random:80",
                             .algorithm = "ga",
                             .settings = {{"local_search", "no"}},
                             .stop = {{"generations", "30"}}},
                            0);
        QVERIFY(reaches(State::Finished));
        const std::vector<Statistics> history = run().history.rows();
        QVERIFY(m_controller->front()->isUnsaved());
        m_controller->front()->send(command::SaveAs{path});
        QTRY_VERIFY(!m_controller->front()->isUnsaved());
        m_controller->close(*m_controller->front());

        m_controller->open(path);
        QVERIFY(reaches(State::Finished));
        QVERIFY(isSameHistory(run().history.rows(), history));
        press("F10");
        QTRY_COMPARE_WITH_TIMEOUT(run().history.generations(), 31, 60'000);

        m_controller->branch(12, {{"swap_rate", "1"}});
        QTRY_VERIFY_WITH_TIMEOUT(run().history.generations() > 30, 60'000);
        QCOMPARE(run().history.rows()[11].mean, history[11].mean);
        QVERIFY(run().history.rows()[12].mean != history[12].mean);
        m_controller->shutDown();
        QCOMPARE(RunReader(m_controller->front()->status.path).verify().history[11].mean, history[11].mean);
    }

    void aFileIsFollowedAndRecoveredAfterACrash()
    {
        const Path path = newKeptPath("crash");
        QProcess writer;
        writer.start(programPath(),
                     {"run", "xor", "--target", "none", "--seconds", "100", "--device", "cpu", "-o", path.c_str()});
        QTRY_VERIFY_WITH_TIMEOUT(exists(path), 60'000);
        m_controller->open(path);
        QVERIFY(reaches(State::Following));
        const i64 seen = run().history.generations();
        QTRY_VERIFY(run().history.generations() > seen);
        QVERIFY(crashedRuns().empty());
        writer.kill();
        writer.waitForFinished();
        QVERIFY(reaches(State::Finished));

        launch();
        QTRY_VERIFY(window().banner().text().contains("cut off"));
        QTest::mouseClick(window().banner().findChild<QPushButton*>(), Qt::LeftButton);
        QTRY_VERIFY(run().history.generations() > seen);
    }

    void aFinishedRunCountsAsOpenUntilItIsClosed()
    {
        m_controller->start({.input = "xor"}, 0);
        QVERIFY(reaches(State::Finished));
        const Path path = m_controller->front()->status.path;
        QVERIFY(exists(Path(path).replace_extension(".open")));
        m_controller->shutDown();
        QCOMPARE(std::ranges::count(crashedRuns(), path), 0);
        const auto leftByACrash = markOpen(path);
        QCOMPARE(std::ranges::count(crashedRuns(), path), 1);
    }

    void anUnsavedRunIsNotDroppedUnasked()
    {
        m_controller->start({.input = "xor"}, 0);
        QVERIFY(reaches(State::Finished));
        press("Ctrl+C");
        QVERIFY(!QApplication::clipboard()->image().isNull());
        answer([](QWidget& question) { click(question, "Cancel"); });
        QVERIFY(!window().close());
        answer([](QWidget& question) { click(question, "&Don't Save"); });
        QVERIFY(window().close());
    }

    void twoHundredRoundsLeaveNothingBehind()
    {
        m_controller->start(endless("xor", {{"population", "100"}}), 0);
        QVERIFY(reaches(State::Running));
        qsizetype threads = 0;
        qsizetype files = 0;
        for (int round = 0; round < 200; ++round) {
            Session* old = m_controller->front();
            old->send(round % 2 ? RunCommand(command::Pause()) : command::Step());
            if (round % 3 == 0)
                old->send(command::Continue());
            m_controller->restart(setupOf(round % 2 ? "cartpole" : "random:60", {}, {{"population", "30"}}).spec);
            m_controller->close(*old);
            if (round % 4 == 3)
                QTRY_VERIFY_WITH_TIMEOUT(run().history.generations() > 0 && m_controller->sessions().size() == 1,
                                         60'000);
            if (round == 19) {
                threads = entries("/proc/self/task");
                files = entries("/proc/self/fd");
            }
        }
        m_controller->close(*m_controller->front());
        QTRY_VERIFY(m_controller->sessions().empty());
        QVERIFY2(window().banner().text().isEmpty(), qPrintable(window().banner().text()));
        QVERIFY(entries("/proc/self/task") <= threads + describeCpu().processors);
        QVERIFY(entries("/proc/self/fd") <= files);
    }
};

EVOSCOPE_SUITE("window", WindowTest)

}

#include "window_test.moc"
