#pragma once

#include "gpu/networks/evaluation.h"

namespace evoscope {

enum class Distribution { Uniform, Normal };

/// How one number of a gene starts and mutates.
struct NumberOptions {
    float mean = 0;
    float spread = 1;
    Distribution distribution = Distribution::Uniform;
    float rate = 0.8f;
    float power = 0.5f;
    float replaceRate = 0.1f;
    float limit = 30;

    void declare(Declarations& declare, const std::string& name, const std::string& group);
};

struct StructureOptions {
    int inputs = 0;
    int outputs = 0;
    bool isRecurrent = false;
    int initialHidden = 0;
    float initialConnections = 1;
    bool startsDirect = true;
    int mostHidden = 200;
    int mostConnections = 1000;
    Activation activation = Activation::Sigmoid;
    u32 activationChoices = 0; ///< A bit for each function.
    float activationRate = 0;
    float addConnectionRate = 0.3f;
    float deleteConnectionRate = 0.05f;
    float addNeuronRate = 0.1f;
    float deleteNeuronRate = 0.02f;
    float toggleRate = 0.01f;

    void declare(Declarations& declare);

    /// The first population's connections, if it has all that it may.
    EVO_SHARED i64 fullConnections() const
    {
        const i64 direct = startsDirect || initialHidden == 0 ? i64(inputs) * outputs : 0;
        return direct + i64(initialHidden) * (inputs + outputs) + (isRecurrent ? initialHidden + outputs : 0);
    }

    /// The limits never stand in the way of the first population.
    EVO_SHARED GenomeSize limit() const
    {
        return {inputs + outputs + greater(mostHidden, initialHidden),
                greater(mostConnections, int(fullConnections()))};
    }
};

enum class Joining { First, Nearest };
enum class SpeciesFitness { Max, Mean };

struct SpeciesOptions {
    static constexpr int most = 250;

    int wanted = 12;
    float threshold = 3;
    float disjointCoefficient = 1;
    float weightCoefficient = 0.5f;
    bool normalises = false;
    Joining joining = Joining::First;
    int stagnation = 20;
    SpeciesFitness fitness = SpeciesFitness::Max;
    int protectedSpecies = 2;
    int smallest = 2;

    void declare(Declarations& declare);
};

struct NeatOptions {
    EvaluationOptions evaluation;
    StructureOptions structure;
    SpeciesOptions species;
    int elitism = 1;
    float survival = 0.2f;
    float crossoverRate = 0.75f;
    float keepDisabledRate = 0;
    NumberOptions weight;
    NumberOptions bias;
    NumberOptions response{.mean = 1, .spread = 0, .rate = 0, .power = 0, .replaceRate = 0};

    /// The defaults for a task.
    explicit NeatOptions(const Task& task, Keeps keeps = Keeps::Champion);

    void declare(Declarations& declare);
};

}
