# cmake -DFOLDER=… -DALLOWED=a|b -P CheckIncludes.cmake fails if a source includes a header of any other folder.

file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include \"")
    list(FILTER includes EXCLUDE REGEX "^#include \"(${ALLOWED})/")
    if(includes)
        message(SEND_ERROR "${source} may include only ${ALLOWED}, and has ${includes}")
    endif()
endforeach()
