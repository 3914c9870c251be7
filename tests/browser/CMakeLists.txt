nl_python_test(browser/embed)

find_program(NESTLOG_NODE node)
# The first opens a page several times as quickly.
find_program(NESTLOG_CHROMIUM NAMES chromium-headless-shell chromium chromium-browser google-chrome)
if(NOT NESTLOG_NODE OR NOT NESTLOG_CHROMIUM OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/playwright-core)
    nl_python_test(browser/absent)
    return()
endif()

set(environment NESTLOG_BUILD=${PROJECT_BINARY_DIR} NESTLOG_MPIEXEC=${MPIEXEC_EXECUTABLE} NESTLOG_CHROMIUM=${NESTLOG_CHROMIUM})
add_test(NAME browser/samples COMMAND Python3::Interpreter -B -m browser.samples WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
set_tests_properties(browser/samples PROPERTIES FIXTURES_SETUP page_samples ENVIRONMENT "${environment}")

set(names activities charts diff figures file_table files flame functions in_sight laptop memory messages own_code
    own_name ranks scaling search speedscope survey tree vectors)
if(TARGET nl_python)
    list(APPEND names notebook)
    list(APPEND environment NESTLOG_INTERPRETER=${Python3_EXECUTABLE})
endif()
foreach(name IN LISTS names)
    add_test(NAME browser/${name} COMMAND ${NESTLOG_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js)
    set_tests_properties(browser/${name} PROPERTIES FIXTURES_REQUIRED page_samples TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()

find_program(NESTLOG_FIREFOX NAMES firefox-esr firefox)
if(NOT NESTLOG_FIREFOX OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/puppeteer-core)
    nl_python_test(browser/absent slow)
    return()
endif()
add_test(NAME browser/firefox COMMAND ${NESTLOG_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/firefox.test.js)
set_tests_properties(browser/firefox PROPERTIES FIXTURES_REQUIRED page_samples TIMEOUT 300 LABELS slow
    ENVIRONMENT "${environment};NESTLOG_FIREFOX=${NESTLOG_FIREFOX}")
