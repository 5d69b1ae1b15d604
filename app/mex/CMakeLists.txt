# One folder for each of MATLAB and Octave, to be added to its path.
function(finish_gateway target folder)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME slicewise_mex
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder} INSTALL_RPATH "$ORIGIN/../..")
    configure_file(Slicewise.m ${PROJECT_BINARY_DIR}/${folder}/Slicewise.m COPYONLY)
    set(destination ${CMAKE_INSTALL_LIBDIR}/slicewise/${folder})
    install(TARGETS ${target} LIBRARY DESTINATION ${destination} COMPONENT ${folder})
    install(FILES Slicewise.m DESTINATION ${destination} COMPONENT ${folder})
endfunction()

set(sources arrays.cpp gateway.cpp)

find_package(Matlab QUIET)
if(Matlab_FOUND)
    matlab_add_mex(NAME slicewise_matlab MODULE SRC ${sources} LINK_TO slicewise_api R2017b)
    finish_gateway(slicewise_matlab matlab)
endif()

# Octave itself provides the matrix API when it loads the file, so only its header is needed.
find_program(OCTAVE_CONFIG octave-config)
if(OCTAVE_CONFIG)
    execute_process(COMMAND ${OCTAVE_CONFIG} -p OCTINCLUDEDIR OUTPUT_VARIABLE octave_headers
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(EXISTS "${octave_headers}/mex.h")
    add_library(slicewise_octave MODULE ${sources})
    target_include_directories(slicewise_octave SYSTEM PRIVATE ${octave_headers})
    target_link_libraries(slicewise_octave PRIVATE slicewise_api)
    set_target_properties(slicewise_octave PROPERTIES PREFIX "" SUFFIX .mex)
    finish_gateway(slicewise_octave octave)
endif()
