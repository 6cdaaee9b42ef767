#include <stdio.h>

#include "fixture.h"

int main(void) {
  static fixture f;
  rule *const *lists[] = {arithmetic_rules, bundle_rules,  reading_rules,
                          idle_rules,       waiting_rules, sealed_rules};
  size_t count = 0;
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
    for (rule *const *next = lists[i]; *next != NULL; next++, count++) {
      fixture_reset(&f);
      (*next)(&f);
    }
  }
  printf("%zu rules hold\n", count);
  return 0;
}
