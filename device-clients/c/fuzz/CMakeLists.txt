add_executable(bundle_fuzzer bundle_fuzzer.c ../test/core/reseal.c)
target_include_directories(bundle_fuzzer PRIVATE ../src ../test/core)
target_link_libraries(bundle_fuzzer secstream_openssl)
target_link_options(bundle_fuzzer PRIVATE -fsanitize=fuzzer)
