# Joins the page's style sheet, a module and all that it imports into one C array.
# cmake -DFOLDER=viewers/browser -DENTRY=main.js -DARRAY=NAME -DOUTPUT=FILE -P EmbedPage.cmake
cmake_minimum_required(VERSION 3.21)

# An import, less the semicolon, which CMake would take for the end of an item.
set(import_pattern "\nimport {[^}]*} from \"[^\"]*\"")

# Appends a module to `page`, after those that it imports. Joined, the modules share one scope, so the words
# that carry names between them go. Nothing else changes.
function(add_module file)
    file(REAL_PATH ${file} file)
    if(file IN_LIST added)
        return()
    endif()
    list(APPEND added ${file})
    file(READ ${file} text)
    string(PREPEND text "\n")
    cmake_path(GET file PARENT_PATH folder)
    string(REGEX MATCHALL "${import_pattern}" imports "${text}")
    foreach(import IN LISTS imports)
        string(REGEX MATCH "\"(.*)\"" quoted "${import}")
        add_module(${folder}/${CMAKE_MATCH_1})
    endforeach()
    string(REGEX REPLACE "${import_pattern};" "" text "${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    set(page "${page}${text}" PARENT_SCOPE)
    set(added ${added} PARENT_SCOPE)
endfunction()

file(READ ${FOLDER}/style.css style)
string(REGEX REPLACE "[\\`$]" "\\\\\\0" style "${style}") # for a template literal
# In a strict block, a name that two modules declare is a syntax error and not a silent replacement.
set(page "\"use strict\";\n{\nconst STYLE = `${style}`;")
add_module(${FOLDER}/${ENTRY})
string(APPEND page "}\n")

if(page MATCHES "]]>|</script|<!--")
    message(FATAL_ERROR "The page holds ${CMAKE_MATCH_0}, which would end the element that it is embedded in")
endif()
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char ${ARRAY}[] = {${bytes}0};\n")
