warpline_glob(sources lab/*.c)
target_sources(warpline_demos PRIVATE ${sources})
