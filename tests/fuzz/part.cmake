# Each fuzz_NAME.c is a libFuzzer harness. Ordinary builds only compile them, so that none decays.
file(GLOB harnesses CONFIGURE_DEPENDS fuzz/fuzz_*.c)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_library(warpline_fuzz_settings INTERFACE)
target_include_directories(warpline_fuzz_settings INTERFACE
    ${PROJECT_SOURCE_DIR}/demos ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/engine/include)
target_include_directories(warpline_fuzz_settings SYSTEM INTERFACE
    "$<TARGET_PROPERTY:warpline_objects,INCLUDE_DIRECTORIES>")
target_compile_definitions(warpline_fuzz_settings INTERFACE
    FUZZ_KERNEL="${CMAKE_CURRENT_LIST_DIR}/arguments.comp")
target_link_libraries(warpline_fuzz_settings INTERFACE PkgConfig::JANSSON warpline_stb)

if(NOT WARPLINE_BUILD_FUZZERS)
    add_library(warpline_fuzz_sources OBJECT ${harnesses} fuzz/input.c)
    target_link_libraries(warpline_fuzz_sources PRIVATE warpline_fuzz_settings)
    return()
endif()

# The parsers alone, and the engine's objects with their private symbols.
find_package(OpenMP REQUIRED COMPONENTS C)
set(run ${PROJECT_SOURCE_DIR}/demos/cli/run)
warpline_glob(parsers ${PROJECT_SOURCE_DIR}/demos/io/*.c)
add_library(warpline_fuzzed STATIC fuzz/input.c ${parsers} $<TARGET_OBJECTS:warpline_objects>
    ${run}/blocks.c ${run}/numbers.c ${run}/operand.c ${run}/repack.c ${run}/result_file.c
    ${run}/texels.c)
target_link_libraries(warpline_fuzzed PUBLIC warpline_fuzz_settings OpenMP::OpenMP_C
    "$<TARGET_PROPERTY:warpline,LINK_LIBRARIES>")

add_custom_target(fuzzers)
foreach(source IN LISTS harnesses)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE warpline_fuzzed)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name})
endforeach()
target_link_options(fuzz_includes PRIVATE LINKER:--wrap=wpl_open_file)
