# The script behind warpline_embed_texts. Character arrays, since compilers cap string literals.
set(text "")
foreach(file IN LISTS FILES)
    file(RELATIVE_PATH name ${ROOT} ${file})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    string(APPEND text "TEXT(\"${name}\", ((const char[]){${bytes}0}))\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
