#!/bin/sh
# Compiles the C kernel into DIRECTORY/<system>-<processor>/, the layout that JNA expects.
# What this machine cannot build is left out, and Java then uses a slower back end.
#
# Usage: build-kernel.sh DIRECTORY
# CC, CFLAGS and LDFLAGS choose another compiler, or find a GMP outside the default paths.
set -eu

script=$(cd "$(dirname "$0")" && pwd)/$(basename "$0")
sources=$(dirname "$script")/src/main/c
compiler=${CC:-$(command -v cc || command -v gcc || command -v clang || echo cc)}

if ! command -v "$compiler" > /dev/null; then
  echo "No C compiler ($compiler): SecStream will use BigInteger, which is much slower." >&2
  exit 0
fi

case $(uname -s) in
  Darwin) system=darwin suffix=dylib ;;
  *) system=$(uname -s | tr '[:upper:]' '[:lower:]') suffix=so ;;
esac
case $(uname -m) in
  x86_64 | amd64) processor=x86-64 ;;
  arm64) processor=aarch64 ;;
  *) processor=$(uname -m) ;;
esac
directory=$1/$system-$processor
mkdir -p "$directory"

compile() {
  # shellcheck disable=SC2086 # Each variable is a list of flags.
  "$compiler" -std=c11 -O2 -fPIC -shared -fvisibility=hidden -fstack-protector-strong \
    -Wall -Wextra -Werror ${CFLAGS:-} ${LDFLAGS:-} "$@"
}

# can_build CODE [FLAG...]
can_build() {
  code=$1
  shift
  printf '%b\n' "$code" | compile -x c - -o "$directory/probe" "$@" 2> /dev/null || return 1
  rm "$directory/probe"
}

is_stale() {
  [ ! -f "$1" ] || [ -n "$(find "$sources" "$script" -newer "$1")" ]
}

kernel=$directory/libsecstream.$suffix
if is_stale "$kernel"; then
  set -- "$sources"/*.c
  if ! can_build '#include <string.h>\nint probe;'; then
    echo "$compiler cannot build a library: SecStream will use the much slower BigInteger." >&2
    exit 0
  fi
  if [ "$processor" = x86-64 ] &&
    can_build '#if __GNUC__ < 8 && __clang_major__ < 12\n#error too old for IFMA\n#endif'; then
    set -- "$@" "$sources"/ifma/*.c
  fi
  compile "$@" -o "$kernel"
fi

# A library of its own, so that a machine without libgmp still loads the rest.
gmp=$directory/libsecstream-gmp.$suffix
if is_stale "$gmp"; then
  if can_build '#include <gmp.h>\n_Static_assert(__GNU_MP_VERSION >= 6, "");' -lgmp; then
    compile "$sources"/gmp/*.c -o "$gmp" -lgmp
  else
    echo "No GMP 6 headers (Debian: libgmp-dev): building without the GMP back end." >&2
  fi
fi
