foreach(program IN ITEMS test_device_loss test_failures_slow test_other_gpus)
    target_sources(${program} PRIVATE faults/tour.c)
    target_link_libraries(${program} PRIVATE warpline_test_shim)
endforeach()
find_package(Threads REQUIRED)
target_link_libraries(test_threads PRIVATE Threads::Threads)

# With the engine inside the program, the linker can send its allocations through the test.
if(TARGET warpline_static AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    get_target_property(libraries test_failures_slow LINK_LIBRARIES)
    set_target_properties(test_failures_slow PROPERTIES LINK_LIBRARIES "warpline_static;${libraries}"
        C_VISIBILITY_PRESET default)
    target_link_options(test_failures_slow PRIVATE
        LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
else()
    set_target_properties(test_failures_slow PROPERTIES EXCLUDE_FROM_ALL ON)
    set_tests_properties(failures_slow PROPERTIES DISABLED ON)
endif()
