pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(WARPLINE_PYTHON NAMES python3 HINTS /usr/bin REQUIRED DOC "A Python with NumPy")

warpline_glob(sources support/*.c)
add_library(warpline_test_support STATIC ${sources})
target_include_directories(warpline_test_support PUBLIC .)
target_link_libraries(warpline_test_support PUBLIC warpline_demos PkgConfig::CMOCKA)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake CONTENT [[
set(CTEST_CUSTOM_POST_TEST "\"@CMAKE_COMMAND@\" -P \"@PROJECT_SOURCE_DIR@/cmake/ListSkipped.cmake\"")
]] @ONLY)

# How cmocka ends when it has skipped every case. Failures would follow it.
set(all_skipped "PASSED  . 0 test[^\n]*\n(.  SKIPPED [^\n]*\n)+\n [0-9]+ SKIPPED TEST.S.\n$")

# warpline_test(NAME LABEL COMMAND...)
function(warpline_test name label)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 600
        SKIP_REGULAR_EXPRESSION "${all_skipped}"
        ENVIRONMENT "WARPLINE_CACHE=${PROJECT_BINARY_DIR}/cache;WARPLINE_BUILD=${PROJECT_BINARY_DIR};\
PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
    if(name MATCHES "_slow$") # start first, so that no core waits for them at the end
        set_tests_properties(${name} PROPERTIES COST 100)
    endif()
endfunction()

# FOLDER/test_NAME.c and FOLDER/test_NAME.py are the test NAME, labelled FOLDER.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c */test_*.py)
foreach(file IN LISTS tests)
    string(REGEX MATCH "^(.*)/test_(.*)\\.(c|py)$" matched ${file})
    if(CMAKE_MATCH_3 STREQUAL "c")
        add_executable(test_${CMAKE_MATCH_2} ${file})
        target_link_libraries(test_${CMAKE_MATCH_2} PRIVATE warpline_test_support)
        warpline_test(${CMAKE_MATCH_2} ${CMAKE_MATCH_1} test_${CMAKE_MATCH_2})
    else()
        warpline_test(${CMAKE_MATCH_2} ${CMAKE_MATCH_1} ${WARPLINE_PYTHON} -B
            ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    endif()
endforeach()

# What a folder's tests need beyond that.
file(GLOB parts CONFIGURE_DEPENDS */part.cmake)
foreach(part IN LISTS parts)
    include(${part})
endforeach()
