# What a user's task is compiled with travels inside the program, so that it works wherever it is installed.

set(embedded
    gpu/core/cpu/team.h gpu/core/cuda/entry.cuh gpu/core/cuda/items.h gpu/core/cuda/team.cuh gpu/core/gate.h
    gpu/core/portable.h gpu/core/team.h gpu/networks/dense/dense_networks.h gpu/networks/dense/dense_policy.h
    gpu/networks/episodes.h gpu/networks/genome.h gpu/networks/graph_policy.h gpu/networks/register_policy.h
    gpu/tasks/drawing.h gpu/tasks/episode.h gpu/tasks/module.h gpu/tasks/own_task.h gpu/tasks/play.h gpu/tasks/task.h
    resources/tasks/template.cuh
)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/)
qt_add_resources(evoscope_app task_sources PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${embedded})
