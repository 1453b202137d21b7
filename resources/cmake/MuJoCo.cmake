# MuJoCo reads MJCF files, and judges our stepper. Its makers publish the library in a wheel. Debian's is too old to read
# today's models. It is copied beside the program, which loads it only for a body.

set(mujoco_version 4.2.0)
set(EVOSCOPE_MUJOCO ${PROJECT_BINARY_DIR}/mujoco-${mujoco_version} CACHE PATH
    "Where the wheel mujoco-core is, or is to be, unpacked; OFF for a build without bodies")
set(mujoco_library ${EVOSCOPE_MUJOCO}/mujoco/libmujoco.so.${mujoco_version})

if(EVOSCOPE_MUJOCO AND NOT EXISTS ${mujoco_library})
    # While pip builds the Python module, its PYTHONPATH hides pip itself.
    execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH
                            python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --no-deps
                            --no-compile --python-version 3.12 --only-binary :all: --target ${EVOSCOPE_MUJOCO}
                            mujoco-core==${mujoco_version})
    if(NOT EXISTS ${mujoco_library})
        message(WARNING "pip could not install mujoco-core==${mujoco_version}, so this build cannot evolve bodies.")
    endif()
endif()

if(EXISTS ${mujoco_library})
    file(COPY ${mujoco_library} ${EVOSCOPE_MUJOCO}/mujoco/plugin ${EVOSCOPE_MUJOCO}/mujoco_core-${mujoco_version}.dist-info/licenses
         DESTINATION ${PROJECT_BINARY_DIR}/mujoco)
    # The plug-ins look for the library in a folder of the computer that built them.
    file(GLOB plugins ${PROJECT_BINARY_DIR}/mujoco/plugin/*.so)
    foreach(plugin IN LISTS plugins)
        file(RPATH_SET FILE ${plugin} NEW_RPATH $ORIGIN/..)
    endforeach()
    target_include_directories(evoscope_families SYSTEM PRIVATE ${EVOSCOPE_MUJOCO}/mujoco/include)
    target_compile_definitions(evoscope_families PRIVATE EVOSCOPE_MUJOCO_LIBRARY="libmujoco.so.${mujoco_version}")
    install(DIRECTORY ${PROJECT_BINARY_DIR}/mujoco DESTINATION lib/evoscope COMPONENT program)
else()
    file(GLOB needing_mujoco ${PROJECT_SOURCE_DIR}/app/families/bodies/mujoco/*.cpp)
    set_source_files_properties(${needing_mujoco} PROPERTIES HEADER_FILE_ONLY ON)
endif()
