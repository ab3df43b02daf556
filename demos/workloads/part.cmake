warpline_glob(sources workloads/*.c)
target_sources(warpline_demos PRIVATE ${sources})
warpline_list_modules(warpline_demos workloads workloads)
target_link_libraries(warpline_demos PUBLIC warpline_legacy_gl PRIVATE ${CMAKE_DL_LIBS})

# The CPU column deserves fused multiply-adds and vector square roots.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS
        -ffp-contract=fast -fno-math-errno -fno-trapping-math)
endif()

# A hidden window gives the legacy back end its context where EGL cannot.
pkg_check_modules(HIDDEN_WINDOW REQUIRED IMPORTED_TARGET glfw3)
target_link_libraries(warpline_demos PRIVATE PkgConfig::HIDDEN_WINDOW)

set(shaders ${PROJECT_SOURCE_DIR}/shaders)
warpline_glob(shown ${shaders}/legacy/*.glsl ${shaders}/ops/* ${shaders}/demos/compare/*
    ${shaders}/demos/nbody_forces.*)
warpline_embed_texts(warpline_demos workload_shaders ${shaders} ${shown})
