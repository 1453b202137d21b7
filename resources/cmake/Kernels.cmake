# Finds CUDA if it is there, and compiles .cu files for each back end.

option(EVOSCOPE_CUDA "Build the GPU back end if the CUDA Toolkit is installed" ON)

set(EVOSCOPE_HAS_CUDA OFF)
if(EVOSCOPE_CUDA)
    # A failed search is repeated, so a toolkit that is installed later is picked up.
    find_program(EVOSCOPE_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda/bin PATH_SUFFIXES bin)
    if(EVOSCOPE_NVCC OR CMAKE_CUDA_COMPILER)
        set(EVOSCOPE_HAS_CUDA ON)
    endif()
endif()

if(EVOSCOPE_HAS_CUDA)
    set(CMAKE_CUDA_COMPILER ${EVOSCOPE_NVCC} CACHE FILEPATH "The CUDA compiler")
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        # One architecture keeps the build short: this computer's oldest card, or else the oldest supported.
        execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                        OUTPUT_VARIABLE cards ERROR_QUIET)
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
        string(REPLACE "." "" cards "${cards}")
        string(REGEX MATCHALL "[0-9]+" cards "${cards}")
        list(SORT cards COMPARE NATURAL ORDER DESCENDING)
        set(CMAKE_CUDA_ARCHITECTURES 75)
        foreach(card IN LISTS cards)
            if(card GREATER_EQUAL 75 AND known MATCHES "compute_${card}\n")
                set(CMAKE_CUDA_ARCHITECTURES ${card})
            endif()
        endforeach()
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit 12 REQUIRED)
    # CMake 3.25 silently drops the standard for nvcc 13.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    # Without these, the C++ compiler would silently take the distribution's older Thrust.
    list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE thrust_directories)
    list(APPEND thrust_directories ${CUDAToolkit_INCLUDE_DIRS})
    message(STATUS "Back ends: CPU and CUDA ${CUDAToolkit_VERSION}, for architecture ${CMAKE_CUDA_ARCHITECTURES}")
else()
    message(STATUS "Back ends: CPU only")
endif()

function(evoscope_add_kernels target)
    foreach(source IN LISTS ARGN)
        # A source file has one language, so the CPU's copy is a .cpp file that includes it.
        set(as_cpp ${CMAKE_CURRENT_BINARY_DIR}/cpu/${source}.cpp)
        file(CONFIGURE OUTPUT ${as_cpp} CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\" // NOLINT\n")
        target_sources(${target} PRIVATE ${as_cpp})
        if(EVOSCOPE_HAS_CUDA)
            target_sources(${target} PRIVATE ${source})
        endif()
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${thrust_directories})
    target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB>)
    # Fast math touches only floats. Tours compute in doubles and integers, and stay exact.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math -lineinfo>)
endfunction()
