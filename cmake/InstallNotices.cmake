# The notices of the libraries that are compiled in, which docs/licences.md lists. Their licences
# require that a binary comes with them.
set(notices ${CMAKE_INSTALL_DOCDIR}/licences)
string(REGEX MATCH "^[0-9]+" gcc ${CMAKE_CXX_COMPILER_VERSION})
foreach(package IN ITEMS libcli11-dev libfmt-dev libhwy-dev libtbb-dev libxxhash-dev
        libstdc++-${gcc}-dev)
    string(REGEX REPLACE "-.*" "" library ${package})
    install(FILES /usr/share/doc/${package}/copyright RENAME ${library}.txt DESTINATION ${notices}
            OPTIONAL)
endforeach()
if(NOT SLICEWISE_HAS_CUDA)
    return()
endif()

install(FILES ${CUDAToolkit_BIN_DIR}/../EULA.txt RENAME cuda.txt DESTINATION ${notices} OPTIONAL)
# CUB and NVTX have their notices only at the top of their headers.
foreach(header IN ITEMS cub/block/block_reduce.cuh nvtx3/nvToolsExt.h)
    unset(path)
    find_file(path ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl NO_CACHE)
    if(path)
        file(READ ${path} text LIMIT 4000)
        string(FIND "${text}" "#" code)
        string(SUBSTRING "${text}" 0 ${code} text)
        string(REGEX REPLACE "/.*" ".txt" name ${header})
        file(WRITE ${PROJECT_BINARY_DIR}/licences/${name} "${text}")
        install(FILES ${PROJECT_BINARY_DIR}/licences/${name} DESTINATION ${notices})
    endif()
endforeach()
