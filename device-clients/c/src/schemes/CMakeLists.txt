# Each option adds its scheme and what that needs; a file may be named more than once.
set(needs_PAILLIER paillier comb modular pool)
set(needs_SAHE sahe mask_series modular)
set(needs_ELGAMAL elgamal product comb curve modular pool)
set(needs_SMHE smhe product mask_series modular pool)
set(needs_EC_ELGAMAL ec_elgamal curve modular pool)
set(needs_SIV det siv)
set(needs_FF1 ff1)
set(needs_ORE ore)
set(needs_SWP swp siv)
set(needs_GCM gcm)

set(parts registry secrets)
foreach(scheme PAILLIER SAHE ELGAMAL SMHE EC_ELGAMAL SIV FF1 ORE SWP GCM)
  option(SECSTREAM_WITH_${scheme} "Build the scheme ${scheme}" ON)
  if(SECSTREAM_WITH_${scheme})
    list(APPEND parts ${needs_${scheme}})
  else()
    target_compile_definitions(secstream PRIVATE SS_WITHOUT_${scheme})
  endif()
endforeach()
list(REMOVE_DUPLICATES parts)
list(TRANSFORM parts APPEND .c)
target_sources(secstream PRIVATE ${parts})

set(SECSTREAM_KERNEL_SOURCE ${CMAKE_CURRENT_SOURCE_DIR}/../../../../crypto-native/src/main/c
    CACHE PATH "The C kernel of crypto-native, whose limb arithmetic the schemes share")
target_include_directories(secstream PRIVATE .. ${SECSTREAM_KERNEL_SOURCE})

set(SECSTREAM_COMB_TEETH "" CACHE STRING
    "1 to 8: each more doubles the tables of Paillier and ElGamal, and shortens precomputation")
if(SECSTREAM_COMB_TEETH)
  target_compile_definitions(secstream PRIVATE SS_COMB_TEETH=${SECSTREAM_COMB_TEETH})
endif()
