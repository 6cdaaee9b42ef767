# Firmware for QEMU's mps2-an385. Configure it with ./build.
cmake_minimum_required(VERSION 3.18)
project(secstream_cortex_m3 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra)
add_subdirectory(.. library EXCLUDE_FROM_ALL)

add_library(board OBJECT startup.c board.c)
target_include_directories(board PUBLIC .)

# Makes NAME.elf in the build folder. There is no _sbrk, so a program with a heap does not link.
function(add_firmware name)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mps2-an385.ld)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE board secstream_bearssl)
  target_link_options(${name} PRIVATE -T${script} -nostartfiles --specs=nano.specs
                      -Wl,--gc-sections)
  set_target_properties(${name} PROPERTIES SUFFIX .elf LINK_DEPENDS ${script}
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
endfunction()

add_subdirectory(../bench bench EXCLUDE_FROM_ALL)
add_subdirectory(example)
