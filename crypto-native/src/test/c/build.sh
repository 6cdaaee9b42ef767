#!/bin/sh
# Builds the test program, from the module's directory. It always holds the back ends emulated_ifma
# and narrow_portable (32-bit limbs, as on a microcontroller).
#
# Usage: build.sh PROGRAM sanitized     the rest from source too, all under ASan and UBSan
#        build.sh PROGRAM LIBRARY...    the rest from the libraries that go into the jar
set -eu

program=$1
shift
main=src/main/c
flags="-std=c11 -Wall -Wextra -Werror -I$main ${CFLAGS:-}"
if [ "$1" = sanitized ]; then
  flags="$flags -O1 -fsanitize=address,undefined -fno-sanitize-recover=all"
  set -- $main/kernel.c $main/gmp/*.c $main/openssl/*.c $main/portable/*.c
  case $(uname -m) in
    x86_64 | amd64) set -- "$@" $main/avx2/*.c ;;
  esac
else
  flags="$flags -O2"
  if [ "$(uname -s)" = Linux ]; then
    set -- -Wl,--no-as-needed "$@"
  fi
fi

compile() {
  # shellcheck disable=SC2086 # A list of flags.
  "${CC:-cc}" $flags "$@"
}

# Its wide vectors pass only between its own functions, so their ABI does not matter.
compile -c -Wno-psabi -include src/test/c/emulated_ifma.h $main/ifma/backend.c -o "$program-ifma.o"
compile -c -DSS_NARROW_LIMBS -Dss_backend_portable=ss_backend_narrow_portable \
  $main/portable/backend.c -o "$program-narrow.o"
# shellcheck disable=SC2086 # A list of flags.
compile -rdynamic src/test/c/*.c $main/constants.c $main/natural.c "$program"-*.o "$@" \
  ${LDFLAGS:-} -lgmp -lcrypto -ldl -o "$program"
