#ifndef SECSTREAM_TEST_REQUIRE_H
#define SECSTREAM_TEST_REQUIRE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(rule) require((rule), #rule, __FILE__, __LINE__)

static inline void require(bool holds, const char *rule, const char *file, int line) {
  if (!holds) {
    (void)fprintf(stderr, "%s:%d: %s does not hold\n", file, line, rule);
    abort();
  }
}

#endif
