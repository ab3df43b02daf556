file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(blocks ${CMAKE_CURRENT_BINARY_DIR}/doc_blocks)
add_custom_command(OUTPUT ${blocks}/blocks.c
    COMMAND ${WARPLINE_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/extract.py ${blocks} ${pages}
    DEPENDS ${pages} docs/extract.py COMMENT "Extracting the code in the docs" VERBATIM)
target_sources(test_docs PRIVATE ${blocks}/blocks.c)
set_tests_properties(docs PROPERTIES WORKING_DIRECTORY ${blocks})
# An example may end on a value that its reader would go on to use.
set_source_files_properties(${blocks}/blocks.c PROPERTIES COMPILE_OPTIONS
    "$<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-unused;-Wno-missing-field-initializers>")
