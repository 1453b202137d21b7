#include "app/experiments/studies/study_file.h"

#include "app/families/run_reader.h"
#include "app/io/json.h"

namespace evoscope {
namespace {

const std::vector<std::string> scaleNames{"linear", "log", "int"};

template <class Enum>
Enum enumeratorOf(const std::vector<std::string>& names, const std::string& name)
{
    const auto found = std::ranges::find(names, name);
    requireSound(found != names.end(), "the study");
    return Enum(found - names.begin());
}

std::string manifestOf(const Study& study)
{
    Json json{{"kind", "study"},
              {"name", study.name},
              {"version", EVOSCOPE_VERSION},
              {"objective", objectiveNames[int(study.objective)]},
              {"maximize", study.maximizes},
              {"wants_evaluations", study.wantsEvaluations},
              {"counts_episodes", study.countsEpisodes},
              {"runs_maximize", study.runsMaximize},
              {"fresh_successes", study.freshSuccesses},
              {"random", study.isRandom},
              {"wanted", study.wanted},
              {"batch", study.batch},
              {"seeds", study.seeds},
              {"fresh_seeds", study.freshSeeds},
              {"seed", study.seed},
              {"command", study.command},
              {"folder", study.folder.native()},
              {"timeout", study.timeout},
              {"algorithm", study.spec.algorithm},
              {"settings", study.spec.settings},
              {"changes", study.spec.changes},
              {"stop", study.stop},
              {"whole", study.wholeKeys},
              {"winner", study.winner},
              {"confirmed", study.confirmed},
              {"defaults", study.defaults},
              {"trials", Json::array()}};
    if (const Input* input = study.spec.input.get())
        json["input"] = {
            {"name", input->name}, {"format", input->format}, {"outline", input->outline}, {"edition", input->edition}};
    for (const Dimension& range : study.space)
        json["space"].push_back(
            {{"name", range.name}, {"low", range.low}, {"high", range.high}, {"scale", scaleNames[int(range.scale)]}});
    for (const Trial& trial : study.trials)
        json["trials"].push_back({{"values", trial.values},
                                  {"score", trial.score},
                                  {"error", trial.error},
                                  {"seconds", trial.seconds},
                                  {"mean_best", trial.meanBest},
                                  {"evaluations", trial.evaluations},
                                  {"successes", trial.successes},
                                  {"episodes", trial.episodes},
                                  {"best_variance", trial.bestVariance},
                                  {"evaluations_variance", trial.evaluationsVariance}});
    return toText(json);
}

Study studyFrom(const StoredJson& json)
{
    if (json.at("kind") != "study")
        throw InputError("this file holds a run, not a study");
    Study study;
    json.at("name").get_to(study.name);
    study.objective = enumeratorOf<Study::Objective>(objectiveNames, json.at("objective"));
    json.at("maximize").get_to(study.maximizes);
    json.at("wants_evaluations").get_to(study.wantsEvaluations);
    study.countsEpisodes = json.value("counts_episodes", false);
    json.at("runs_maximize").get_to(study.runsMaximize);
    json.at("fresh_successes").get_to(study.freshSuccesses);
    json.at("random").get_to(study.isRandom);
    json.at("wanted").get_to(study.wanted);
    json.at("batch").get_to(study.batch);
    json.at("seeds").get_to(study.seeds);
    json.at("fresh_seeds").get_to(study.freshSeeds);
    json.at("seed").get_to(study.seed);
    json.at("command").get_to(study.command);
    study.folder = json.at("folder").get<std::string>();
    study.timeout = numberOr(json.at("timeout"), INFINITY);
    json.at("algorithm").get_to(study.spec.algorithm);
    json.at("settings").get_to(study.spec.settings);
    json.at("changes").get_to(study.spec.changes);
    json.at("stop").get_to(study.stop);
    json.at("whole").get_to(study.wholeKeys);
    json.at("winner").get_to(study.winner);
    study.confirmed = numberOr(json.at("confirmed"), NAN);
    study.defaults = numberOr(json.at("defaults"), NAN);
    for (const StoredJson& range : json.at("space"))
        study.space.push_back({range.at("name"), range.at("low"), range.at("high"),
                               enumeratorOf<Dimension::Scale>(scaleNames, range.at("scale"))});
    for (const StoredJson& trial : json.at("trials"))
        study.trials.push_back({trial.at("values").get<std::vector<double>>(), numberOr(trial.at("score"), NAN),
                                trial.at("error"), trial.at("seconds"), numberOr(trial.at("mean_best"), NAN),
                                trial.at("evaluations"), trial.at("successes"), trial.value("episodes", 0.0),
                                numberOr(trial.at("best_variance"), 0), numberOr(trial.at("evaluations_variance"), 0)});
    return study;
}

}

bool isStudyFile(const Path& path)
try {
    return extensionOf(path) == ".evo" &&
           StoredJson::parse(openForReading(path).readManifestText()).at("kind") == "study";
} catch (const std::exception&) {
    return false;
}

Study readStudy(const Path& path, Trust trust)
{
    return naming(path, [&] {
        RunTables tables = openForReading(path);
        return readJson(tables.readManifestText(), "the manifest", [&](const StoredJson& json) {
            Study study = studyFrom(json);
            if (const auto input = json.find("input"); input != json.end()) {
                Input described = describedInput(*input);
                described.isTrusted = trust == Trust::Given;
                study.spec.input = std::make_shared<Input>(tables.readInput(std::move(described)));
            }
            requireSensible(study);
            study.name = study.input().title(); // Older files name a program only by its script.
            return study;
        });
    });
}

void StudyWriter::create(const Study& study)
{
    RunTables tables({}, Database::Access::Create);
    if (study.spec.input)
        tables.writeInput(*study.spec.input);
    tables.writeManifestText(manifestOf(study));
    Database::removeLogsOf(m_path);
    writeFile(m_path, tables.database().bytes());
}

void StudyWriter::update(const Study& study)
{
    RunTables(m_path, Database::Access::Write).writeManifestText(manifestOf(study));
}

}
