#include "tests/ui/drawn.h"
#include "ui/member_colours.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"
#include "ui/playhead.h"
#include "ui/window_words.h"

#include <set>

namespace evoscope {

/// The views of many members, and what a click in each chooses.
class PopulationViewsTest : public QObject {
    Q_OBJECT

    static const Scene& speciatedScene()
    {
        static const Scene scene = sceneOf(setupOf("xor", {}, {{"population", "150"}, {"stagnation", "4"}}), 40);
        return scene;
    }

private Q_SLOTS:
    void aCrowdIsTranslucentAndThoseThatFellAreFaint()
    {
        Scene scene = sceneOf(setupOf("cartpole", {}, {{"population", "400"}}), 1);
        scene.replaySeconds = 0;
        const Drawn atFirst(scene, "replay");
        const std::size_t count = scene.snapshot()->members.size();
        QVERIFY(count > 190);
        QVERIFY(atFirst.allText().contains(QString("%1 of %1 still playing").arg(count)));
        const auto figuresOf = [](const Drawn& drawn) {
            std::vector<Drawn::Shape> shapes = drawn.lines;
            std::erase_if(shapes, [](const Drawn::Shape& shape) { return shape.colour.alpha() == 255; });
            return shapes;
        };
        QVERIFY(figuresOf(atFirst).size() >= 2 * count); // A cart and a pole each.
        const auto alphasOf = [&](const Drawn& drawn) {
            Range alphas;
            for (const Drawn::Shape& shape : figuresOf(drawn))
                alphas.include(shape.colour.alphaF());
            return alphas;
        };
        QVERIFY(alphasOf(atFirst).high < 0.6);
        QCOMPARE(alphasOf(atFirst).width(), 0.0);

        scene.replaySeconds = 2;
        const Drawn later(scene, "replay");
        const auto standing = std::ranges::count_if(crowdOf(scene)->figures,
                                                    [](const CrowdFigure& figure) { return figure.steps > 100; });
        QVERIFY(later.allText().contains(QString("%1 of %2 still playing").arg(standing).arg(count)));
        QCOMPARE(figuresOf(later).size(), figuresOf(atFirst).size());
        QVERIFY(alphasOf(later).low < alphasOf(atFirst).low / 2);
        QVERIFY(figuresOf(Drawn(scene, "replay", {.options = {{"The whole population", false}}})).empty());
    }

    void capsulesLookAsQtsPenDrawsThem()
    {
        std::mt19937 random(1);
        const auto any = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
        for (int trial = 0; trial < 60; ++trial) {
            QLineF line(any(-10, 70), any(-10, 70), any(-10, 70), any(-10, 70));
            line.setP2({trial % 5 == 0 ? line.x1() : line.x2(), trial % 7 == 1 ? line.y1() : line.y2()});
            const Capsule capsule{line, any(1.5, 20), QColor(0, 0, 0, 128)};
            const auto imageOf = [&](const auto& draw) {
                QImage image(120, 120, QImage::Format_RGB32);
                image.setDevicePixelRatio(1 + trial % 2);
                image.fill(Qt::white);
                QPainter painter(&image);
                painter.setRenderHint(QPainter::Antialiasing);
                draw(painter);
                painter.end();
                return image;
            };
            const QImage ours =
                imageOf([&](QPainter& painter) { drawCapsules(painter, {0, 0, 120, 120}, {&capsule, 1}); });
            const QImage theirs = imageOf([&](QPainter& painter) {
                painter.setPen(QPen(capsule.colour, capsule.width, Qt::SolidLine, Qt::RoundCap));
                line.isNull() ? painter.drawPoint(line.p1()) : painter.drawLine(line);
            });
            int worst = 0;
            for (int pixel = 0; pixel < 120 * 120; ++pixel)
                worst = std::max(worst, std::abs(qRed(ours.pixel(pixel % 120, pixel / 120)) -
                                                 qRed(theirs.pixel(pixel % 120, pixel / 120))));
            QVERIFY2(worst < 32, qPrintable(QString("Trial %1 is off by %2").arg(trial).arg(worst)));
        }
    }

    void theMapHasADotForEachMemberInItsSpeciesColour()
    {
        const Scene& scene = speciatedScene();
        const std::vector<Member>& members = scene.snapshot()->members;
        const Drawn drawn(scene, "population");
        for (std::size_t place = 0; place < members.size(); ++place) {
            const Drawn::Shape& dot = drawn.dots.at(members.size() - 1 - place);
            VERIFY_NEAR(drawn.placeOf(dot.box().center()).x(), double(members[place].x), 1e-5);
            QCOMPARE(dot.colour.rgb(), groupColour(scene, members[place].group).rgb());
        }
        const Focus chosen = Drawn(scene, "population", {.pointer = drawn.targets[5]}).focusAtPointer.value();
        QCOMPARE(members[chosen.member.value()].x, members[5].x);
    }

    void theGalleryShowsTheBestOfEachSpecies()
    {
        const Scene& scene = speciatedScene();
        const Drawn drawn(scene, "gallery");
        QVERIFY(drawn.targets.size() > 1);
        for (const QPointF tile : drawn.targets) {
            const Member& member =
                scene.snapshot()
                    ->members[Drawn(scene, "gallery", {.pointer = tile}).focusAtPointer.value().member.value()];
            const auto& species = scene.snapshot()->as<NetworkSnapshot>().species;
            QCOMPARE(member.score, double(std::ranges::find(species, member.group, &SpeciesSummary::id)->top));
            QVERIFY(drawn.texts.contains(formatNumber(member.score)));
        }
    }

    void neighbouringSpeciesNeverShareAColour()
    {
        const Scene& scene = speciatedScene();
        for (const auto& [generation, snapshot] : scene.run->snapshots) {
            const auto& species = snapshot->as<NetworkSnapshot>().species;
            for (std::size_t index = 1; index < species.size(); ++index)
                QVERIFY(groupColour(scene, species[index].id) != groupColour(scene, species[index - 1].id));
        }
    }

    void anExtinctSpeciesLeadsToWhenItLived()
    {
        const Scene& scene = speciatedScene();
        const auto isAliveIn = [&](i64 generation, int id) {
            const auto& species = scene.run->snapshots.at(generation)->as<NetworkSnapshot>().species;
            return std::ranges::count(species, id, &SpeciesSummary::id) > 0;
        };
        int extinct = 0;
        for (const QPointF label : Drawn(scene, "species").targets) {
            Scene chosen = scene;
            chosen.focus = Drawn(scene, "species", {.pointer = label}).focusAtPointer.value();
            chosen.cursor = chosen.focus.generation;
            extinct += !isAliveIn(40, chosen.focus.group.value());
            QVERIFY(isAliveIn(chosen.cursor.value_or(40), chosen.focus.group.value()));
            QStringList names;
            for (const auto& fact : inspectionOf(chosen).second)
                names << fact.first;
            for (const char* name : {"Age", "Stagna", "Parent"})
                QVERIFY2(names.join(' ').contains(name), qPrintable(names.join(' ')));
        }
        QVERIFY(extinct > 0);
    }

    void anAncestorSaysWhatChangedAndLeadsToItsGeneration()
    {
        const Scene scene = sceneOf(setupOf("random:300", "eax", {{"population", "20"}}), 12);
        const std::vector<Ancestor>& line = scene.snapshot()->ancestry;
        const Drawn drawn(scene, "ancestry");
        QCOMPARE(drawn.targets.size(), std::ssize(line));
        VERIFY_NEAR(drawn.placeOf(drawn.targets.back()).y(), scene.snapshot()->best, 1e-3);
        const Drawn hovered(scene, "ancestry", {.pointer = drawn.targets[1]});
        QVERIFY(hovered.focusAtPointer.value().generation == line[1].generation);
        QVERIFY(hovered.allText().contains(QString("%1 edges exchanged").arg(line[1].changes.counts[1])));
    }

    void aFilmLastsEightSecondsAndLingersWhereTheRunImproves()
    {
        const RunData& run = *speciatedScene().run;
        const std::map<i64, double> seconds = filmSeconds(run);
        double total = 0;
        Range improving;
        Range stalling;
        for (i64 generation = 2; generation <= 40; ++generation) {
            total += seconds.at(generation);
            const bool improves = run.snapshots.at(generation)->best > run.snapshots.at(generation - 1)->best;
            (improves ? improving : stalling).include(seconds.at(generation));
        }
        VERIFY_NEAR(total, 8.0, 0.2);
        QVERIFY(improving.low > stalling.high);
    }

    void adviceIsPutInTheWindowsWords()
    {
        QCOMPARE(inWindowWords("Give a number, as in longitude=#3."), "Give a number, as in “Longitude: column 3”.");
        QCOMPARE(inWindowWords("a.cuh:3: int x=1;"), "a.cuh:3: int x=1;");
        const Path stops = scratchFile("worded.csv", "name,a,b\nA,0,0\nB,3,0\nC,3,4\n");
        const Setup setup = setupOf(stops, {}, {{"x", "column 3"}, {"y", "column 2"}, {"start", "stop 2"}});
        QCOMPARE(setup.problem.as<TourProblem>().places.back().x, 4.0);
        QVERIFY(setup.problem.as<TourProblem>().start == 1);
    }
};

EVOSCOPE_SUITE("population_views", PopulationViewsTest)

}

#include "population_views_test.moc"
