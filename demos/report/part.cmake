warpline_glob(sources report/*.c)
target_sources(warpline_demos PRIVATE ${sources})
warpline_glob(styles report/*.css)
warpline_embed_texts(warpline_demos report_styles ${CMAKE_CURRENT_LIST_DIR} ${styles})
