#include "formula.h"

#include "bytes.h"
#include "number.h"
#include "operation.h"
#include "wire.h"

enum { FORMULAS_FORMULAS = 2, FORMULA_STEPS = 1 };
enum { STEP_INPUT = 1, STEP_LITERAL, STEP_OP, STEP_OPERANDS };
enum { LITERAL_NUMBER = 1, LITERAL_TEXT, LITERAL_FLAG, LITERAL_TIME, LITERAL_QUOTIENT };
enum { DECIMAL_UNSCALED = 1, DECIMAL_SCALE };
enum { QUOTIENT_NUMERATOR = 1, QUOTIENT_DENOMINATOR };

/* A oneof that comes before its message's other fields. Its number is zero if none is set. */
static ss_wire_field kind_of(secstream_bytes message) {
  ss_wire_field kind;
  return ss_wire_next(&message, &kind) ? kind : (ss_wire_field){.number = 0};
}

static secstream_status check_literal(secstream_bytes literal) {
  ss_wire_field kind = kind_of(literal);
  if (kind.number == LITERAL_NUMBER &&
      ss_wire_value(kind.bytes, DECIMAL_SCALE) > ss_zigzag(SS_MAX_SCALE)) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  return ss_wire_check(literal, "22002");
}

static secstream_status check_step(secstream_bytes step, size_t inputs, size_t *depth) {
  secstream_status status = ss_wire_check(step, "0220");
  ss_wire_field kind = kind_of(step);
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (kind.number == STEP_OP) {
    const ss_operation *operation = ss_operation_named(kind.bytes);
    uint64_t count = ss_wire_value(step, STEP_OPERANDS);
    if (operation == NULL) {
      return SECSTREAM_BUNDLE_TOO_NEW;
    }
    if (count > *depth || !ss_operation_takes(operation, count)) {
      return SECSTREAM_BUNDLE_ALTERED;
    }
    *depth -= (size_t)count - 1;
    return SECSTREAM_OK;
  }
  ++*depth;
  if (kind.number == STEP_LITERAL) {
    return check_literal(kind.bytes);
  }
  return kind.number == STEP_INPUT && kind.value < inputs ? SECSTREAM_OK : SECSTREAM_BUNDLE_ALTERED;
}

static secstream_status check_formula(secstream_bytes formula, size_t inputs, size_t *deepest) {
  secstream_status status = ss_wire_check(formula, "2");
  size_t depth = 0;
  secstream_bytes step;
  while (status == SECSTREAM_OK && ss_wire_each(&formula, FORMULA_STEPS, &step)) {
    status = check_step(step, inputs, &depth);
    *deepest = ss_larger(*deepest, depth);
  }
  return status == SECSTREAM_OK && depth != 1 ? SECSTREAM_BUNDLE_ALTERED : status;
}

secstream_status ss_formulas_check(secstream_bytes formulas, size_t given, size_t all,
                                   size_t *stack_bytes) {
  secstream_status status = ss_wire_check(formulas, "22");
  size_t deepest = 0;
  secstream_bytes formula;
  while (status == SECSTREAM_OK && ss_wire_each(&formulas, FORMULAS_FORMULAS, &formula)) {
    status = check_formula(formula, given++, &deepest);
  }
  /* With two words for each, a long list of small literals needs no larger budget. */
  *stack_bytes = deepest * (sizeof(ss_operand) + 8);
  return status == SECSTREAM_OK && given != all ? SECSTREAM_BUNDLE_ALTERED : status;
}

static size_t depth_of(secstream_bytes formula) {
  size_t depth = 0;
  size_t deepest = 0;
  for (secstream_bytes step; ss_wire_each(&formula, FORMULA_STEPS, &step);) {
    bool computes = kind_of(step).number == STEP_OP;
    depth = depth + 1 - (computes ? (size_t)ss_wire_value(step, STEP_OPERANDS) : 0);
    deepest = ss_larger(deepest, depth);
  }
  return deepest;
}

static ss_value read_literal(ss_workspace *work, secstream_bytes literal) {
  ss_wire_field kind = kind_of(literal);
  switch (kind.number) {
    case LITERAL_NUMBER:
      return (ss_value){
          .kind = SS_NUMBER,
          .number = {.units = ss_integer_read(work, ss_wire_bytes(kind.bytes, DECIMAL_UNSCALED)),
                     .scale = (int32_t)ss_unzigzag(ss_wire_value(kind.bytes, DECIMAL_SCALE))}};
    case LITERAL_TEXT:
      return (ss_value){.kind = SS_TEXT, .text = kind.bytes};
    case LITERAL_FLAG:
      return (ss_value){.kind = SS_BOOLEAN, .flag = kind.value != 0};
    case LITERAL_TIME:
      return (ss_value){.kind = SS_TIME, .millis = ss_unzigzag(kind.value)};
    case LITERAL_QUOTIENT: {
      ss_integer above = ss_integer_read(work, ss_wire_bytes(kind.bytes, QUOTIENT_NUMERATOR));
      ss_integer below = ss_integer_read(work, ss_wire_bytes(kind.bytes, QUOTIENT_DENOMINATOR));
      return below.length == 0
                 ? (ss_value){.kind = SS_NULL}
                 : (ss_value){.kind = SS_NUMBER, .number = ss_number_quotient(work, above, below)};
    }
    default:
      return (ss_value){.kind = SS_NULL};
  }
}

/* Gives back all that was taken since `mark`, but for the value. */
static void keep(ss_workspace *work, uint8_t *mark, ss_value *value) {
  work->next = mark;
  if (work->status != SECSTREAM_OK) {
    value->kind = SS_NULL;
  } else if (value->kind == SS_NUMBER) {
    ss_integer_keep(work, mark, &value->number.units, &value->number.below);
  } else if (value->kind == SS_TEXT && ss_taken_since(work, mark, value->text.data)) {
    value->text.data = ss_retake(work, value->text.data, value->text.length);
  }
}

/* Returns the stack's new depth. */
static size_t take_step(ss_workspace *work, const secstream_locale *locale, secstream_bytes step,
                        const ss_value *inputs, ss_operand *stack, size_t depth) {
  ss_wire_field kind = kind_of(step);
  ss_operand result = {.mark = work->next};
  if (kind.number == STEP_OP) {
    size_t count = (size_t)ss_wire_value(step, STEP_OPERANDS);
    depth -= count;
    ss_call call = {work, locale, stack + depth, count};
    result.mark = stack[depth].mark;
    result.value = ss_operation_apply(ss_operation_named(kind.bytes), &call);
  } else {
    result.value = kind.number == STEP_INPUT ? inputs[kind.value] : read_literal(work, kind.bytes);
  }
  keep(work, result.mark, &result.value);
  result.failure = work->status;
  work->status = SECSTREAM_OK;
  stack[depth] = result;
  return depth + 1;
}

ss_value ss_formulas_next(ss_workspace *work, const secstream_locale *locale,
                          secstream_bytes *formulas, const ss_value *inputs, const ss_type *type) {
  secstream_bytes formula = {0};
  ss_wire_each(formulas, FORMULAS_FORMULAS, &formula);
  uint8_t *mark = work->next;
  ss_operand *stack = ss_take(work, depth_of(formula) * sizeof *stack);
  if (stack == NULL) {
    return (ss_value){.kind = SS_NULL};
  }
  size_t depth = 0;
  for (secstream_bytes step; ss_wire_each(&formula, FORMULA_STEPS, &step);) {
    depth = take_step(work, locale, step, inputs, stack, depth);
  }
  ss_value value = stack[0].value;
  ss_fail(work, stack[0].failure);
  if (value.kind == SS_NUMBER) {
    value.number = ss_number_round(work, &value.number, type->scale, SS_HALF_UP);
  }
  keep(work, mark, &value);
  return value;
}
