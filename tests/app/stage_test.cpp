#include "app/families/code/embedded_files.h"
#include "app/io/json.h"
#include "tests/app/window_driver.h"
#include "tests/ui/drawn.h"
#include "ui/panels/headline.h"
#include "ui/tours/tour_ui.h"

#include <QListWidget>

namespace evoscope {

/// The stage: its size, choosing members on it, and playing a run back.
class StageTest : public WindowDriver {
    Q_OBJECT

    ViewWidget& stage() const { return window().cards().stage().view(); }

    void finish(const std::string& input, int generations, const Settings& settings = {})
    {
        m_controller->start({.input = input,
                             .settings = settings,
                             .stop = {{"generations", std::to_string(generations)}, {"target", "none"}}},
                            0);
        QVERIFY(reaches(State::Finished));
    }

    /// With the keyboard alone.
    void chooseTarget(int number) const
    {
        stage().repaint();
        for (int target = 0; target < number; ++target)
            QTest::keyClick(&stage(), Qt::Key_Down);
        QTest::keyClick(&stage(), Qt::Key_Return);
    }

private Q_SLOTS:
    void init() { launch(); }
    void cleanup() { quit(); }

    void theProblemsPictureTakesHalfTheWindowAndStaysPut()
    {
        for (const auto& [input, view] :
             {std::pair{"random:30", "tour"}, {"cartpole", "replay"}, {"sphere", "landscape"}}) {
            finish(input, 2, {{"population", "20"}});
            QCOMPARE(stage().kind()->name, view);
            for (const QSize size : {QSize(1920, 1080), QSize(1280, 720)}) {
                window().resize(size);
                QTest::qWait(1);
                const QWidget& card = window().cards().stage();
                QVERIFY2(2 * card.width() * card.height() >= size.width() * size.height(), input);
            }
            const QRect before(stage().mapTo(&window(), QPoint()), stage().size());
            window().banner().present({"A long notice.\nOf two lines."});
            Q_EMIT stage().clicked(Focus::onMember(*window().scene().snapshot(), 1));
            QTest::qWait(1);
            QVERIFY(window().inspector().isVisible());
            QCOMPARE(QRect(stage().mapTo(&window(), QPoint()), stage().size()), before);
        }
    }

    void aMemberOfAnEarlierGenerationIsInspectedExportedAndStartedFrom()
    {
        finish("random:200", 8, {{"population", "30"}});
        window().playhead().moveTo(1);
        click(window().cards().stage(), "Gallery");
        chooseTarget(3);
        const int place = window().scene().member().value();
        const double score = window().scene().snapshot()->members[place].score;
        QVERIFY(score > run().history.at(1).best);
        QVERIFY(window().inspector().text().startsWith(QString("Member %1 of generation 1").arg(place + 1)));

        QString title;
        answer([&](QWidget& dialog) { title = dialog.windowTitle(); });
        answerWithFile(scratchPath("member.tour"));
        click(window().inspector(), "Export");
        QVERIFY2(title.contains(QString("member %1 in generation 1").arg(place + 1)), qPrintable(title));
        QCOMPARE(runProgram({"score", "random:200", "member.tour", "--json"}).number("score"), score);

        const std::vector<int> route = selectionOf(window().scene()).snapshot.as<TourSnapshot>().route;
        const RunData* former = &run();
        click(window().inspector(), "Start a run");
        QVERIFY(comes([&] { return &run() != former && run().history.generations() > 0; }));
        QCOMPARE(run().problem.as<TourProblem>().warmStart, route);
    }

    void aQuickRunPlaysItselfBackUnlessMotionIsReduced()
    {
        const Request request{.input = "xor", .settings = {{"population", "20"}}, .stop = {{"generations", "12"}}};
        m_controller->start(request, 0);
        QVERIFY(comes([&] { return window().scene().isReviewing; }));
        QVERIFY(window().scene().generation() < 12);
        for (QWidget* widget : window().findChildren<QWidget*>()) {
            if (dynamic_cast<Headline*>(widget))
                QVERIFY(Drawn(*widget).texts.contains("12"));
        }
        QVERIFY(comes([&] { return !window().scene().isReviewing; }));
        QCOMPARE(window().scene().generation(), 12);

        window().commands().reduceMotion->setChecked(true);
        m_controller->start(request, 0);
        QVERIFY(comes([&] { return run().state == State::Finished; }));
        QVERIFY(!window().scene().isReviewing);
    }

    void aUsersTaskGetsACrowdAsItIsWritten()
    {
        finish(scratchFile("crowded.cuh", embeddedFiles().at("resources/tasks/template.cuh")), 1,
               {{"population", "30"}});
        QVERIFY(comes([&] { return crowdOf(window().scene()) != nullptr; }));
        QCOMPARE(crowdOf(window().scene())->figures.size(), 30U);
    }

    void aSimulatorsFramesAreItsReplay()
    {
        REQUIRE_PYTHON();
        if (testDevice() != "cpu")
            QSKIP("A simulator runs on the CPU.");
        qputenv("SDL_VIDEODRIVER", "dummy");
        finish("program:" + pythonPath().toStdString() +
                   " " EVOSCOPE_SOURCE_DIR "/resources/simulators/gymnasium_env.py",
               1, {{"population", "6"}});
        QVERIFY(comes([&] { return replayOf(window().scene()) != nullptr; }));
        const std::vector<u8>& png = replayOf(window().scene())->frames.front().picture;
        QCOMPARE(QImage::fromData(png.data(), int(png.size())).size(), QSize(600, 400));
        QCOMPARE(stage().kind()->name, "replay");
    }

    void citiesAndNeuronsNeedNoMouse()
    {
        finish("random:5", 1);
        press("E");
        chooseTarget(1);
        const double before = draftOf(window().scene())->outline().places.front().x;
        QTest::keyClick(&stage(), Qt::Key_Right, Qt::ShiftModifier);
        QVERIFY(draftOf(window().scene())->outline().places.front().x > before);
        QTest::keyClick(&stage(), Qt::Key_Delete);
        QCOMPARE(draftOf(window().scene())->route().size(), 4U);

        finish("xor", 2);
        window().cards().stage().setKind(findView(run(), "network"));
        chooseTarget(1);
        QVERIFY(window().scene().focus.node);
    }

    void aSearchForNoCommandSaysSo()
    {
        press("Ctrl+K");
        QWidget* palette = QApplication::activeModalWidget();
        QTest::keyClicks(palette->findChild<QLineEdit*>(), "zzzz");
        QVERIFY(palette->findChild<QListWidget*>()->item(0)->text().startsWith("No command"));
        palette->close();
    }
};

EVOSCOPE_SUITE("stage", StageTest)

}

#include "stage_test.moc"
