# shellcheck shell=bash
# The one assertion of the test scripts. Takes the rule, then what was expected and what happened.
expect() {
  if [[ $2 != "$3" ]]; then
    printf 'FAILED: %s\nexpected: %s\nactual:   %s\n' "$1" "$2" "$3" >&2
    exit 1
  fi
  echo "ok: $1"
}
