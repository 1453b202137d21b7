#include "app/families/networks/onnx_file.h"

#include "app/families/networks/export_graph.h"
#include "app/io/json.h"

#include <onnx/onnx_pb.h>

namespace evoscope {
namespace {

/// The name of a value in the graph. All but constants have a row for each member of the batch.
using Tensor = std::string;

class OnnxGraph {
public:
    explicit OnnxGraph(onnx::GraphProto& graph) : m_graph(graph) {}

    Tensor input(const std::string& name, int width)
    {
        describe(*m_graph.add_input(), name, width);
        return name;
    }

    void output(const std::string& name, const Tensor& value, int width)
    {
        addNode("Identity", {value}).set_output(0, name);
        describe(*m_graph.add_output(), name, width);
    }

    Tensor constant(const std::vector<float>& values, const std::vector<i64>& shape)
    {
        onnx::TensorProto& tensor = *m_graph.add_initializer();
        tensor.set_name("c" + std::to_string(m_graph.initializer_size()));
        tensor.set_data_type(onnx::TensorProto::FLOAT);
        tensor.mutable_dims()->Add(shape.begin(), shape.end());
        tensor.mutable_float_data()->Add(values.begin(), values.end());
        return tensor.name();
    }

    Tensor row(const std::vector<float>& values) { return constant(values, {i64(values.size())}); }
    Tensor scalar(float value) { return constant({value}, {}); }

    Tensor apply(const char* operation, const std::vector<Tensor>& operands)
    {
        return addNode(operation, operands).output(0);
    }

    Tensor plus(const Tensor& x, float term) { return apply("Add", {x, scalar(term)}); }
    Tensor times(const Tensor& x, float factor) { return apply("Mul", {x, scalar(factor)}); }
    Tensor clipped(const Tensor& x, float limit) { return apply("Clip", {x, scalar(-limit), scalar(limit)}); }
    Tensor joined(const std::vector<Tensor>& parts) { return addNode("Concat", parts, "axis", 1).output(0); }

    /// 1 where a > b, and 0 elsewhere.
    Tensor exceeds(const Tensor& a, const Tensor& b)
    {
        return addNode("Cast", {apply("Greater", {a, b})}, "to", onnx::TensorProto::FLOAT).output(0);
    }

    Tensor between(const Tensor& x, const Tensor& low, float high)
    {
        return apply("Min", {apply("Max", {x, low}), scalar(high)});
    }

    std::vector<Tensor> columns(const Tensor& x, int width)
    {
        onnx::NodeProto& split = addNode("Split", {x}, "axis", 1);
        for (int column = 1; column < width; ++column)
            split.add_output(split.output(0) + "_" + std::to_string(column));
        return {split.output().begin(), split.output().end()};
    }

private:
    static void describe(onnx::ValueInfoProto& info, const std::string& name, int width)
    {
        info.set_name(name);
        onnx::TypeProto::Tensor& type = *info.mutable_type()->mutable_tensor_type();
        type.set_elem_type(onnx::TensorProto::FLOAT);
        type.mutable_shape()->add_dim()->set_dim_param("batch");
        type.mutable_shape()->add_dim()->set_dim_value(width);
    }

    onnx::NodeProto& addNode(const char* operation, const std::vector<Tensor>& operands, const char* key = nullptr,
                             int value = 0)
    {
        onnx::NodeProto& node = *m_graph.add_node();
        node.set_op_type(operation);
        node.mutable_input()->Add(operands.begin(), operands.end());
        node.add_output("v" + std::to_string(m_graph.node_size()));
        if (key) {
            onnx::AttributeProto& attribute = *node.add_attribute();
            attribute.set_name(key);
            attribute.set_type(onnx::AttributeProto::INT);
            attribute.set_i(value);
        }
        return node;
    }

    onnx::GraphProto& m_graph;
};

struct OnnxStep {
    Tensor outputs;
    Tensor nextState;
};

Tensor addScaling(OnnxGraph& graph, const Tensor& x, const std::vector<float>& means, const std::vector<float>& scales)
{
    return graph.apply("Mul", {graph.apply("Sub", {x, graph.row(means)}), graph.row(scales)});
}

Tensor addEncoding(OnnxGraph& graph, const Tensor& raw, const Coding& coding)
{
    return graph.apply(
        "Where", {graph.apply("IsNaN", {raw}), graph.scalar(0), addScaling(graph, raw, coding.means, coding.scales)});
}

Tensor addDecoding(OnnxGraph& graph, const Tensor& outputs, const Coding& coding)
{
    return coding.classes.empty() ? graph.plus(graph.times(outputs, coding.gain), coding.offset)
                                  : graph.apply("Softmax", {graph.times(outputs, classSharpness)});
}

/// As activate(). Runtimes approximate Sigmoid and Tanh more coarsely than Exp.
Tensor addActivation(OnnxGraph& graph, Activation activation, const Tensor& z)
{
    const auto sigmoid = [&] {
        return graph.apply("Reciprocal", {graph.plus(graph.apply("Exp", {graph.times(z, -5)}), 1)});
    };
    switch (activation) {
    case Activation::Sigmoid:
        return sigmoid();
    case Activation::Tanh:
        return graph.plus(graph.times(sigmoid(), 2), -1);
    case Activation::Relu:
        return graph.apply("Relu", {z});
    case Activation::Gaussian:
        return graph.apply("Exp", {graph.apply("Mul", {graph.times(z, -5), z})});
    case Activation::Sine:
        return graph.apply("Sin", {graph.clipped(graph.times(z, 5), 60)});
    case Activation::Step:
        return graph.exceeds(z, graph.scalar(0));
    case Activation::Clamped:
        return graph.clipped(z, 1);
    case Activation::Abs:
        return graph.apply("Abs", {z});
    case Activation::Identity:
    case Activation::Count:
        break;
    }
    return z;
}

/// As confineOutputs().
Tensor addConfinement(OnnxGraph& graph, const std::vector<Tensor>& outputs)
{
    const Tensor all = graph.joined(outputs);
    const Tensor top = graph.apply("Max", outputs);
    const Tensor zero = graph.scalar(0);
    const Tensor least =
        graph.times(graph.exceeds(graph.apply("Min", {top, zero}), graph.apply("Min", outputs)), 1e-30f);
    return graph.apply("Where", {graph.apply("Less", {all, top}), graph.between(all, zero, 0x1.fffffep-1f),
                                 graph.between(all, least, 1)});
}

OnnxStep addCells(OnnxGraph& graph, const ExportGraph& exported, const Tensor& seen, const Task& task)
{
    std::vector<Tensor> values = graph.columns(seen, task.inputCount() + exported.stateSize);
    const auto gather = [&](const std::vector<int>& sources) {
        std::vector<Tensor> parts;
        parts.reserve(sources.size());
        for (const int source : sources)
            parts.push_back(values[source]);
        return graph.joined(parts);
    };
    const auto weightedSum = [&](const ExportGraph::Cell& cell) {
        if (cell.sources.empty()) // Nothing exceeds itself, so this is a zero for each member of the batch.
            return graph.exceeds(values[0], values[0]);
        // Sum adds in the back end's order. MatMul does not, and steep activations magnify the difference.
        const Tensor terms = graph.apply("Mul", {gather(cell.sources), graph.row(cell.weights)});
        return graph.apply("Sum", graph.columns(terms, int(cell.sources.size())));
    };
    for (const ExportGraph::Cell& cell : exported.cells) {
        const Tensor z = graph.plus(graph.times(weightedSum(cell), cell.neuron.response), cell.neuron.bias);
        values.push_back(addActivation(graph, cell.neuron.activation, z));
    }
    const std::vector<Tensor> outputs(values.end() - task.outputCount(), values.end());
    return {exported.confinesOutputs ? addConfinement(graph, outputs) : graph.joined(outputs),
            exported.stateSize > 0 ? gather(exported.remembered) : Tensor()};
}

/// The fraction of dense_layer.cpp, which the true tanh misses by up to 1e-4.
Tensor addDenseTanh(OnnxGraph& graph, const Tensor& sum)
{
    const Tensor z = graph.clipped(sum, 4.9718f);
    const Tensor square = graph.apply("Mul", {z, z});
    const auto cubic = [&](float a, float b, float c, float d) {
        Tensor value = graph.plus(graph.times(square, a), b);
        for (const float term : {c, d})
            value = graph.plus(graph.apply("Mul", {square, value}), term);
        return value;
    };
    return graph.apply("Div", {graph.apply("Mul", {z, cubic(1, 378, 17325, 135135)}), cubic(28, 3150, 62370, 135135)});
}

OnnxStep addLayers(OnnxGraph& graph, const ExportGraph& exported, const Tensor& seen)
{
    std::vector<Tensor> values{seen};
    for (const ExportGraph::Layer& layer : exported.layers) {
        const Tensor weights = graph.constant(layer.weights, {layer.fanIn(), layer.width()});
        values.push_back(addDenseTanh(graph, graph.apply("Gemm", {values.back(), weights, graph.row(layer.biases)})));
    }
    return {graph.plus(graph.times(values.back(), 0.5f), 0.5f), values[1]};
}

void addChampion(OnnxGraph& graph, const Task& task, const Network& network)
{
    const ExportGraph exported = exportGraphOf(task, network);
    Tensor seen = graph.input("inputs", task.inputCount());
    if (task.coding)
        seen = addEncoding(graph, seen, *task.coding);
    if (!network.inputMeans.empty())
        seen = addScaling(graph, seen, network.inputMeans, network.inputScales);
    if (exported.stateSize > 0)
        seen = graph.joined({seen, graph.input("state", exported.stateSize)});

    const OnnxStep step = network.isDense() ? addLayers(graph, exported, seen) : addCells(graph, exported, seen, task);
    Tensor outputs = task.coding ? addDecoding(graph, step.outputs, *task.coding) : step.outputs;
    if (!task.actionLows.empty())
        outputs = graph.apply(
            "Add", {graph.row(task.actionLows), graph.apply("Mul", {graph.row(task.actionRanges), outputs})});
    graph.output("outputs", outputs, task.outputCount());
    if (exported.stateSize > 0)
        graph.output("next_state", step.nextState, exported.stateSize);
}

}

std::string writeOnnx(const Task& task, const Network& network)
{
    onnx::ModelProto model;
    model.set_ir_version(7); // With operator set 13, this is ONNX 1.8, which old runtimes read too.
    model.add_opset_import()->set_version(13);
    model.set_producer_name("Evoscope");

    const auto addNames = [&](const char* key, const std::vector<std::string>& names) {
        onnx::StringStringEntryProto& entry = *model.add_metadata_props();
        entry.set_key(key);
        entry.set_value(toText(Json(names)));
    };
    addNames("inputs", task.inputs);
    addNames("outputs", task.outputs);
    if (task.coding && !task.coding->classes.empty())
        addNames("classes", task.coding->classes);

    model.mutable_graph()->set_name("champion");
    OnnxGraph graph(*model.mutable_graph());
    addChampion(graph, task, network);
    return model.SerializeAsString();
}

}
