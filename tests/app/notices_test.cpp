#include "app/families/run_reader.h"
#include "app/io/json.h"
#include "tests/app/window_driver.h"
#include "ui/labels.h"
#include "ui/tours/tour_ui.h"

#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

namespace evoscope {

/// The window does what it shows, and says so where that could be doubted.
class NoticesTest : public WindowDriver {
    Q_OBJECT

    bool finishes(const QString& name) const
    {
        return comes([&] { return window().scene().run && run().name == name && run().state == State::Finished; });
    }

    /// Without the Return that would end the edit.
    void beginTyping(const QString& key, const QString& text) const
    {
        QLineEdit* edit = window().sidePanel().findChildren<QLineEdit*>(key).back();
        edit->selectAll();
        QTest::keyClicks(edit, text);
    }

    QString notice() const { return window().banner().text(); }

private Q_SLOTS:
    void init() { launch(); }
    void cleanup() { quit(); }

    void restartTakesWhatIsBeingTypedAndRefusesWhatIsInvalid()
    {
        m_controller->start({.input = "random:6"}, 0);
        QVERIFY(finishes("random:6"));
        beginTyping("population", "many");
        press("Ctrl+R");
        QVERIFY(notice().contains("not restarted: Population must be"));
        QVERIFY(command("with algorithm ga"));
        QCOMPARE(m_controller->sessions().size(), 1U);

        beginTyping("population", "14");
        press("Ctrl+R");
        QVERIFY(finishes("random:6 (2)"));
        QCOMPARE(run().settings.at("population"), "14");

        beginTyping("seed", "9");
        QVERIFY(command("with algorithm ga"));
        QTRY_COMPARE_WITH_TIMEOUT(run().algorithm.name, "ga", 60'000);
        QCOMPARE(run().settings.at("seed"), "9");
    }

    void closesWhileAValueIsBeingTyped()
    {
        m_controller->start({.input = "random:6"}, 0);
        QVERIFY(finishes("random:6"));
        beginTyping("population", "many");
        press("Ctrl+R");
        QVERIFY(window().focusWidget()->inherits("QLineEdit"));
        const QPointer<MainWindow> closed = &window();
        quit();
        QVERIFY(!closed);
    }

    void restartReadsACorrectedFileAndSurvivesALostOne()
    {
        const Path sheet = scratchFile("yard.csv", "x,y\n0,0\n3,0\n3,4\n");
        m_controller->start({.input = sheet}, 0);
        QVERIFY(finishes("yard"));
        scratchFile("yard.csv", "x,y\n0,0\n3,0\n3,4\n0,4\n");
        press("Ctrl+R");
        QVERIFY(finishes("yard (2)"));
        QCOMPARE(window().scene().snapshot()->best, 14);
        QVERIFY(notice().contains("yard.csv has changed"));

        remove(sheet);
        press("Ctrl+R");
        QVERIFY(finishes("yard (3)"));
        QCOMPARE(window().scene().snapshot()->best, 14);
        QVERIFY(notice().contains("stored copy"));
    }

    void changedCodeThatARunFileNamesNeedsConsent()
    {
        const Path stored =
            scratchFile("named.evo", readFile(EVOSCOPE_SOURCE_DIR "/tests/app/run_files/format-1-own-task.evo"));
        {
            RunTables tables(stored, Database::Access::Write);
            Json manifest = Json::parse(tables.readManifestText());
            manifest["input"]["name"] = scratchFile("named.cuh", "// Other code.\n").string();
            tables.writeManifestText(toText(manifest));
        }
        m_controller->open(stored);
        QVERIFY(reaches(State::Finished));
        press("Ctrl+R");
        QVERIFY(window().findChild<QPlainTextEdit*>()->toPlainText().contains("Other code"));
        window().findChild<QDialog*>()->reject();
        QCOMPARE(m_controller->sessions().size(), 1U);
    }

    void exportDataWritesAndNamesWhatIsSelected()
    {
        m_controller->start({.input = "xor", .settings = {{"population", "60"}}, .stop = {{"generations", "8"}}}, 0);
        QVERIFY(finishes("xor"));
        window().playhead().moveTo(1);
        answerWithFile(scratchPath("first.json"));
        press("Ctrl+Shift+E");
        QCOMPARE(notice(), "Wrote the champion of generation 1 to first.json. The run is at generation 8.");

        window().playhead().moveTo({});
        const Snapshot& snapshot = *window().scene().snapshot();
        const auto worst = std::ranges::min_element(snapshot.as<NetworkSnapshot>().species, {}, &SpeciesSummary::top);
        const Network expected = snapshot.as<NetworkSnapshot>().speciesChampions.network(
            worst - snapshot.as<NetworkSnapshot>().species.begin());
        Q_EMIT window().cards().focusChosen({.group = worst->id});
        answerWithFile(scratchPath("species.json"));
        press("Ctrl+Shift+E");
        QVERIFY(notice().contains(QString("the best of species %1 in generation 8").arg(worst->id + 1)));
        const Json connections = Json::parse(readFile(scratchPath("species.json")))["connections"];
        QCOMPARE(connections[0]["weight"].get<float>(), expected.connections[0].weight);
    }

    void aWinnerThatLostOnFreshSeedsHasNoStar()
    {
        StudyData study{
            .space = {{"rate", 0, 1}}, .maximizes = true, .trials = {{{0.5}, 9}}, .winner = 0, .defaults = 5};
        for (const double confirmed : {4.0, 5.0, 6.0}) {
            study.confirmed = confirmed;
            window().tune().present(std::make_shared<StudyPlots>(study));
            QCOMPARE(window().tune().table().item(0, 0)->text().contains("★"), confirmed > 5);
            QCOMPARE(statusOf(study).contains("no better"), confirmed <= 5);
        }
    }

    void aShortenedLabelKeepsItsEnd()
    {
        QCOMPARE(shortened("Miller and Sons, SO-24107", 24), "Miller and S…s, SO-24107");
        QCOMPARE(shortened("SO-24107", 8), "SO-24107");
        QCOMPARE(shortened("a🚚🚚🚚b", 5), "a…b");
    }

    void deletingTheStartIsSaid()
    {
        const Path sheet = scratchFile("cross.csv", "name,x,y\nA,0,5\nDepot,5,5\nB,10,5\nC,5,0\nD,5,10\n");
        m_controller->start({.input = sheet, .settings = {{"start", "Depot"}}}, 0);
        QVERIFY(finishes("cross"));
        press("E");
        ViewWidget& view = window().cards().activeView();
        view.repaint();
        QTest::mouseClick(&view, Qt::RightButton, {}, view.rect().center() - QPoint(0, 9));
        QVERIFY(notice().contains("deleted the start, “Depot”"));
        press("Ctrl+Z");
        QVERIFY(!notice().contains("deleted the start"));
    }

    void theEditorsNoticeLeavesTheMapFree()
    {
        m_controller->start({.input = "random:6"}, 0);
        QVERIFY(finishes("random:6"));
        press("E");
        const QWidget& map = window().cards().activeView();
        QVERIFY(notice().contains("Click to add"));
        QVERIFY(window().banner().mapToGlobal(QPoint()).y() >= map.mapToGlobal(map.rect().bottomLeft()).y());
    }

    void goingOnAfterConvergenceIsSaid()
    {
        m_controller->start({.input = "random:30"}, 0);
        QVERIFY(finishes("random:30"));
        window().commands().step->trigger();
        QVERIFY(notice().contains("a new one begins"));
    }

    void stopsThatNobodyServesAreNamed()
    {
        const Path sheet = scratchFile("heavy.csv", "name,x,y,weight\nDepot,0,0,0\nPiano,1,1,50\nLamp,2,0,1\n");
        m_controller->start({.input = sheet, .settings = {{"vehicles", "1"}, {"capacity", "10"}}}, 0);
        QVERIFY(finishes("heavy"));
        QVERIFY2(notice().contains("Piano is not served"), qPrintable(notice()));
    }

    void pauseWorksUnderCompareAndTune()
    {
        m_controller->start(endless("random:20"), 20);
        for (const char* keys : {"Ctrl+2", "Ctrl+3"}) {
            QVERIFY(reaches(State::Running));
            press(keys);
            press("F5");
            QVERIFY(reaches(State::Paused));
            press("F5");
        }
    }

    void aNewSweepOffersAFairBudgetAndWarnsOfAnother()
    {
        m_controller->start({.input = "cartpole", .settings = {{"population", "8"}}, .stop = {{"generations", "1"}}},
                            0);
        QVERIFY(finishes("cartpole"));
        window().commands().newSweep->trigger();
        auto* dialog = window().findChild<QDialog*>();
        QVERIFY(dialog->findChild<QSpinBox*>("--evaluations"));
        dialog->findChild<QComboBox*>()->setCurrentText("episodes");
        QVERIFY(dialog->findChild<QSpinBox*>("--total-episodes"));
        dialog->reject();

        runProgram({"sweep", "xor", "-o", "uneven", "--seeds", "1", "--vary", "population=4,8", "--generations", "1"});
        m_controller->open(scratchPath("uneven"));
        QTRY_VERIFY_WITH_TIMEOUT(window().compare().warning().contains("unfair"), 60'000);
    }

    void aLostGpuIsNotOfferedAgain()
    {
        m_controller->start(endless("random:20"), 20);
        QVERIFY(reaches(State::Running));
        injectFault(Fault::Lost, 1);
        QVERIFY(reaches(State::Failed));
        injectFault(Fault::Lost, 0);
        QCOMPARE(window().banner().findChild<QPushButton*>()->text(), "Reopen");
        Q_EMIT window().deviceChosen("cpu");
        press("F5");
        QVERIFY(reaches(State::Running));
    }
};

EVOSCOPE_SUITE("notices", NoticesTest)

}

#include "notices_test.moc"
