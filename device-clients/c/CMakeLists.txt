cmake_minimum_required(VERSION 3.18)
project(secstream VERSION 0.1.0 LANGUAGES C)

include(GNUInstallDirs)

set(hosted OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_CROSSCOMPILING)
  set(hosted ON)
endif()
option(SECSTREAM_WITH_FORMULAS "Compute derived fields" ON)
option(SECSTREAM_WITH_LINUX "Build the Linux client, which needs librdkafka and libcurl" ${hosted})
option(SECSTREAM_TESTS "Build the tests" ${hosted})
option(SECSTREAM_BENCH "Build the programs of `secstream bench device`" OFF)
option(SECSTREAM_SANITIZE "Build with ASan and UBSan, and fail on any warning" OFF)
option(SECSTREAM_FUZZ "Build the fuzzer, which needs clang and SECSTREAM_SANITIZE" OFF)

if(hosted AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -ffunction-sections -fdata-sections)
if(SECSTREAM_SANITIZE)
  add_compile_options(-Werror -g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

add_library(secstream STATIC
  src/bundle.c src/checksum.c src/device.c src/envelope.c src/hold.c src/integer.c src/lane.c
  src/layout.c src/plaintext.c src/reading.c src/sealed.c src/shelf.c src/status.c src/value.c
  src/wire.c)
if(SECSTREAM_WITH_FORMULAS)
  target_sources(secstream PRIVATE
    src/formula/calendar.c src/formula/formula.c src/formula/number.c src/formula/operation.c
    src/formula/text.c)
else()
  target_sources(secstream PRIVATE src/formula/left_out.c)
endif()
target_include_directories(secstream PUBLIC include PRIVATE src)
if(SECSTREAM_FUZZ)
  target_compile_options(secstream PRIVATE -fsanitize=fuzzer-no-link)
  # Tracing these would guide the fuzzer nowhere, and takes most of its time and of the tests'.
  set_source_files_properties(src/checksum.c src/schemes/modular.c src/outbox/log.c
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

if(SECSTREAM_TESTS)
  enable_testing()
endif()

set(parts src/schemes ports src/outbox)
if(SECSTREAM_WITH_LINUX)
  list(APPEND parts linux)
endif()
if(SECSTREAM_TESTS)
  list(APPEND parts test/core test/schemes test/outbox)
endif()
if(SECSTREAM_BENCH)
  list(APPEND parts bench)
endif()
if(SECSTREAM_FUZZ)
  list(APPEND parts fuzz)
endif()
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()

file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(secstream.pc.in secstream.pc @ONLY)
install(TARGETS secstream)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/secstream.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
