warpline_glob(sources cli/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
target_sources(warpline_demos PRIVATE ${sources})
warpline_list_modules(warpline_demos bench cli/bench)

add_executable(warpline_program cli/main.c)
set_target_properties(warpline_program PROPERTIES OUTPUT_NAME warpline)
target_link_libraries(warpline_program PRIVATE warpline_demos)
warpline_list_modules(warpline_program commands cli/commands)
