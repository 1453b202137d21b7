#pragma once

#include "app/families/attachments.h"
#include "app/families/data_formats.h"
#include "app/families/settings_file.h"
#include "app/io/json.h"
#include "gpu/core/devices.h"

namespace evoscope {

/// What a format's reader is given, and where it leaves what it has to say.
struct Reading {
    const Input& input;
    Declarations& declare; ///< For the settings that shape the problem.
    std::vector<std::string>& warnings;
    std::string& outline; ///< See Input::outline.
    Attachments& attachments;
};

struct InputFormat {
    std::string name; ///< Run files store it.
    Problem (*read)(const Reading&);
    std::vector<std::string> extensions;
    std::vector<std::string>
        keywords; ///< Lower case, no spaces. Near a file's start, they give it away under any name.

    /// Families may share a format. An input that none of them claims goes to the one that has no such test.
    bool (*claims)(const Input&, const Settings&) = nullptr;
};

struct BuiltInProblem {
    std::string name; ///< One that ends in ":N" takes a size there.
    std::string summary;
    std::string format = formats::builtIn;
    std::string (*content)() = nullptr;
};

/// What `evoscope score` was given.
struct Scoring {
    Path input;
    Path solution;
    Settings settings;
    DeviceRequest device;
    std::function<void(const std::string&)> warn;
};

/// How a family's problems are read, and its results written.
struct FamilyIo {
    const Family* family;
    std::vector<BuiltInProblem> builtIns;
    std::string typicalProblem; ///< The built-in one with which its algorithms' defaults are shown.
    std::vector<InputFormat> formats;
    std::vector<DataFormat> exports;

    /// Measures a solution afresh. The result has at least `score`. It is no solution if that lists anything as
    /// `broken`.
    Json (*score)(const Scoring&, const Setup&);

    // Of a snapshot's champion.
    Json (*genomeOf)(const Problem&, const Snapshot&);
    std::string (*warmStartOf)(const Problem&, const Snapshot&);

    // The rest may be null.

    /// For a solution that is measured on an input which is no problem by itself. Empty for any other.
    std::optional<Json> (*scoreOnOtherData)(const Scoring&) = nullptr;

    /// Further keys for a run's summary.
    Json (*summarise)(const Problem&, const Snapshot&, bool asJson) = nullptr;

    /// What the user should know of a run that has ended.
    std::vector<std::string> (*review)(const Problem&, const Snapshot&) = nullptr;

    /// Throws an InputError, which says why, if the champion must not be taken for a solution.
    void (*requireSolution)(const Problem&, const Snapshot&) = nullptr;

    /// The setting warm_start holds a solution as text, so that a run needs no other file. Users may name a file.
    bool (*isWarmStartText)(std::string_view) = nullptr;
    std::string (*readWarmStart)(const Path&, const Problem&) = nullptr;

    /// Another program's settings. Empty if the text is not in its format.
    std::optional<SettingsFile> (*readForeignSettings)(const std::string& name, std::string_view text) = nullptr;

    /// A run of what the family's editor in the window has made of the problem.
    RunSpec (*specOfDraft)(const Setup&, const std::any& draft) = nullptr;
};

const std::vector<FamilyIo>& families();
const FamilyIo& ioOf(const Problem& problem);

/// The family's typical problem or, if the algorithm needs more than that has, its first built-in one that suits.
std::string typicalProblemFor(const FamilyIo& io, const Algorithm& algorithm);

/// What the user should know of a run that has ended with the last of these snapshots.
std::vector<std::string> reviewOf(const Problem& problem, const Snapshots& snapshots);

/// Of the family, and of an archive or a front. Empty unless the run has a snapshot.
Json familyKeys(const Problem& problem, const Snapshots& snapshots, bool asJson);

}
