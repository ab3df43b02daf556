add_library(warpline_test_shim STATIC shim/shim.c shim/barrier_spy.c shim/hazard_model.c
    shim/spirv_bindings.c)
target_link_libraries(warpline_test_shim PUBLIC warpline_test_support)

file(GLOB shim_tests shim/test_*.c)
foreach(file IN LISTS shim_tests)
    cmake_path(GET file STEM program)
    target_link_libraries(${program} PRIVATE warpline_test_shim)
endforeach()
warpline_embed_kernels(test_barriers shim/flip.comp)

# With the engine inside the program, the linker can send its allocations through a counter.
if(TARGET warpline_static AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    get_target_property(libraries test_steady_frame LINK_LIBRARIES)
    set_target_properties(test_steady_frame PROPERTIES LINK_LIBRARIES "warpline_static;${libraries}")
    target_link_options(test_steady_frame PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
else()
    set_target_properties(test_steady_frame PROPERTIES EXCLUDE_FROM_ALL ON)
    set_tests_properties(steady_frame PROPERTIES DISABLED ON)
endif()
