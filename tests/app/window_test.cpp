#include "app/runs/run_folder.h"
#include "app/session/documents.h"
#include "app/session/task_editing.h"
#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/stopwatch.h"
#include "tests/support.h"
#include "ui/panels/timeline.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>
#include <QToolBar>

namespace evoscope {

/// The real window, controller and workers, driven as a user would.
class WindowTest : public QObject {
    Q_OBJECT

    using State = RunData::State;

    std::unique_ptr<Controller> m_controller;

    MainWindow& window() const { return m_controller->window(); }
    const RunData& run() const { return *window().scene().run; }
    void press(const QString& keys) const { QTest::keySequence(&window(), keys); }

    bool reaches(State state) const
    {
        return QTest::qWaitFor([&] { return window().scene().run && run().state == state; }, 60'000);
    }

    void type(const QString& key, const QString& text) const
    {
        auto* edit = window().sidePanel().findChildren<QLineEdit*>(key).back();
        edit->selectAll();
        QTest::keyClicks(edit, text);
        QTest::keyClick(edit, Qt::Key_Return);
    }

    static Request endless(const std::string& input, const Settings& settings = {})
    {
        return {.input = input, .settings = settings, .stop = {{"seconds", "1000"}, {"target", "none"}}};
    }

    static qsizetype entries(const QString& folder) { return QDir(folder).entryList().size(); }

private Q_SLOTS:
    void init()
    {
        m_controller = std::make_unique<Controller>(DeviceRequest{testDevice()});
        window().show();
        window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
        QCOMPARE(window().size(), QSize(1280, 720));
    }

    void cleanup() { m_controller = nullptr; }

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
                                     run().history.rows().back().validation == 1,
                                 60'000);
        QCOMPARE(run().problem.task->outputs, (std::vector<std::string>{"even", "odd"}));
    }

    void aSavedTaskOffersARestartAndAStoredOneAsksFirst()
    {
        QFile source(":/resources/tasks/template.cuh");
        QVERIFY(source.open(QIODevice::ReadOnly));
        const std::string text = source.readAll().toStdString();
        connectTaskEditing(*m_controller);
        m_controller->start({.input = scratchFile("puck.cuh", "oops\n" + text),
                             .settings = {{"population", "20"}},
                             .stop = {{"generations", "2"}}},
                            0);
        QTRY_VERIFY_WITH_TIMEOUT(window().banner().text().contains("puck.cuh:1: "), 60'000);
        writeFile(scratchPath("puck.cuh"), text);
        QTRY_COMPARE(window().banner().text(), "puck.cuh has changed.");
        QTest::mouseClick(window().banner().findChild<QPushButton*>(), Qt::LeftButton);
        QVERIFY(reaches(State::Finished));
        QVERIFY(window().scene().replay());

        const Path path = m_controller->front()->status.path;
        init();
        m_controller->open(path);
        QVERIFY(reaches(State::Finished));
        QVERIFY(!window().scene().network().isEmpty() && !window().scene().replay());
        press("F10");
        QVERIFY(window().findChild<QPlainTextEdit*>()->toPlainText().contains("struct Puck"));
        QCOMPARE(run().history.generations(), 2);
        window().findChild<QDialog*>()->accept();
        QTRY_COMPARE_WITH_TIMEOUT(run().history.generations(), 3, 60'000);
        QVERIFY(window().scene().replay());
    }

    void aRunIsSweptAndTunedAndATrialIsWatched()
    {
        m_controller->start({.input = "xor", .settings = {{"population", "40"}}, .stop = {{"generations", "3"}}}, 0);
        QVERIFY(reaches(State::Finished));
        const auto begin = [&](QAction* action, const std::string& output, int count) {
            action->trigger();
            auto* dialog = window().findChildren<QDialog*>().back();
            dialog->findChildren<QLineEdit*>(Qt::FindDirectChildrenOnly).back()->setText(scratchPath(output).c_str());
            for (QSpinBox* box : dialog->findChildren<QSpinBox*>())
                box->setValue(box->objectName() == "--generations" ? 10 : count);
            QTest::keyClick(dialog, Qt::Key_Return);
        };
        begin(window().commands().newSweep, "sweep", 2);
        QTRY_COMPARE_WITH_TIMEOUT(window().compare().status(), "6 runs", 60'000);
        QCOMPARE(window().workspace(), &window().compare());
        QCOMPARE(window().compare().table().item(2, 0)->text(), "80");

        begin(window().commands().newStudy, "study.evo", 3);
        QTRY_VERIFY_WITH_TIMEOUT(window().tune().status().startsWith("On fresh seeds"), 60'000);
        QTableWidget& trials = window().tune().table();
        QCOMPARE(trials.rowCount(), 3);
        trials.setCurrentCell(1, 0);
        QTest::keyClick(&trials, Qt::Key_Return);
        QVERIFY(reaches(State::Finished) && !window().workspace());
        QCOMPARE(QString::fromStdString(run().settings.at("population")), trials.item(1, 2)->text());
    }

    void thePaletteFindsACommandAndEveryViewHasItsNumbers()
    {
        const Path table = scratchFile("sums.csv", "a,b,y\n1,2,3.5\n2,5,7.5\n4,1,5.5\n0,0,0.5\n3,3,6.5\n");
        for (const auto& [input, settings] :
             {std::pair<std::string, Settings>{table, {{"label", "y"}}}, {"xor", {}}, {"random:12", {}}}) {
            m_controller->start({.input = input, .settings = settings, .stop = {{"generations", "2"}}}, 0);
            QVERIFY(reaches(State::Finished));
            for (const ViewKind& kind : viewKinds()) {
                const DataGrid grid = kind.suits(run()) ? kind.tabulate(window().scene()) : DataGrid{.rows = -1};
                QVERIFY2(grid.rows != 0, qPrintable(kind.name));
                for (i64 row = 0; row < grid.rows; ++row)
                    QCOMPARE(grid.row(row).size(), grid.headings.size());
            }
        }
        press("Ctrl+K");
        auto* query = window().findChild<QDialog*>()->findChild<QLineEdit*>();
        QTest::keyClicks(query, "numb sho");
        QTest::keyClick(query, Qt::Key_Return);
        const auto grid = [&] {
            return window().findChild<QDialog*>() ? window().findChild<QDialog*>()->findChild<QTableView*>() : nullptr;
        };
        QTRY_VERIFY(grid());
        const QAbstractItemModelTester tester(grid()->model());
        double length = 0;
        for (int row = 0; row < grid()->model()->rowCount(); ++row)
            length += QLocale().toDouble(grid()->model()->index(row, 2).data().toString());
        QCOMPARE(length, run().history.rows().back().best);
    }

    void theWholeToolbarFits() { QVERIFY(window().findChild<QToolBar*>()->sizeHint().width() <= window().width()); }

    void anExampleRunsAtItsPaceAndObeysTheKeys()
    {
        const Stopwatch stopwatch;
        QTest::mouseClick(window().welcome().findChildren<QAbstractButton*>("example").front(), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(run().history.generations() >= 3, 60'000);
        press("F5");
        QVERIFY(reaches(State::Paused));
        const i64 paused = run().history.generations();
        QVERIFY(double(paused) <= 2 + run().pace * stopwatch.seconds());
        QCOMPARE(window().scene().picture()->generation, paused);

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
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, {}, {});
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
        QTest::keyClick(&view, '+');
        const auto zoom = view.state().zoom;
        const i64 before = run().history.generations();
        QTRY_VERIFY(run().history.generations() > before + 10);
        QCOMPARE(window().scene().generation(), 1);
        QVERIFY(zoom && view.state().zoom == zoom);

        press("Right");
        QVERIFY(window().scene().generation() > 1);
        press("Space");
        m_controller->front()->worker.send(&Operator::pause);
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
        m_controller->front()->worker.send([&](Operator& owner) { owner.saveAs(path); });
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
        m_controller->close(*m_controller->front());

        const Documents documents(*m_controller);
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
        const Documents documents(*m_controller);
        m_controller->start({.input = "xor"}, 0);
        QVERIFY(reaches(State::Finished));
        press("Ctrl+C");
        QVERIFY(!QApplication::clipboard()->image().isNull());
        for (const auto role : {QMessageBox::RejectRole, QMessageBox::DestructiveRole}) {
            QTimer::singleShot(0, [role] {
                const auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
                for (QAbstractButton* button : question->buttons()) {
                    if (question->buttonRole(button) == role)
                        button->click();
                }
            });
            QCOMPARE(window().close(), role == QMessageBox::DestructiveRole);
        }
    }

    void twoHundredRoundsLeaveNothingBehind()
    {
        m_controller->start(endless("xor", {{"population", "100"}}), 0);
        QVERIFY(reaches(State::Running));
        qsizetype threads = 0;
        qsizetype files = 0;
        for (int round = 0; round < 200; ++round) {
            Session* old = m_controller->front();
            old->worker.send(round % 2 ? &Operator::pause : &Operator::step);
            if (round % 3 == 0)
                old->worker.send(&Operator::run);
            m_controller->restart(setupOf(round % 2 ? "cartpole" : "random:60", {}, {{"population", "30"}}).recipe);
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
        QVERIFY(entries("/proc/self/task") <= threads + describeCpu().processors && entries("/proc/self/fd") <= files);
    }
};

EVOSCOPE_SUITE("window", WindowTest)

}

#include "window_test.moc"
