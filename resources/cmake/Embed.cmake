# What users' code is compiled with travels inside the program, so that it works wherever it is installed. So do examples.

set(embedded
    gpu/bodies/body_state.h gpu/bodies/body_task.h gpu/bodies/lanes.h gpu/bodies/locomotion.h gpu/bodies/own_rules.h
    gpu/core/cpu/team.h gpu/core/cuda/cluster.cuh gpu/core/cuda/entry.cuh gpu/core/cuda/items.h gpu/core/cuda/team.cuh
    gpu/core/gate.h gpu/core/measures.h gpu/core/portable.h gpu/core/team.h
    gpu/networks/dense/dense_networks.h gpu/networks/dense/dense_policy.h gpu/networks/dense/two_layer_policy.cuh
    gpu/networks/dense/lane_policy.h gpu/networks/dense/tiled_policy.cuh gpu/networks/dense/tiling.h
    gpu/networks/episodes.h gpu/networks/genome.h gpu/networks/graph_policy.h gpu/networks/register_policy.h
    gpu/functions/function_library.h gpu/functions/own_function.h gpu/functions/points.h gpu/search/noise.h
    gpu/tasks/drawing.h gpu/tasks/episode.h gpu/tasks/module.h gpu/tasks/own_task.h gpu/tasks/play.h gpu/tasks/task.h
    resources/bodies/quadruped.xml resources/bodies/walker.xml resources/tasks/template.cuh
)

set(embedded_entries "")
foreach(path IN LISTS embedded)
    file(READ ${PROJECT_SOURCE_DIR}/${path} content)
    string(APPEND embedded_entries "{\"${path}\", R\"embedded(${content})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded_files.cpp @ONLY CONTENT [[
#include "app/families/code/embedded_files.h"

const std::map<std::string, std::string_view>& evoscope::embeddedFiles()
{
    static const std::map<std::string, std::string_view> files{@embedded_entries@};
    return files;
}
]])
target_sources(evoscope_families PRIVATE ${PROJECT_BINARY_DIR}/embedded_files.cpp)
