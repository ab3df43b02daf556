# warpline_embed_kernels(TARGET FILE.comp...)
#
# Compiles each kernel at build time, and again when it or one of its includes changes.
# After `#include "blur.comp.h"`, the target's code passes `.embedded = &blur_kernel`.
# Other stages work too: "quad.vert.h" holds the array quad_vert_spirv.
#
# Comment lines in the kernel steer the build:
#   // variant: NAME FLAG...   one kernel for each such line, blur_NAME_kernel, with these glslang
#                              flags (-DRADIUS=3, --target-env spirv1.4)
#   // subgroups: optional     compiled with WPL_SUBGROUPS=1 and with 0; the device picks
#   // needs: EXTENSION NAME...
#                              where glslang lacks this GLSL extension, `spirv` is NULL in these
#                              variants, or with no names in all

cmake_policy(VERSION 3.21)

# Adds the rule for one SPIR-V array, and its header to `headers` and `text` in the caller.
macro(_warpline_compile_kernel array)
    add_custom_command(OUTPUT ${folder}/${array}.h
        COMMAND ${WARPLINE_GLSLANG} --quiet -V --target-env vulkan1.1 ${ARGN}
                -I${WARPLINE_GLSL_INCLUDE_DIR} --depfile ${folder}/${array}.d
                -x -o ${folder}/${array}.h ${source}
        DEPENDS ${source} DEPFILE ${folder}/${array}.d COMMENT "Compiling ${array}" VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${array}.h)
    string(APPEND text "static const uint32_t ${array}[] = {\n#include \"${array}.h\"\n};\n")
endmacro()

# Sets `result` to the variants of `source` that glslang cannot compile, as a regular expression.
function(_warpline_left_out result source stem folder)
    set(${result} "^$" PARENT_SCOPE)
    file(STRINGS ${source} need REGEX "^// needs: ")
    if(NOT need MATCHES "^// needs: +([^ ]+) *(.*)")
        return()
    endif()
    set(extension ${CMAKE_MATCH_1})
    string(REPLACE " " "|" names "${CMAKE_MATCH_2}")
    file(WRITE ${folder}/probe.comp
        "#version 450\n#extension ${extension} : require\nvoid main() {}\n")
    execute_process(COMMAND ${WARPLINE_GLSLANG} -V --target-env vulkan1.1 -o probe.spv probe.comp
        WORKING_DIRECTORY ${folder} RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
        return()
    elseif(names)
        set(${result} "^${stem}_(${names})$" PARENT_SCOPE)
    else()
        set(${result} "." PARENT_SCOPE)
    endif()
endfunction()

function(warpline_embed_kernels target)
    find_program(WARPLINE_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR
        HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels)
    target_include_directories(${target} PRIVATE ${folder})
    foreach(source IN LISTS ARGN)
        get_filename_component(source ${source} ABSOLUTE)
        get_filename_component(file ${source} NAME)
        string(REGEX REPLACE "\\.comp$" "" stem ${file})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
        file(STRINGS ${source} optional_subgroups REGEX "^// subgroups: optional")
        file(STRINGS ${source} variants REGEX "^// variant: ")
        list(TRANSFORM variants REPLACE "^// variant: +" "${stem}_")
        if(NOT variants)
            set(variants ${stem})
        endif()

        _warpline_left_out(left_out ${source} ${stem} ${folder})

        set(text "#include <warpline/warpline.h>\n")
        foreach(variant IN LISTS variants)
            separate_arguments(flags UNIX_COMMAND "${variant}")
            list(POP_FRONT flags label)
            string(MAKE_C_IDENTIFIER ${label} name)
            if(label MATCHES "${left_out}")
                string(APPEND text "static const wpl_embedded_kernel ${name}_kernel = "
                    "{\"${label}\", NULL, 0, NULL, 0};\n")
                continue()
            endif()
            _warpline_compile_kernel(${name}_spirv -DWPL_SUBGROUPS=1 ${flags})
            set(plain "NULL, 0")
            if(optional_subgroups)
                _warpline_compile_kernel(${name}_plain_spirv -DWPL_SUBGROUPS=0 ${flags})
                set(plain "${name}_plain_spirv, sizeof ${name}_plain_spirv")
            endif()
            string(APPEND text "static const wpl_embedded_kernel ${name}_kernel = "
                "{\"${label}\", ${name}_spirv, sizeof ${name}_spirv, ${plain}};\n")
        endforeach()
        file(CONFIGURE OUTPUT ${folder}/${file}.h CONTENT "${text}" @ONLY)
    endforeach()
endfunction()
