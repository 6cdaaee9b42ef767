#!/bin/sh
# Runs clang-tidy on the C kernel. Any finding fails.
set -eu

cd "$(dirname "$0")"
if ! command -v clang-tidy > /dev/null; then
  echo "The checks need clang-tidy: install it, or build with -Dquick." >&2
  exit 1
fi

set -- src/main/c/*.c src/main/c/gmp/*.c src/main/c/openssl/*.c src/main/c/portable/*.c
case $(uname -m) in
  x86_64 | amd64) set -- "$@" src/main/c/ifma/*.c src/main/c/avx2/*.c ;;
esac
if [ -n "${BIGDIGITS_HOME:-}" ]; then
  set -- "$@" src/main/c/bigdigits/*.c --extra-arg=-isystem"$BIGDIGITS_HOME/include"
fi
# shellcheck disable=SC2086 # CFLAGS is a list of flags.
clang-tidy --quiet "$@" -- -std=c11 -Wall -Wextra -fno-caret-diagnostics ${CFLAGS:-}
