/* What each Op computes, as in Evaluation.java. */
#ifndef SECSTREAM_OPERATION_H
#define SECSTREAM_OPERATION_H

#include "value.h"

/*
 * Steps come in postfix order, so both branches of an IF are computed. A failure is therefore a
 * value, which counts only where Java would have evaluated it.
 */
typedef struct {
  ss_value value;
  uint8_t *mark; /* where its memory starts */
  secstream_status failure;
} ss_operand;

typedef struct {
  ss_workspace *work;
  const secstream_locale *locale;
  const ss_operand *operands;
  size_t count;
} ss_call;

typedef struct ss_operation ss_operation;

/* NULL if there is none of this name. */
const ss_operation *ss_operation_named(secstream_bytes name);
bool ss_operation_takes(const ss_operation *operation, uint64_t count);
ss_value ss_operation_apply(const ss_operation *operation, const ss_call *call);

#endif
