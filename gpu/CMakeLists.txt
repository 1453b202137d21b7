# The engine: no Qt and no file I/O. Each .cu file is compiled twice, as C++ for the CPU and by nvcc for the GPU.

set(kernel_sources
    backend.cu
    core/primitives.cu
    core/self_check.cu
    networks/dense/cmaes.cu
    networks/dense/dense_evolution.cu
    networks/dense/es.cu
    networks/neat/neat.cu
    networks/neat/species.cu
    networks/trials.cu
    tables/table_evaluator.cu
    tasks/built_in.cu
    tours/eax/eax.cu
    tours/ga.cu
    tours/local_search.cu
    tours/tour_evolution.cu
    tuning/estimator.cu
)

add_library(evoscope_engine STATIC
    algorithms.cpp
    devices.cpp
    core/cpu/cpu_stream.cpp
    core/evolution.cpp
    core/parameters.cpp
    core/random.cpp
    core/text.cpp
    networks/assess.cpp
    networks/dense/cma.cpp
    networks/dense/dense_layer.cpp
    networks/dense/dense_options.cpp
    networks/host_policy.cpp
    networks/neat/options.cpp
    networks/network.cpp
    tables/dataset.cpp
    tasks/cubin_evaluator.cpp
    tasks/replay.cpp
    tasks/task_evaluator.cpp
    tours/cost_model.cpp
    tours/estimate_places.cpp
    tours/lower_bound.cpp
    tours/neighbours.cpp
    tours/tour_problem.cpp
    tuning/batch_search.cpp
    tuning/gaussian_process.cpp
    tuning/improvement.cpp
    tuning/propose.cpp
    tuning/search_space.cpp
    tuning/space_filling.cpp
)
find_path(LBFGSPP_INCLUDE_DIR LBFGS.h REQUIRED)
target_include_directories(evoscope_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(evoscope_engine SYSTEM PRIVATE ${LBFGSPP_INCLUDE_DIR})
target_link_libraries(evoscope_engine PUBLIC fmt::fmt PRIVATE Eigen3::Eigen nanoflann::nanoflann TBB::tbb)
evoscope_add_kernels(evoscope_engine ${kernel_sources})

if(EVOSCOPE_HAS_CUDA)
    target_sources(evoscope_engine PRIVATE core/cuda/cubin.cpp core/cuda/cuda_stream.cpp)
    target_link_libraries(evoscope_engine PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
    set_property(SOURCE devices.cpp tasks/cubin_evaluator.cpp APPEND PROPERTY COMPILE_DEFINITIONS EVOSCOPE_HAS_CUDA)
endif()

# What other programs link. It shows one class, and hides the rest.
add_library(evoscope_api SHARED api/search.cpp)
target_link_libraries(evoscope_api PRIVATE evoscope_engine)
target_link_options(evoscope_api PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(evoscope_api INTERFACE cxx_std_20)
set_target_properties(evoscope_api PROPERTIES OUTPUT_NAME evoscope EXPORT_NAME engine SOVERSION 0 CXX_VISIBILITY_PRESET hidden)
