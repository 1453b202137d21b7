# The program: commands, the window's sessions, run files and formats. All but main() is a library, for the tests.

find_package(CLI11 REQUIRED)
find_package(GIF REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Protobuf REQUIRED) # ONNX needs it, and does not look for it.
find_package(ONNX REQUIRED)
if(NOT TARGET onnx_proto) # Later versions put it in a namespace.
    add_library(onnx_proto ALIAS ONNX::onnx_proto)
endif()
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*.h)
add_library(evoscope_app STATIC ${sources})
set_target_properties(evoscope_app PROPERTIES AUTOMOC ON)
target_link_libraries(evoscope_app
    PUBLIC evoscope_ui nlohmann_json::nlohmann_json
    PRIVATE CLI11::CLI11 GIF::GIF onnx_proto SQLite::SQLite3 tomlplusplus::tomlplusplus ZLIB::ZLIB ${ZSTD_LIBRARY}
)
target_precompile_headers(evoscope_app PRIVATE <QPainter> <QWidget> <filesystem> <fmt/format.h> <nlohmann/json.hpp> <thread>)

add_executable(evoscope main.cpp)
target_link_libraries(evoscope PRIVATE evoscope_app)
set_target_properties(evoscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# MPI is a plug-in beside the program, which is loaded only under mpirun.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX QUIET)
if(MPI_FOUND)
    add_library(evoscope_mpi MODULE trials/mpi/mpi_cluster.cpp)
    target_include_directories(evoscope_mpi PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(evoscope_mpi PRIVATE MPI::MPI_CXX)
    set_target_properties(evoscope_mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(evoscope evoscope_mpi)
endif()
