#include "tests/app/body_support.h"

namespace evoscope {

/// Models as users bring them, and the commands that take them.
class MjcfTest : public QObject {
    Q_OBJECT

    static QString warningsOf(const Setup& setup) { return QString::fromStdString(joined(setup.warnings, "\n")); }

    static Setup puckWith(const std::string& from, const std::string& to, const Settings& settings = {})
    {
        return setupOf(scratchFile("puck.xml", replaced(puckModel, from, to)), {}, settings);
    }

    static Outcome evolveBriefly(const std::string& model, std::vector<std::string> more = {})
    {
        more.insert(more.begin(), {"run", model, "--device", "cpu", "--generations", "3", "--set", "actions=20", "-o",
                                   "body.evo", "--force", "--json"});
        return runProgram(more);
    }

private Q_SLOTS:
    void initTestCase() { REQUIRE_MUJOCO(); }

    void whatOurStepperLacksIsNamedAndRunsOnMujoco_data()
    {
        QTest::addColumn<std::string>("from");
        QTest::addColumn<std::string>("to");
        const auto add = [](const char* name, const std::string& from, const std::string& to) {
            QTest::newRow(name) << from << to;
        };
        const auto addPart = [&](const char* name, const std::string& part) {
            add(name, "<actuator>", part + "<actuator>");
        };
        const auto addGeom = [&](const char* name, const std::string& geom) {
            add(name, "<body", "<geom " + geom + "/><body");
        };
        addPart("tendons", "<tendon><fixed stiffness='1'><joint joint='x' coef='1'/></fixed></tendon>");
        addPart("equality", "<equality><joint joint1='x'/></equality>");
        addPart("elliptic", "<option cone='elliptic'/>");
        addPart("noslip", "<option noslip_iterations='2'/>");
        addPart("integrator", "<option integrator='implicit'/>");
        addPart("Actuation", "<option><flag actuation='disable'/></option>");
        add("frictionloss", "<joint", "<joint frictionloss='0.1'");
        add("gravity compensation", "<body", "<body gravcomp='1'");
        add("neither a motor", "<motor", "<general dyntype='filter'");
        addGeom("a cylinder", "type='cylinder' size='0.1 0.1'");
        addGeom("rolling friction", "type='plane' size='0 0 1' condim='6'");
    }

    void whatOurStepperLacksIsNamedAndRunsOnMujoco()
    {
        QFETCH(const std::string, from);
        QFETCH(const std::string, to);
        const Setup setup = puckWith(from, to, {{"actions", "5"}});
        QVERIFY2(warningsOf(setup).contains(QTest::currentDataTag()), qPrintable(warningsOf(setup)));
        QVERIFY(setup.problem.needsCpu);
        QCOMPARE_GE(evolve(*evolutionOf(setup, openTestDevice("cpu")), 2).back().best, 4);
    }

    void namesKeepTheirCase()
    {
        const Setup setup = puckWith("</body>", "<body name='Head'/><body name='HEAD'/></body>",
                                     {{"torso", "HEAD"}, {"task", "Forward"}});
        QCOMPARE(setup.problem.as<Task>().body->measuring.torso, 3);
        QCOMPARE(setup.spec.settings.at("task"), "forward");
    }

    void aPlainModelNeedsNoRemark() { QCOMPARE(warningsOf(setupOf(scratchFile("puck.xml", puckModel))), ""); }

    void faultsAreNamed()
    {
        VERIFY_REFUSED(puckWith("<joint", "<joint stifness='1'"), "puck.xml:4: ");
        VERIFY_REFUSED(puckWith("<joint", "<joint stifness='1'"), "stifness");
        VERIFY_REFUSED(puckWith("</body>", ""), "puck.xml:");
        VERIFY_REFUSED(puckWith("joint='x'", "joint='y'"), "'y'");
        VERIFY_REFUSED(puckWith("<actuator>", "<include file='gone.xml'/><actuator>"), "gone.xml");
        VERIFY_REFUSED(puckWith("<motor name='push' joint='x' gear='4' ctrlrange='-1 1'/>", ""), "no actuators");
        VERIFY_REFUSED(puckWith("<body", "<body", {{"task", "Ant-v5"}}), "task=forward");
        VERIFY_REFUSED(puckWith("<body", "<body", {{"torso", "head"}}), "puck");
        VERIFY_REFUSED(puckWith("<body", "<body", {{"min_height", "low"}}), "min_height");
        scratchFile("slip.cuh", replaced(stopRules, "body.velocity(0)", "body.speed(0)"));
        VERIFY_REFUSED(puckWith("<body", "<body", {{"code", "slip.cuh"}}), "slip.cuh:6");
    }

    void aRunNeedsNoFilesBesideIt()
    {
        create_directories(scratchPath("robot/parts"));
        scratchFile("robot/parts/nose.obj",
                    "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
        scratchFile("robot/parts/puck.xml", replaced(puckModel, "</body>", "<geom type='mesh' mesh='nose'/></body>"));
        const Path scene =
            scratchFile("robot/scene.xml", "<mujoco><compiler meshdir='parts'/><asset><mesh "
                                           "file='nose.obj'/></asset><include file='parts/puck.xml'/></mujoco>");
        const Outcome whole = evolveBriefly(scene, {"--set", "seed=2"});
        QVERIFY2(whole.status == 0, qPrintable(whole.errors));
        const Outcome longer = runProgram(
            {"run", scene, "--device", "cpu", "--generations", "9", "--set", "actions=20", "--seed", "2", "--json"});

        remove_all(scratchPath("robot"));
        const Outcome resumed = runProgram({"resume", "body.evo", "--device", "cpu", "--generations", "9", "--json"});
        QVERIFY2(resumed.status == 0, qPrintable(resumed.errors));
        QCOMPARE(resumed.number("best"), longer.number("best"));
        QCOMPARE_GT(resumed.number("best"), whole.number("best"));
        QCOMPARE(runProgram({"score", "body.evo", "body.evo"}).status, 0);
    }

    void aFolderWithAShortNameIsFound()
    {
        RunSpec spec = setupOf(scratchFile("puck.xml", puckModel)).spec;
        Input input{"/m/scene.xml", spec.input->format, "<mujoco><include file='puck.xml'/></mujoco>"};
        Attachments attachments(input, Fetching::Allowed);
        attachments.get("file", "/m/puck.xml", [] { return std::string(puckModel); });
        input.attachments = attachments.takeUsed();
        spec.input = std::make_shared<Input>(input);
        QCOMPARE(prepare(spec).problem.as<Task>().outputs, std::vector<std::string>{"push"});
    }

    void aStrangersRulesRunOnlyOnceTrusted()
    {
        const Path model = scratchFile("puck.xml", puckModel);
        scratchFile("puck.cuh", stopRules);
        QVERIFY(warningsOf(setupOf(model)).contains("code=puck.cuh"));
        QCOMPARE(evolveBriefly(model, {"--set", "code=puck.cuh"}).status, 0);
        remove(scratchPath("puck.cuh"));
        remove_all(scratchPath("cache/evoscope"));

        QCOMPARE(runProgram({"export", "body.evo", "-o", "body.h"}).status, 0);
        QVERIFY(readFile(scratchPath("body.h")).find("to go") != std::string::npos);
        const Outcome refused = runProgram({"resume", "body.evo", "--generations", "4"});
        QVERIFY2(refused.status == 2 && refused.errors.contains("--trust"), qPrintable(refused.errors));
        QVERIFY(!exists(scratchPath("cache/evoscope")));
        QCOMPARE(runProgram({"resume", "body.evo", "--generations", "4", "--device", "cpu", "--trust"}).status, 0);
        QVERIFY(runProgram({"score", model, "body.evo"}).errors.contains("--set code=puck.cuh"));
        const Outcome scored =
            runProgram({"score", "body.evo", "body.evo", "--set", "code=puck.cuh", "--trust", "--json"});
        QVERIFY2(scored.number("score") < 0, qPrintable(scored.output + scored.errors));
    }

    void anExportReturnsTheControlsThemselves()
    {
        // Pushing as hard as it can is best.
        const Path model = scratchFile("strong.xml", replaced(puckModel, "ctrlrange='-1 1'", "ctrlrange='2 7'"));
        QCOMPARE(evolveBriefly(model, {"--set", "learning_rate=3", "--best", "strong.h"}).status, 0);
        scratchFile("strong.c", "#include <stdio.h>\n#include \"strong.h\"\nint main(void) { float speed = 5, push; "
                                "strong_run(&speed, &push); printf(\"%f\", push); }");
        QCOMPARE(runCommand("cc", {"strong.c", "-o", "strong"}).status, 0);
        VERIFY_NEAR(runCommand(scratchPath("strong").c_str(), {}).output.toDouble(), 7.0, 0.1);
    }

    void namesStayText()
    {
        const Path model =
            scratchFile("odd.xml", replaced(puckModel, "name='push'", "name='a, &quot;b&quot; */ &lt;i&gt;'"));
        QCOMPARE(setupOf(model).problem.as<Task>().outputs, std::vector<std::string>{"a, \"b\" */ <i>"});
        QCOMPARE(evolveBriefly(model, {"--best", "odd.h"}).status, 0);
        QCOMPARE(runCommand("cc", {"-fsyntax-only", "odd.h"}).status, 0);
    }
};

EVOSCOPE_SUITE("mjcf", MjcfTest)

}

#include "mjcf_test.moc"
