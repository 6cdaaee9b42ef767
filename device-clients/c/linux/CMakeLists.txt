find_package(PkgConfig)
find_package(Threads REQUIRED)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TRANSPORTS IMPORTED_TARGET rdkafka libcurl>=7.68 openssl>=3)
  pkg_check_modules(JSON IMPORTED_TARGET json-c>=0.15)
endif()
find_path(UNISTRING_HEADERS unicase.h)
find_library(UNISTRING_LIBRARY unistring)
if(NOT (TRANSPORTS_FOUND AND JSON_FOUND AND UNISTRING_HEADERS AND UNISTRING_LIBRARY))
  message(FATAL_ERROR "The Linux client needs pkg-config, librdkafka-dev, libcurl4-openssl-dev, "
    "libssl-dev, libjson-c-dev and libunistring-dev. Install them, or set SECSTREAM_WITH_LINUX=OFF.")
endif()

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 _TIME_BITS=64)

add_library(secstream_linux STATIC
  src/background.c src/buffer.c src/client.c src/clocks.c src/encryptor.c src/enrolment.c
  src/folder.c src/https.c src/identity.c src/key_client.c src/key_updates.c src/letter_case.c
  src/message.c src/reading.c src/report.c src/sender.c src/spool.c src/token.c src/zone_rule.c
  src/zones.c)
target_include_directories(secstream_linux PUBLIC include PRIVATE ../src ${UNISTRING_HEADERS})
target_link_libraries(secstream_linux
  PUBLIC secstream_openssl PkgConfig::TRANSPORTS ${UNISTRING_LIBRARY} Threads::Threads)

add_executable(secstream-device
  program/console.c program/json_line.c program/lines.c program/main.c program/options.c
  program/publish.c program/time_text.c)
target_include_directories(secstream-device PRIVATE src)
target_compile_definitions(secstream-device PRIVATE SECSTREAM_DEVICE_VERSION="${PROJECT_VERSION}")
target_link_libraries(secstream-device PRIVATE secstream_linux PkgConfig::JSON)

file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(secstream-linux.pc.in secstream-linux.pc @ONLY)
install(TARGETS secstream_linux secstream-device)
install(FILES include/secstream_linux.h TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/secstream-linux.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(SECSTREAM_TESTS)
  add_executable(linux_times test/times.c program/time_text.c)
  target_include_directories(linux_times PRIVATE src program)
  target_link_libraries(linux_times PRIVATE secstream_linux)
  add_test(NAME linux_times COMMAND linux_times)

  # It needs a key manager and Kafka, so the Java tests run it.
  add_executable(linux_late_clock test/late_clock.c)
  target_link_libraries(linux_late_clock PRIVATE secstream_linux)
endif()
