include(${PROJECT_SOURCE_DIR}/cmake/EngineDependencies.cmake)

warpline_glob(sources *.c)
warpline_library(warpline DESCRIPTION "GLSL compute kernels on any Vulkan GPU"
    SOURCES ${sources} LINK ${engine_libraries})
target_include_directories(warpline_objects SYSTEM PRIVATE ${engine_includes})
target_compile_definitions(warpline_objects PRIVATE WPL_VERSION="${PROJECT_VERSION}"
    WPL_RUNTIME_GLSL=$<BOOL:${WARPLINE_RUNTIME_GLSL}>)

set(shaders ${PROJECT_SOURCE_DIR}/shaders)
warpline_glob(kernels ${shaders}/core/*.comp ${shaders}/ops/*.comp)
warpline_embed_kernels(warpline_objects ${kernels})
warpline_glob(library ${shaders}/include/*.glsl)
warpline_embed_texts(warpline_objects glsl_library ${shaders}/include ${library})
warpline_glob(operations ${shaders}/ops/*.comp ${shaders}/ops/*.glsl)
warpline_embed_texts(warpline_objects glsl_operations ${shaders}/ops ${operations})
