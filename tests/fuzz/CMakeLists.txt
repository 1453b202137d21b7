if(NOT EVOSCOPE_FUZZ)
    # Never built, but it gives .ci/lint the command that compiles the harness.
    add_library(evoscope_fuzz OBJECT EXCLUDE_FROM_ALL fuzz.cpp sample.cpp seeds.cpp)
else()
    add_executable(evoscope_fuzz fuzz.cpp sample.cpp seeds.cpp)
    target_link_options(evoscope_fuzz PRIVATE -fsanitize=fuzzer)
    foreach(layer IN ITEMS io runs families service experiments cli)
        target_compile_options(evoscope_${layer} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    # Tracing the comparisons of kernels would take most of the time.
    target_compile_options(evoscope_engine PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
    target_compile_options(evoscope_engine PRIVATE -fno-sanitize=object-size) # Thrust binds its policies to null.
endif()
target_link_libraries(evoscope_fuzz PRIVATE evoscope_cli ${ZIP_LIBRARY})
target_compile_definitions(evoscope_fuzz PRIVATE EVOSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_target_properties(evoscope_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
