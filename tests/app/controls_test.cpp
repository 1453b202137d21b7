#include "gpu/core/algorithms.h"
#include "tests/app/layout_faults.h"
#include "tests/app/window_driver.h"
#include "ui/tours/tour_ui.h"

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QMenuBar>
#include <QScopeGuard>
#include <QTableWidget>
#include <QToolButton>
#include <set>

namespace evoscope {

/// The window's menus, forms and layout.
class ControlsTest : public WindowDriver {
    Q_OBJECT

    void noteFaults(const QString& place, QWidget& widget)
    {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        for (const QString& fault : LayoutFaults(widget))
            m_faults << place + ": " + fault;
        if (widget.width() > 1280 || widget.height() > 720)
            m_faults << place + ": it is larger than a small screen";
    }

    void checkWindow(const QString& place)
    {
        QTest::qWait(1);
        noteFaults(place, window());
    }

    void checkDialog(const QString& words)
    {
        bool wasSeen = false;
        QVERIFY2(command(words,
                         [&](QWidget& dialog) {
                             noteFaults(words, dialog);
                             dialog.close();
                             wasSeen = true;
                         }),
                 qPrintable(words));
        QVERIFY2(comes([&] { return wasSeen; }), qPrintable(words));
    }

    void checkEveryView(const Request& request)
    {
        m_controller->start(request, 0);
        QVERIFY(reaches(State::Finished));
        const QString place = QString::fromStdString(run().algorithm.name) + " on " + run().name.left(12);
        for (const ViewKind* kind : viewsOf(run())) {
            window().cards().stage().setKind(kind);
            checkWindow(place);
        }
        Q_EMIT window().cards().focusChosen(Focus::onMember(*window().scene().snapshot(), 0));
        checkWindow(place + ", inspecting");
        press("Esc");
        window().commands().allSettings->toggle();
        checkWindow(place + ", with all parameters");
        window().commands().allSettings->toggle();
    }

    QStringList m_faults;

private Q_SLOTS:
    void init() { launch(); }
    void cleanup() { quit(); }

    void thePaletteFindsACommandAndEveryViewHasItsNumbers()
    {
        const Path table = scratchFile("sums.csv", "a,b,y\n1,2,3.5\n2,5,7.5\n4,1,5.5\n0,0,0.5\n3,3,6.5\n");
        for (const auto& [input, settings] : {std::pair<std::string, Settings>{table, {{"label", "y"}}},
                                              {"xor", {}},
                                              {"sphere", {}},
                                              {"random:12", {}}}) {
            m_controller->start({.input = input, .settings = settings, .stop = {{"generations", "2"}}}, 0);
            QVERIFY(reaches(State::Finished));
            for (const ViewKind* kind : viewsOf(run())) {
                const DataGrid grid = gridOf(window().scene(), *kind);
                QVERIFY2(grid.rows != 0, qPrintable(kind->name));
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

    void nothingIsClippedInEitherLocale()
    {
        const std::string longName = "The stops of a very long and winding round through the whole of the county";
        const Path stops =
            scratchFile(longName + ".csv", "name,x,y\n" + longName + ",0,0\nMill,4,0\nFarm,5,3\nInn,1,4\n");
        const Path sweep = scratchPath(longName);
        const Path study = scratchPath(longName + ".evo");
        QCOMPARE(runProgram({"sweep", "xor", "-o", sweep, "--vary", "algorithm=neat,es", "--vary", "population=10,20",
                             "--seeds", "2", "--evaluations", "60", "--device", "cpu"})
                     .status,
                 0);
        QCOMPARE(
            runProgram({"tune", "xor", "-o", study, "--vary", "population=10:40:log", "--vary", "weight_power=0.1:3",
                        "--trials", "9", "--seeds", "1", "--confirm", "2", "--evaluations", "60", "--device", "cpu"})
                .status,
            0);
        const auto restore = qScopeGuard([before = QLocale()] {
            QLocale::setDefault(before);
            Theme::setLargeText(false);
        });
        for (const auto& [language, hasLargeText] : {std::pair(QLocale::English, false), {QLocale::German, true}}) {
            QLocale::setDefault(language);
            quit();
            launch();
            window().commands().largeText->setChecked(hasLargeText);
            window().devices().setComputer("a-workstation.with-a-long-name.example.org");
            checkWindow("welcome");
            checkEveryView({.input = stops});
            for (const auto& [algorithm, input] : algorithmCases({"cartpole", "random:200", "sphere"}))
                checkEveryView({.input = input,
                                .algorithm = algorithm.name,
                                .settings = {{"population", "20"}},
                                .stop = {{"generations", "3"}}});
            for (const char* dialog : {"new sweep", "new study", "export picture", "branch", "another computer"})
                checkDialog(dialog);
            for (const Path& experiment : {sweep, study}) {
                m_controller->open(experiment);
                QVERIFY(comes([&] { return window().workspace() && window().workspace()->table().rowCount() > 0; }));
                checkWindow(experiment == sweep ? "sweep" : "study");
            }
        }
        m_faults.removeDuplicates();
        QVERIFY2(m_faults.empty(), qPrintable(m_faults.join('\n')));
    }

    void everyParameterExplainsItself()
    {
        for (const auto& [algorithm, input] : algorithmCases({"xor", "random:20"})) {
            m_controller->start({.input = input, .algorithm = algorithm.name, .stop = {{"generations", "1"}}}, 0);
            QVERIFY(reaches(State::Finished));
            for (const Parameter& parameter : run().parameters) {
                QVERIFY2(parameter.help.size() > 10, parameter.key.c_str());
                const QWidget* field = window().sidePanel().findChildren<QWidget*>(parameter.key.c_str()).back();
                QVERIFY2(field->toolTip().contains(QString::fromStdString(parameter.help).toHtmlEscaped()),
                         parameter.key.c_str());
            }
        }
    }

    void numbersAreTypedAsTheLocaleWritesThem()
    {
        const auto restore = qScopeGuard([before = QLocale()] { QLocale::setDefault(before); });
        QLocale::setDefault(QLocale::German);
        m_controller->start({.input = "xor", .stop = {{"generations", "1"}}}, 0);
        QVERIFY(reaches(State::Finished));
        type("population", "2.000");
        type("survival", "0,25");
        type("weight_power", "1.500");
        const Settings& typed = window().sidePanel().settings();
        QCOMPARE(typed.at("population") + " " + typed.at("survival") + " " + typed.at("weight_power"), "2000 0.25 1.5");
        QCOMPARE(window().sidePanel().findChild<QLineEdit*>("weight_power")->text(), "1,5");
    }

    void everyActionIsInAMenuAndNoKeyIsTakenTwice()
    {
        std::set<const QAction*> listed;
        std::set<QKeySequence> shortcuts;
        for (const QAction* title : window().menuBar()->actions()) {
            std::set<QKeySequence> letters;
            QVERIFY2(shortcuts.insert(QKeySequence::mnemonic(title->text())).second, qPrintable(title->text()));
            for (const QAction* action : title->menu()->actions()) {
                listed.insert(action);
                const QKeySequence letter = QKeySequence::mnemonic(action->text());
                QVERIFY2(action->isSeparator() || (!letter.isEmpty() && letters.insert(letter).second),
                         qPrintable(action->text()));
                for (const QKeySequence& keys : action->shortcuts())
                    QVERIFY2(shortcuts.insert(keys).second, qPrintable(action->text()));
            }
        }
        for (const QToolButton* button : window().findChildren<QToolButton*>()) {
            if (const QAction* action = button->defaultAction(); action && !action->text().isEmpty())
                QVERIFY2(listed.contains(action), qPrintable(action->text()));
        }
    }

    void theMenusReachWhatTheMouseDoes()
    {
        m_controller->start({.input = "random:30", .stop = {{"generations", "2"}}}, 0);
        QVERIFY(reaches(State::Finished));
        QVERIFY(command("show card fitness"));
        QVERIFY(command("options smooth"));
        QVERIFY(window().cards().activeView().state().options.at("Smooth the population's scores"));
        QVERIFY(command("with algorithm ga"));
        QTRY_COMPARE_WITH_TIMEOUT(run().algorithm.name, "ga", 60'000);
        press("C");
        QCOMPARE(run().colour, 2);
        QCOMPARE(window().scene().overlay().size(), 2U);
        QVERIFY(command("together random:30"));
        QCOMPARE(window().scene().overlay().size(), 1U);
        QVERIFY(command("front random:30"));
        QCOMPARE(run().algorithm.name, "eax");
    }

    void aWholeDragOfACityIsUndoneAtOnce()
    {
        m_controller->start({.input = "random:4"}, 0);
        QVERIFY(reaches(State::Finished));
        press("E");
        ViewWidget* view = &window().cards().activeView();
        view->repaint();
        const std::vector<Point>& places = draftOf(window().scene())->outline().places;
        QTest::mouseClick(view, Qt::LeftButton, {}, {30, 30});
        const double added = places.at(4).x;
        QTest::mousePress(view, Qt::LeftButton, {}, {30, 30});
        for (const int x : {50, 70, 90})
            QTest::mouseMove(view, {x, 30});
        QTest::mouseRelease(view, Qt::LeftButton, {}, {90, 30});
        QVERIFY(places.at(4).x > added);
        press("Ctrl+Z");
        QCOMPARE(places.at(4).x, added);
        press("Ctrl+Z");
        QCOMPARE(draftOf(window().scene())->route().size(), 4U);
    }
};

EVOSCOPE_SUITE("controls", ControlsTest)

}

#include "controls_test.moc"
