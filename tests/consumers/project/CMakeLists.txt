# A user's project: it finds an installed Warpline, or fetches it from WARPLINE_GIT_URL.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES C)

if(WARPLINE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(Warpline GIT_REPOSITORY ${WARPLINE_GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(Warpline)
else()
    find_package(Warpline 0.1 REQUIRED)
endif()

# Each program twice: NAME_shared and NAME_static.
function(consumer name source)
    foreach(kind IN ITEMS shared static)
        add_executable(${name}_${kind} ${source})
        warpline_embed_kernels(${name}_${kind} ${PROJECT_SOURCE_DIR}/halve.comp)
    endforeach()
    target_link_libraries(${name}_shared PRIVATE Warpline::warpline ${ARGN})
    target_link_libraries(${name}_static PRIVATE Warpline::warpline_static ${ARGN})
endfunction()

# The C program comes first, to show that it needs no C++ in its project.
consumer(app_c app.c)
add_subdirectory(cpp)
if(NOT WARPLINE_GIT_URL)
    add_subdirectory(hosts)
endif()
