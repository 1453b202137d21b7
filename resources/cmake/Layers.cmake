# A layer is a folder and a target. It may include only the layers that it uses, and those that they use in turn.

function(evoscope_layer target type)
    cmake_parse_arguments(PARSE_ARGV 2 layer "" "FOLDER" "USES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${layer_FOLDER}/*.cpp ${PROJECT_SOURCE_DIR}/${layer_FOLDER}/*.h)
    list(FILTER sources EXCLUDE REGEX "/mpi/[^/]*$") # It is a plug-in.
    add_library(${target} ${type} ${sources})
    target_link_libraries(${target} PUBLIC evoscope_engine ${layer_USES})

    set(allowed gpu ${layer_FOLDER})
    foreach(used IN LISTS layer_USES)
        get_target_property(inherited ${used} EVOSCOPE_FOLDERS)
        list(APPEND allowed ${inherited})
    endforeach()
    list(REMOVE_DUPLICATES allowed)
    set_target_properties(${target} PROPERTIES EVOSCOPE_FOLDERS "${allowed}")

    list(JOIN allowed | pattern)
    set(script ${PROJECT_SOURCE_DIR}/resources/cmake/CheckIncludes.cmake)
    add_custom_command(OUTPUT ${target}.checked DEPENDS ${sources} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${layer_FOLDER} -DALLOWED=${pattern} -P ${script}
        COMMAND ${CMAKE_COMMAND} -E touch ${target}.checked
        COMMENT "Checking the includes of ${layer_FOLDER}")
    target_sources(${target} PRIVATE ${target}.checked)
endfunction()
