#include "app/desktop/controller.h"
#include "app/families/tours/edited_spec.h"
#include "app/families/tours/route_files.h"
#include "tests/support.h"
#include "ui/tours/tour_ui.h"

#include <QDialog>
#include <QPushButton>

namespace evoscope {

/// The column picker and the editing of cities, in the real window.
class EditingTest : public QObject {
    Q_OBJECT

    static bool finishes(Controller& controller, const QString& name)
    {
        const auto& run = controller.window().scene().run;
        return QTest::qWaitFor([&] { return run && run->name == name && run->state == RunState::Finished; }, 60'000);
    }

private Q_SLOTS:
    void anAmbiguousTableAsksForItsColumns()
    {
        Controller controller({testDevice()});
        controller.start({.input = scratchFile("holes.csv", "hole,u,v\nA,1,1\nB,4,1\nC,4,5\n")}, 0);
        QTRY_VERIFY(controller.window().findChild<QDialog*>());
        controller.window().findChild<QDialog*>()->accept();
        QVERIFY(finishes(controller, "holes"));
        QCOMPARE(controller.window().scene().snapshot()->best, 12);
        QTRY_VERIFY(controller.window().scene().run->lowerBound == 12);
    }

    void editedCitiesEvolveAgain()
    {
        Controller controller({testDevice()});
        MainWindow& window = controller.window();
        window.show();
        const Path input = scratchFile("kite.csv", "name;x;y;note\nA;0;5;a\nMid;5;5;m\n=B;10;5;b\nC;5;0;c\nD;5;10;d\n");
        controller.start({.input = input, .settings = {{"start", "=B"}}}, 0);
        QVERIFY(finishes(controller, "kite"));
        window.commands().editCities->trigger();
        ViewWidget& view = window.cards().activeView();
        view.repaint();
        const QPoint middle = view.rect().center() - QPoint(0, 9);
        QTest::mouseClick(&view, Qt::RightButton, {}, middle);
        QCOMPARE(draftOf(window.scene())->outline().size(), 4);
        QTest::mouseClick(&view, Qt::LeftButton, {}, middle);
        QTest::mousePress(&view, Qt::LeftButton, {}, middle);
        QTest::mouseMove(&view, middle + QPoint(60, 0));
        QTest::mouseRelease(&view, Qt::LeftButton, {}, middle + QPoint(60, 0));
        window.banner().findChild<QPushButton*>()->click();

        QVERIFY(finishes(controller, "kite edited"));
        const TourProblem& edited = window.scene().run->problem.as<TourProblem>();
        QCOMPARE(edited.names, (std::vector<std::string>{"A", "=B", "C", "D", "New 1"}));
        QVERIFY(edited.places.back().x > 5.5);
        QVERIFY(edited.start == 1);
        QVERIFY(edited.warmStart.size() == 5);
        QCOMPARE(edited.records[2][3], "b");
        QVERIFY(!draftOf(window.scene()));
    }

    void editedCitiesKeepTheirRowsInTheOriginalFile()
    {
        Setup setup = setupOf(scratchFile("line.csv", "name,x,y\nA,1,0\nB,2,0\nC,3,0\nD,4,0\n"));
        for (const double added : {5, 6}) {
            TourDraft draft(setup.problem.as<TourProblem>(), {});
            draft.remove(0);
            draft.add({added, 0});
            setup = prepare(editedSpec(setup, draft));
        }
        QCOMPARE(writeRouteCsv(setup.problem.as<TourProblem>(), {0, 1, 2, 3}),
                 "order,row,name,x,y,to_next,from_start\n1,3,C,3,0,1,0\n2,4,D,4,0,1,1\n3,,New 1,5,0,1,2\n4,,New "
                 "2,6,0,3,3\n");
    }

    void coordinatesFromOneCellCanBeEdited()
    {
        const Setup setup = setupOf(scratchFile("points.csv", "WKT,name\nPOINT (0 0),A\nPOINT (300 0),B\n"));
        TourDraft draft(setup.problem.as<TourProblem>(), {});
        draft.move(1, {300, 400});
        QCOMPARE(prepare(editedSpec(setup, draft)).problem.as<TourProblem>().legLength(0, 1), 500);
    }
};

EVOSCOPE_SUITE("editing", EditingTest)

}

#include "editing_test.moc"
