#!/bin/sh
# Compiles the C kernel into DIRECTORY/<system>-<processor>/, the layout that JNA expects.
# What this machine cannot build is left out, and Java then uses a slower back end.
#
# Usage: build-kernel.sh DIRECTORY
# CC, CFLAGS and LDFLAGS choose another compiler, or find a library outside the default paths.
# BIGDIGITS_HOME names a directory with include/bigdigits.h and lib/libbigdigits.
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
  set -- "$sources"/*.c "$sources"/portable/*.c
  if ! can_build '#include <string.h>\nint probe;'; then
    echo "$compiler cannot build a library: SecStream will use the much slower BigInteger." >&2
    exit 0
  fi
  if [ "$processor" = x86-64 ] &&
    can_build '#if __GNUC__ < 8 && __clang_major__ < 12\n#error too old for IFMA\n#endif'; then
    set -- "$@" "$sources"/ifma/*.c "$sources"/avx2/*.c
  fi
  compile "$@" -o "$kernel"
fi

# optional NAME WHAT_IS_MISSING PROBE [FLAG...]
# Each is a library of its own, so that a machine that lacks what it links still loads the rest.
optional() {
  name=$1 missing=$2 probe=$3
  shift 3
  library=$directory/libsecstream-$name.$suffix
  if ! is_stale "$library"; then
    return
  elif can_build "$probe" "$@"; then
    compile "$sources/$name"/*.c "$sources/constants.c" "$sources/natural.c" -o "$library" "$@"
  else
    echo "No $missing: building without the $name back end." >&2
  fi
}

optional gmp 'GMP 6 headers (Debian: libgmp-dev)' \
  '#include <gmp.h>\n_Static_assert(__GNU_MP_VERSION >= 6, "");' -lgmp
optional openssl 'OpenSSL 1.1 or 3 headers (Debian: libssl-dev)' \
  '#include <openssl/bn.h>\nint (*probe)(const BIGNUM *, unsigned char *, int) = BN_bn2binpad;' \
  -lcrypto
if [ -n "${BIGDIGITS_HOME:-}" ]; then
  optional bigdigits "BigDigits in $BIGDIGITS_HOME (include/bigdigits.h, lib/libbigdigits)" \
    '#include <bigdigits.h>\nint probe(void) { return mpVersion(); }' \
    -isystem "$BIGDIGITS_HOME/include" -L"$BIGDIGITS_HOME/lib" \
    -Wl,-rpath,"$BIGDIGITS_HOME/lib" -lbigdigits
fi
