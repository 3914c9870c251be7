# Joins the page's style sheet and scripts into one C array.
# cmake -DSTYLE=FILE -DSCRIPTS=FILE,FILE -DOUTPUT=FILE -P EmbedPage.cmake
file(READ ${STYLE} style)
set(page "(() => {\n\"use strict\";\nconst STYLE = `${style}`;\n")
string(REPLACE "," ";" SCRIPTS "${SCRIPTS}")
foreach(script IN LISTS SCRIPTS)
    file(READ ${script} text)
    # The files are modules for the checkers' sake; joined, they share one scope.
    string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND page "${text}")
endforeach()
string(APPEND page "})();\n")

if(page MATCHES "]]>|</script|<!--")
    message(FATAL_ERROR "The page holds ${CMAKE_MATCH_0}, which would end the element that it is embedded in")
endif()
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char nl_page_script[] = {${bytes}0};\n")
