if(NOT TARGET secstream_openssl)
  message(FATAL_ERROR "The tests need OpenSSL 3: install it, or set SECSTREAM_TESTS=OFF")
endif()

add_executable(core_test main.c arithmetic.c bundles.c fixture.c idle.c readings.c reseal.c sealed.c
               waiting.c)
target_include_directories(core_test PRIVATE ../../src)
target_link_libraries(core_test secstream_openssl)
add_test(NAME core COMMAND core_test
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/../../protocol/src/test/resources/golden/v1)

# The testkit's Java tests drive this one.
add_executable(puppet puppet.c)
target_link_libraries(puppet secstream_openssl)
