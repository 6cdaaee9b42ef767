# shellcheck shell=bash disable=SC2154 # The launcher sets $root and $java.
# The launcher's part for a checkout: finds the build of the current sources, or makes it.
#
# A build's jars are copied to .launcher/, under a checksum of its sources, and never change there.
# So a later build or "mvn clean" cannot pull classes from under a command that is still running.

set -euo pipefail
builds=$root/.launcher

# Prints the checksum, size and name of each file that goes into a build.
list_sources() (
  cd "$root"
  find . \( -name '.?*' ! -name .mvn -o -name '*~' -o -path '*/src/test' \
    -o -name target ! -path '*/src/*' \) -prune -o -type f \
    \( -path '*/src/main/*' -o -path './.mvn/*' -o -name pom.xml -o -name '*.[ch]' -o -name '*.sh' \) \
    -exec cksum {} + | LC_ALL=C sort
)

# Sets $classpath and succeeds if the build in directory $1 is complete.
load_build() {
  local jar
  [[ -f $1/libraries ]] || return 1
  classpath=
  for jar in "$1"/*.jar; do
    classpath+=${classpath:+:}$jar
  done
  while IFS= read -r jar; do
    [[ -f $jar ]] || return 1
    classpath+=:$jar
  done <"$1/libraries"
}

# Sets $sources and $build, and succeeds if those sources have been built. A build that had a C
# compiler serves without one; a build that had none is made again when one appears.
find_build() {
  local checksum
  sources=$(list_sources)
  checksum=$(cksum <<<"$sources")
  build=$builds/${checksum%% *}-native
  load_build "$build" && return
  if installed "${CC:-cc}" || installed gcc || installed clang; then
    return 1
  fi
  build=${build%native}java
  load_build "$build"
}

# The system drops this lock when the last process that holds the descriptor ends, so it neither
# outlives a killed launcher nor opens while that launcher's Maven is still writing.
lock_builds() {
  if installed flock; then
    flock 9
  else
    perl -e 'open(my $lock, ">&=", 9) or die $!; flock($lock, 2) or die $!'
  fi
}

# Maven would pack what it once made of a file that has since been removed.
source_was_removed() {
  local name
  [[ -f $builds/sources ]] || return 1
  while read -r _ _ name; do
    [[ -e $root/$name ]] || return 0
  done <"$builds/sources"
  return 1
}

maven() (
  cd "$root"
  mvn -B -q -Dquick -Dmaven.test.skip=true "$@" >"$builds/build.log" 2>&1 </dev/null
)

run_maven() {
  local log=$builds/build.log
  # Leftovers can also break a build, such as code generated from a message that no longer exists.
  if { source_was_removed || ! maven package; } && ! maven clean package; then
    cat "$log" >&2
    fail "the build failed; its output is above and in $log"
  fi
  printf '%s\n' "$sources" >"$builds/sources"
}

keep_build() {
  local draft=$builds/draft jars jar
  rm -rf "$draft"
  mkdir "$draft"
  IFS=: read -r -a jars <<<"$(<"$root/distribution/target/runtime.classpath")"
  for jar in "${jars[@]}"; do
    if [[ $jar == */target/secstream-*.jar ]]; then
      cp "$jar" "$draft"
    else
      printf '%s\n' "$jar"
    fi
  done >"$draft/libraries"
  rm -rf "$build"
  mv "$draft" "$build"
  find "$builds" -mindepth 1 -maxdepth 1 -type d -mtime +30 -exec rm -rf {} +
}

make_build() {
  installed "${java}c" || fail "$java has no compiler beside it; install a full JDK 17 or newer"
  installed mvn || fail 'cannot find mvn; install Apache Maven and put it on the PATH'
  if ! mkdir -p "$builds" 2>/dev/null || [[ ! -w $builds ]]; then
    fail "cannot build in $root; make it writable, or run a copy of your own"
  fi
  echo 'Building SecStream, once for each change of its sources...' >&2
  {
    lock_builds || fail "cannot lock $builds/lock; install flock or perl"
    # Another launcher may have built meanwhile, and a source may change while Maven runs.
    until find_build; do
      run_maven
      if [[ $(list_sources) == "$sources" ]]; then
        keep_build
        load_build "$build" || fail "the build names a library that is missing; see $build/libraries"
      fi
    done
  } 9>"$builds/lock"
}
