# The layers of the program, from the bottom up. Only the desktop uses Qt.

find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(EXPAT REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Protobuf REQUIRED) # ONNX needs it, and does not look for it.
find_package(ONNX REQUIRED)
if(NOT TARGET onnx_proto) # Later versions put it in a namespace.
    add_library(onnx_proto ALIAS ONNX::onnx_proto)
endif()
find_package(pugixml REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
find_library(XLSXWRITER_LIBRARY xlsxwriter REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(OSMIUM_INCLUDE_DIR osmium/osm.hpp REQUIRED)

evoscope_layer(evoscope_io OBJECT FOLDER app/io)
target_compile_definitions(evoscope_io PUBLIC EVOSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(evoscope_io PUBLIC nlohmann_json::nlohmann_json
                                  PRIVATE CURL::libcurl ICU::uc OpenSSL::Crypto ${PCRE2_LIBRARY} pugixml::pugixml
                                          ${XLSXWRITER_LIBRARY} ${ZIP_LIBRARY} ZLIB::ZLIB ${ZSTD_LIBRARY})

evoscope_layer(evoscope_runs OBJECT FOLDER app/runs USES evoscope_io)
target_link_libraries(evoscope_runs PRIVATE SQLite::SQLite3)

evoscope_layer(evoscope_families OBJECT FOLDER app/families USES evoscope_runs)
# GCC cannot see the text that libosmium keeps behind each of its objects.
set_source_files_properties(families/roads/extract.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
target_include_directories(evoscope_families SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR})
target_link_libraries(evoscope_families PRIVATE Boost::headers Eigen3::Eigen EXPAT::EXPAT nanoflann::nanoflann onnx_proto
                                                pugixml::pugixml TBB::tbb tomlplusplus::tomlplusplus ZLIB::ZLIB ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/resources/cmake/MuJoCo.cmake)

evoscope_layer(evoscope_service OBJECT FOLDER app/service USES evoscope_families)
evoscope_layer(evoscope_experiments OBJECT FOLDER app/experiments USES evoscope_service)

# All that is below the front ends.
add_library(evoscope_library STATIC)
target_link_libraries(evoscope_library PUBLIC evoscope_experiments evoscope_service evoscope_families evoscope_runs evoscope_io)
get_target_property(folders evoscope_experiments EVOSCOPE_FOLDERS)
set_target_properties(evoscope_library PROPERTIES EVOSCOPE_FOLDERS "${folders}")

# What other programs link. It shows the classes of its one header, and hides the rest.
add_library(evoscope_api SHARED api/run.cpp api/search.cpp)
target_link_libraries(evoscope_api PRIVATE evoscope_library)
target_link_options(evoscope_api PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(evoscope_api INTERFACE cxx_std_20)
set_target_properties(evoscope_api PROPERTIES OUTPUT_NAME evoscope EXPORT_NAME engine SOVERSION 0 CXX_VISIBILITY_PRESET hidden
                                              LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

evoscope_layer(evoscope_cli STATIC FOLDER app/cli USES evoscope_library)
target_link_libraries(evoscope_cli PRIVATE CLI11::CLI11)

add_executable(evoscope main.cpp)
target_link_libraries(evoscope PRIVATE evoscope_cli)
set_target_properties(evoscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(EVOSCOPE_DESKTOP)
    find_package(GIF REQUIRED)
    evoscope_layer(evoscope_desktop STATIC FOLDER app/desktop USES evoscope_library evoscope_ui)
    set_target_properties(evoscope_desktop PROPERTIES AUTOMOC ON)
    target_link_libraries(evoscope_desktop PRIVATE GIF::GIF)
    target_link_libraries(evoscope PRIVATE evoscope_desktop)
    target_compile_definitions(evoscope PRIVATE EVOSCOPE_DESKTOP)
endif()

if(EVOSCOPE_PYTHON_MODULE)
    find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
    execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    find_package(nanobind CONFIG REQUIRED)
    file(GLOB module_sources CONFIGURE_DEPENDS python/*.cpp)
    nanobind_add_module(evoscope_python NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS ${module_sources})
    set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF COMPILE_WARNING_AS_ERROR OFF)
    target_link_libraries(evoscope_python PRIVATE evoscope_library)
    # Its copy of CUDA's runtime must not meet PyTorch's.
    target_link_options(evoscope_python PRIVATE LINKER:--exclude-libs,ALL)
    set_target_properties(evoscope_python PROPERTIES OUTPUT_NAME _core)
    install(TARGETS evoscope_python DESTINATION evoscope COMPONENT python EXCLUDE_FROM_ALL)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/mujoco DESTINATION evoscope COMPONENT python EXCLUDE_FROM_ALL OPTIONAL)
endif()

# MPI is a plug-in beside the program, which is loaded only under mpirun.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX QUIET)
if(MPI_FOUND)
    add_library(evoscope_mpi MODULE experiments/mpi/mpi_cluster.cpp)
    target_include_directories(evoscope_mpi PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(evoscope_mpi PRIVATE MPI::MPI_CXX)
    set_target_properties(evoscope_mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(evoscope evoscope_mpi)
endif()
