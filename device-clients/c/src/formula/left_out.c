#include "formula.h"

/* NOLINTBEGIN(readability-non-const-parameter): the signatures are formula.h's. */
secstream_status ss_formulas_check(secstream_bytes formulas, size_t given, size_t all,
                                   size_t *stack_bytes) {
  (void)formulas, (void)given, (void)all, (void)stack_bytes;
  return SECSTREAM_LEFT_OUT;
}
/* NOLINTEND(readability-non-const-parameter) */

ss_value ss_formulas_next(ss_workspace *work, const secstream_locale *locale,
                          secstream_bytes *formulas, const ss_value *inputs, const ss_type *type) {
  (void)locale, (void)formulas, (void)inputs, (void)type;
  ss_fail(work, SECSTREAM_LEFT_OUT);
  return (ss_value){.kind = SS_NULL};
}
