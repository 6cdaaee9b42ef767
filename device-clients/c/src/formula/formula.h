/* Derived fields. A build has either formula.c and its parts, or left_out.c. */
#ifndef SECSTREAM_FORMULA_H
#define SECSTREAM_FORMULA_H

#include "value.h"

/*
 * Checks that a ContractFormulas has a formula for each field from `given` up to `all`, and that
 * all their steps can be taken. Says how much workspace the deepest stack takes.
 */
secstream_status ss_formulas_check(secstream_bytes formulas, size_t given, size_t all,
                                   size_t *stack_bytes);

/* Evaluates the first of the checked formulas that remain. A number gets the type's scale. */
ss_value ss_formulas_next(ss_workspace *work, const secstream_locale *locale,
                          secstream_bytes *formulas, const ss_value *inputs, const ss_type *type);

#endif
