# One program holds every suite. Those that touch a device run once for each back end; without a GPU, those are skipped.

find_package(Qt6 REQUIRED COMPONENTS Test)

file(GLOB sources CONFIGURE_DEPENDS support.cpp */*_test.cpp)
add_executable(evoscope_tests ${sources})
evoscope_add_kernels(evoscope_tests gpu/probes.cu)
target_link_libraries(evoscope_tests PRIVATE evoscope_app Qt6::Test TBB::tbb)
target_precompile_headers(evoscope_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<QTest$<ANGLE-R>>" "$<$<COMPILE_LANGUAGE:CXX>:<random$<ANGLE-R>>")
target_compile_definitions(evoscope_tests PRIVATE EVOSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(evoscope_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>) # They only call the code that is fast.
if(EVOSCOPE_HAS_CUDA)
    target_compile_definitions(evoscope_tests PRIVATE EVOSCOPE_HAS_CUDA)
endif()

add_executable(evoscope_benchmark benchmarks/benchmark.cpp benchmarks/tuning_benchmark.cpp)
target_link_libraries(evoscope_benchmark PRIVATE evoscope_app)
set_target_properties(evoscope_tests PROPERTIES AUTOMOC ON)
set_target_properties(evoscope_tests evoscope_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

foreach(suite IN ITEMS editing exports limits lower_bound manual run_file tables tasks tsplib views)
    add_test(NAME ${suite} COMMAND evoscope_tests ${suite})
endforeach()
foreach(suite IN ITEMS commands controls core estimator evolution learning neat networks own_code scenarios studies sweeps tours tuning window)
    foreach(device IN ITEMS cpu cuda)
        add_test(NAME ${suite}.${device} COMMAND evoscope_tests ${suite})
        set_tests_properties(${suite}.${device} PROPERTIES ENVIRONMENT EVOSCOPE_TEST_DEVICE=${device} SKIP_RETURN_CODE 77)
    endforeach()
endforeach()
