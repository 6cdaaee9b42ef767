# The platform's primitives: secstream_openssl and secstream_bearssl, each if its library is there.
include(GNUInstallDirs)
set(BEARSSL_SOURCE "" CACHE PATH "BearSSL's source, to build in place of an installed library")

function(add_port name)
  add_library(secstream_${name} ${name}/${name}.c)
  target_include_directories(secstream_${name} PRIVATE ../src
                             PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${name}>)
  target_link_libraries(secstream_${name} PUBLIC secstream ${ARGN})
  install(TARGETS secstream_${name})
  install(FILES ${name}/secstream_${name}.h TYPE INCLUDE)
endfunction()

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  find_package(OpenSSL 3 COMPONENTS Crypto)
  find_path(BEARSSL_HEADERS bearssl.h PATH_SUFFIXES bearssl)
  find_library(BEARSSL_LIBRARY bearssl)
endif()

if(OPENSSL_FOUND)
  add_port(openssl OpenSSL::Crypto)
endif()

if(BEARSSL_SOURCE)
  if(NOT EXISTS ${BEARSSL_SOURCE}/inc/bearssl.h)
    message(FATAL_ERROR "BEARSSL_SOURCE is ${BEARSSL_SOURCE}, which has no inc/bearssl.h")
  endif()
  set(parts aead/gcm codec/ccopy codec/dec32be codec/enc32be ec/ec_p256_m31 ec/ec_secp256r1
      hash/ghash_ctmul32 hash/sha2small mac/hmac rand/hmac_drbg symcipher/aes_ct
      symcipher/aes_ct_ctr symcipher/aes_ct_ctrcbc symcipher/aes_ct_enc)
  list(TRANSFORM parts REPLACE ".+" "${BEARSSL_SOURCE}/src/\\0.c")
  add_library(bearssl STATIC ${parts})
  target_include_directories(bearssl SYSTEM PUBLIC $<BUILD_INTERFACE:${BEARSSL_SOURCE}/inc>
                             PRIVATE ${BEARSSL_SOURCE}/src)
  # Its warnings are not ours to mend.
  target_compile_options(bearssl PRIVATE -w)
  set_target_properties(bearssl PROPERTIES C_CLANG_TIDY "" EXPORT_COMPILE_COMMANDS OFF)
  install(TARGETS bearssl)
  add_port(bearssl bearssl)
elseif(BEARSSL_HEADERS AND BEARSSL_LIBRARY)
  add_port(bearssl ${BEARSSL_LIBRARY})
  target_include_directories(secstream_bearssl SYSTEM PUBLIC ${BEARSSL_HEADERS})
endif()

if(TARGET secstream_bearssl AND NOT SECSTREAM_WITH_ELGAMAL AND NOT SECSTREAM_WITH_EC_ELGAMAL)
  target_compile_definitions(secstream_bearssl PRIVATE SS_WITHOUT_P256)
endif()
