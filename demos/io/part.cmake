warpline_glob(sources io/*.c)
target_sources(warpline_demos PRIVATE ${sources})
