# The vectors hold every scheme, under both ports.
get_target_property(left_out secstream COMPILE_DEFINITIONS)
if(left_out MATCHES "SS_WITHOUT_" OR NOT TARGET secstream_openssl OR NOT TARGET secstream_bearssl)
  message(WARNING "The schemes are not tested: that needs all of them, OpenSSL and BearSSL")
  return()
endif()

set(vectors ${CMAKE_CURRENT_SOURCE_DIR}/vectors.txt)
set(ports secstream_openssl secstream_bearssl)
file(GLOB schemes CONFIGURE_DEPENDS ../../src/schemes/*.c)

function(add_program name)
  add_executable(${name} case_file.c fixture.c ${ARGN})
  target_include_directories(${name} PRIVATE ../../src ${SECSTREAM_KERNEL_SOURCE})
endfunction()

add_program(scheme_vectors vectors.c)
add_program(scheme_guards guards.c)
# As on a microcontroller. These objects stand in for the library's.
add_program(scheme_vectors_32 vectors.c ${schemes})
target_compile_definitions(scheme_vectors_32 PRIVATE SS_NARROW_LIMBS)
foreach(program scheme_vectors scheme_guards scheme_vectors_32)
  target_link_libraries(${program} PRIVATE ${ports})
  foreach(port openssl bearssl)
    add_test(NAME ${program}_${port} COMMAND ${program} ${vectors} ${port})
  endforeach()
endforeach()

# Valgrind runs no sanitized code, so this program links none of the other targets.
find_program(VALGRIND valgrind)
if(VALGRIND AND BEARSSL_LIBRARY)
  add_program(scheme_secrets vectors.c ../../ports/bearssl/bearssl.c ${schemes})
  target_include_directories(scheme_secrets PRIVATE ../../include ../../ports/bearssl)
  target_include_directories(scheme_secrets SYSTEM PRIVATE ${BEARSSL_HEADERS})
  target_compile_definitions(scheme_secrets PRIVATE SS_TRACK_SECRETS)
  target_compile_options(scheme_secrets PRIVATE -O2 -gdwarf-4 -fno-sanitize=all)
  target_link_options(scheme_secrets PRIVATE -fno-sanitize=all)
  target_link_libraries(scheme_secrets PRIVATE ${BEARSSL_LIBRARY})
  add_test(NAME no_branch_or_address_depends_on_a_secret
           COMMAND ${VALGRIND} -q --error-exitcode=1
                   $<TARGET_FILE:scheme_secrets> ${vectors} bearssl)
  # The linter sees these sources once, as the library's.
  set_target_properties(scheme_secrets PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
else()
  message(WARNING "Secret-dependent branches are not looked for: that needs Valgrind")
endif()
set_target_properties(scheme_vectors_32 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
