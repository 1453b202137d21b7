#include "app/families/code/source_file.h"
#include "app/families/networks/fresh_rows.h"
#include "app/families/networks/neat_python_config.h"
#include "app/families/run_reader.h"
#include "app/io/packing.h"
#include "tests/support.h"

#include <fmt/format.h>

namespace evoscope {

/// What docs/limits.md states, and input that is made to exhaust the computer.
class LimitsTest : public QObject {
    Q_OBJECT

    static std::string times(std::string_view piece, int count)
    {
        return QByteArray(piece.data(), qsizetype(piece.size())).repeated(count).toStdString();
    }

    static std::string numbered(const char* pattern, int count)
    {
        std::string text;
        for (int number = 1; number <= count; ++number)
            text += fmt::format(fmt::runtime(pattern), number);
        return text;
    }

    static Problem load(const std::string& name, const std::string& text, const Settings& settings = {})
    {
        return loadProblem(readInput(scratchFile(name, text)), settings).problem;
    }

    static Problem learn(const std::string& text) { return load("table.csv", text, {{"label", "label"}}); }

    static std::string tableOfInputs(int inputs)
    {
        return "label" + numbered(",c{}", inputs) +
               times("\na" + times(",0.5", inputs) + "\nb" + times(",1", inputs), 2);
    }

    static Path storedRun()
    {
        return scratchFile("run.evo", readFile(EVOSCOPE_SOURCE_DIR "/tests/app/run_files/format-1-ga.evo"));
    }

    /// With an archive of `parts` parts, which are 32 MiB of zeros each. Only the first is there.
    static Path bomb(const char* kind, i64 generation, i64 parts)
    {
        RunTables tables(storedRun(), Database::Access::Write);
        tables.eraseArchive(kind, generation);
        const std::string frame = compressed(std::string(32 << 20, 0));
        const i64 checksum = checksumOf({fmt::format("{} {} 0 {}", kind, generation, parts), frame});
        tables.database().run("INSERT INTO archives VALUES(?, ?, 0, ?, ?, ?)",
                              {kind, generation, parts, checksum, Database::Blob{frame}});
        return tables.database().path();
    }

private Q_SLOTS:
    void aFileMayBeOnlySoLarge()
    {
        const Path hollow = scratchFile("hollow.csv", "");
        resize_file(hollow, largestInputBytes + 1);
        VERIFY_REFUSED(readInput(hollow), "an input may be at most 512.0 MiB");
        VERIFY_REFUSED(readInput("/dev/zero"), "an input may be at most 512.0 MiB");
        VERIFY_REFUSED(readToml("a.toml", times("\n", 33 << 20)), "may be at most 32.0 MiB");
        VERIFY_REFUSED(readNeatPythonConfig("a.ini", times("\n", 2 << 20)), "may be at most 1.0 MiB");
        VERIFY_REFUSED(loadProblem({"world", "time-zones", times("\n", 2 << 20)}, {}), "may be at most 1.0 MiB");
    }

    void packedInputIsUnpackedOnlyWithinTheLimit()
    {
        runCommand("sh", {"-c", "head -c 20000000 /dev/zero | gzip > zeros.gz"});
        VERIFY_REFUSED(load("a.csv.gz", times(readFile(scratchPath("zeros.gz")), 30)),
                       "once it is unpacked, may be at most 512.0 MiB");
        VERIFY_REFUSED(load("a.tsp", compressed(times("1,2\n", 1000))), "with unzstd");
    }

    void aTourMayHaveOnlySoManyStops()
    {
        QCOMPARE(load("a.csv", "x,y\n" + times("1,2\n", mostCities)).as<TourProblem>().size(), mostCities);
        VERIFY_REFUSED(load("a.csv", "x,y\n" + times("1,2\n", mostCities + 1)), "at most 250000 stops");
        VERIFY_REFUSED(
            load("a.csv", times("title\n", 499'990) + times("1,2\n", 20), {{"header", "no"}, {"separator", "comma"}}),
            "at most 250000 stops");
        VERIFY_REFUSED(load("a.csv", "x,y" + times(",c", 9999) + times("\n1,2", 5000)), "stops times columns");
        VERIFY_REFUSED(load("a.csv", times("0,", mostMatrixCities) + "0" + times("\n0", mostMatrixCities),
                            {{"table", "matrix"}, {"header", "no"}}),
                       "at most 10000 stops");
        VERIFY_REFUSED(setupOf("random:250001"), "from 1 to 250000");
    }

    void aLongTableMayStillBeOneToLearn()
    {
        QVERIFY_THROWS_EXCEPTION(AmbiguousTable, load("a.csv", "a,b,c\n" + times("5,2,3\n", 600'000)));
    }

    void aDimensionIsNotBelieved()
    {
        const std::string matrix =
            "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION 0 1";
        VERIFY_REFUSED(load("a.tsp", "DIMENSION: 2000000000"), "from 1 to 250000");
        VERIFY_REFUSED(load("a.tsp", "DIMENSION: 10001\n" + matrix), "at most 10000 cities");
        VERIFY_REFUSED(load("a.tsp", "DIMENSION: 10000\n" + matrix), "the file holds fewer");
        VERIFY_REFUSED(load("a.tsp", "DIMENSION: 3\nFIXED_EDGES_SECTION" + times(" 1 2", 600'000)), "more fixed edges");
    }

    void aLineMustEnd()
    {
        VERIFY_REFUSED(load("a.csv", times("1;", Table::mostColumns) + "1"), "at most 100000 columns");
        QCOMPARE(Table("a.csv", times("1;", Table::mostColumns - 1) + "1", {}).width(0), Table::mostColumns);
        VERIFY_REFUSED(Table("a.csv", times("7", Table::longestLine + 1), {}), "a line may be at most 64.0 MiB");
        VERIFY_REFUSED(load("a.tsp", times("7", 1 << 20)), "too long to be a keyword or a number");
    }

    void aTableToLearnMayBeOnlySoLarge()
    {
        const Problem widest = learn(tableOfInputs(Dataset::mostInputs));
        QCOMPARE(widest.as<Task>().inputCount(), Dataset::mostInputs);
        VERIFY_REFUSED(learn(tableOfInputs(Dataset::mostInputs + 1)), "from 1 to 1024 inputs");
        QCOMPARE(learn("label,a" + numbered("\nkind {},0.5", 100)).as<Task>().outputCount(), 100);
        VERIFY_REFUSED(learn("label,a" + numbered("\nkind {},0.5", 101)), "more than 100 classes");
        VERIFY_REFUSED(Table("a.csv", times("\n", Table::mostLines) + "1", {}), "at most 50000000 lines");

        std::vector<std::string> notes;
        const std::string blankRows = tableOfInputs(Dataset::mostInputs) + times("\n,", 250'000) + "\na,1";
        VERIFY_REFUSED(readFreshRows(*widest.as<Task>().data, "a.csv", blankRows, {}, false, notes),
                       "rows times inputs");
    }

    void aPopulationMustFit()
    {
        VERIFY_REFUSED(setupOf("xor", "neat", {{"population", "10000001"}}), "to 10000000");
        const Outcome outcome = runCommand(
            "sh", {"-c", "ulimit -v 4194304; \"$0\" run random:5000 --device cpu --threads 1 --set population=200000",
                   programPath().toStdString()});
        if (outcome.errors.contains("AddressSanitizer"))
            QSKIP("A sanitizer cannot start under the cap.");
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.errors.contains("The largest that fits is"), qPrintable(outcome.errors));
    }

    void aRunFileUnpacksOnlyToWhatFits()
    {
        VERIFY_REFUSED(RunReader(bomb("input", 0, 18)).verify(), "the size of the input");
        VERIFY_REFUSED(RunReader(bomb("checkpoint", 6, 1'000'000)).verify(), "to spare");
        VERIFY_REFUSED(decompressed(compressed(times("a", 1001)), 1000), "a compressed size");
        VERIFY_REFUSED(unflattened(numbered("a{} u1 0\n", 1001)), "the list of arrays");
    }

    void aSourceIsSearchedOnce()
    {
        QCOMPARE(findStructWith(times("\"\\", 500'000) + "\nstruct A { constexpr auto inputs = 1; };", "inputs"), "A");
    }

    void depthDoesNotExhaustTheStack()
    {
        VERIFY_REFUSED(readToml("a.toml", times("a.", 200'000) + "a = 1"), "too many dots");
        VERIFY_REFUSED(readToml("a.toml", times("a.", 5000) + "a = 1"), "the only tables");
        VERIFY_REFUSED(manifestFromJson("{\"a\":" + times("[", 200'000) + times("]", 200'000) + ",\"b\":1,\"c\":2}"),
                       "the manifest is damaged");
    }
};

EVOSCOPE_SUITE("limits", LimitsTest)

}

#include "limits_test.moc"
