# The consumers are built by their tests. This compiles them once more, for the strict warnings and
# for clang-tidy.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND WARPLINE_RUNTIME_GLSL)
    warpline_glob(sources consumers/project/*.c)
    add_library(warpline_consumer_sources OBJECT ${sources})
    target_link_libraries(warpline_consumer_sources PRIVATE warpline)
    target_include_directories(warpline_consumer_sources SYSTEM PRIVATE
        ${WARPLINE_VULKAN_INCLUDE_DIR} ${WARPLINE_GLSLANG_INCLUDE_DIR})
    warpline_embed_kernels(warpline_consumer_sources consumers/project/halve.comp)
endif()
