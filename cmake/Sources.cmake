# How the project's own targets find their files.

# warpline_glob(VARIABLE PATTERN...): the matching files, looked for again at each build.
function(warpline_glob variable)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${files} PARENT_SCOPE)
endfunction()

# warpline_list_modules(TARGET NAME FOLDER): NAME.list holds MODULE(stem) for each C file directly
# in FOLDER, so that adding a command, workload or scene is adding its file.
function(warpline_list_modules target name folder)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.c)
    list(TRANSFORM files REPLACE "^.*/(.*)\\.c$" "MODULE(\\1)\n")
    list(JOIN files "" text)
    file(CONFIGURE OUTPUT lists/${name}.list CONTENT "${text}")
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lists)
endfunction()

# warpline_embed_texts(TARGET NAME ROOT FILE...): NAME.texts holds TEXT("path", "contents") for each
# file, with its path relative to ROOT.
function(warpline_embed_texts target name root)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/lists/${name}.texts)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedTexts.cmake)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${ARGN}" -DOUTPUT=${output} -P ${script}
        DEPENDS ${ARGN} ${script} COMMENT "Embedding ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${output})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lists)
endfunction()
