# The engine: no Qt and no file I/O. Each .cu file is compiled twice, as C++ for the CPU and by nvcc for the GPU.

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^core/cuda/")

add_library(evoscope_engine STATIC ${sources})
find_path(LBFGSPP_INCLUDE_DIR LBFGS.h REQUIRED)
target_include_directories(evoscope_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(evoscope_engine SYSTEM PRIVATE ${LBFGSPP_INCLUDE_DIR})
target_link_libraries(evoscope_engine PUBLIC fmt::fmt PRIVATE Eigen3::Eigen nanoflann::nanoflann TBB::tbb)
evoscope_add_kernels(evoscope_engine ${kernel_sources})

if(EVOSCOPE_HAS_CUDA)
    target_sources(evoscope_engine PRIVATE core/cuda/cubin.cpp core/cuda/cuda_stream.cpp)
    target_link_libraries(evoscope_engine PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
    target_compile_definitions(evoscope_engine PRIVATE EVOSCOPE_HAS_CUDA)
endif()
