#include "operation.h"

#include "bytes.h"
#include "calendar.h"
#include "number.h"
#include "text.h"

enum { MAX_DECIMALS = 1000 };

static const ss_value null = {.kind = SS_NULL};

static ss_value of_number(ss_number x) { return (ss_value){.kind = SS_NUMBER, .number = x}; }

static ss_value of_text(secstream_bytes text) { return (ss_value){.kind = SS_TEXT, .text = text}; }

static ss_value of_flag(bool flag) { return (ss_value){.kind = SS_BOOLEAN, .flag = flag}; }

static ss_value of_time(int64_t millis) { return (ss_value){.kind = SS_TIME, .millis = millis}; }

static ss_value of_whole(const ss_call *call, int64_t value) {
  return of_number((ss_number){.units = ss_integer_of(call->work, value)});
}

/* Evaluates an operand, in Java's sense. */
static const ss_value *at(const ss_call *call, size_t place) {
  ss_fail(call->work, call->operands[place].failure);
  return call->work->status == SECSTREAM_OK ? &call->operands[place].value : &null;
}

static const ss_number *number(const ss_call *call, size_t place) {
  return &call->operands[place].value.number;
}

static secstream_bytes text(const ss_call *call, size_t place) {
  return call->operands[place].value.text;
}

static int64_t whole(const ss_call *call, size_t place, int64_t least, int64_t greatest) {
  ss_number rounded = ss_number_round(call->work, number(call, place), 0, SS_DOWN);
  int64_t value = 0;
  if (!ss_integer_to_int64(rounded.units, &value) || value < least || value > greatest ||
      ss_number_compare(call->work, &rounded, number(call, place)) != 0) {
    ss_fail(call->work, SECSTREAM_OUT_OF_RANGE);
    return least < 0 ? 0 : least;
  }
  return value;
}

static int64_t millis(const ss_call *call) {
  int64_t value = call->operands[0].value.millis;
  if (value < -SS_MAX_MILLIS || value > SS_MAX_MILLIS) {
    ss_fail(call->work, SECSTREAM_OUT_OF_RANGE);
    return 0;
  }
  return value;
}

/* ---- Numbers ---- */

static ss_number negated(const ss_number *x) { return ss_number_signed(*x, !x->units.negative); }

static ss_value trimmed(const ss_call *call, ss_number x) {
  return of_number(
      x.scale > MAX_DECIMALS ? ss_number_round(call->work, &x, MAX_DECIMALS, SS_HALF_EVEN) : x);
}

static ss_value add(const ss_call *call) {
  return of_number(ss_number_add(call->work, number(call, 0), number(call, 1)));
}

static ss_value subtract(const ss_call *call) {
  ss_number negative = negated(number(call, 1));
  return of_number(ss_number_add(call->work, number(call, 0), &negative));
}

static ss_value multiply(const ss_call *call) {
  return trimmed(call, ss_number_multiply(call->work, number(call, 0), number(call, 1)));
}

static ss_value divide(const ss_call *call) {
  return ss_number_is_zero(number(call, 1))
             ? null
             : of_number(ss_number_divide(call->work, number(call, 0), number(call, 1)));
}

static ss_value modulo(const ss_call *call) {
  ss_value quotient = divide(call);
  if (quotient.kind == SS_NULL) {
    return null;
  }
  ss_number times = ss_number_round(call->work, &quotient.number, 0, SS_DOWN);
  ss_number taken = ss_number_multiply(call->work, number(call, 1), &times);
  taken = negated(&taken);
  return of_number(ss_number_add(call->work, number(call, 0), &taken));
}

static ss_value negate(const ss_call *call) { return of_number(negated(number(call, 0))); }

static ss_value absolute(const ss_call *call) {
  return of_number(ss_number_signed(*number(call, 0), false));
}

static ss_value round_down(const ss_call *call) {
  return of_number(ss_number_round(call->work, number(call, 0), 0, SS_FLOOR));
}

static ss_value round_up(const ss_call *call) {
  return of_number(ss_number_round(call->work, number(call, 0), 0, SS_CEILING));
}

static ss_value round_half_up(const ss_call *call) {
  int32_t decimals = (int32_t)whole(call, 1, -SS_MAX_SCALE, SS_MAX_SCALE);
  return of_number(ss_number_round(call->work, number(call, 0), decimals, SS_HALF_UP));
}

static ss_value power(const ss_call *call) {
  int64_t exponent = whole(call, 1, -SS_MAX_SCALE, SS_MAX_SCALE);
  ss_number result =
      ss_number_power(call->work, number(call, 0), (uint32_t)(exponent < 0 ? -exponent : exponent));
  if (exponent < 0) {
    if (ss_number_is_zero(&result)) {
      return null;
    }
    ss_number one = of_whole(call, 1).number;
    result = ss_number_divide(call->work, &one, &result);
  }
  return trimmed(call, result);
}

static ss_value root(const ss_call *call) {
  return number(call, 0)->units.negative ? null
                                         : of_number(ss_number_root(call->work, number(call, 0)));
}

/* ---- Order ---- */

static int compare(const ss_call *call, const ss_value *left, const ss_value *right) {
  if (left->kind != right->kind) {
    ss_fail(call->work, SECSTREAM_WRONG_TYPE);
    return 0;
  }
  switch (left->kind) {
    case SS_NUMBER:
      return ss_number_compare(call->work, &left->number, &right->number);
    case SS_TEXT:
      return ss_text_compare(left->text, right->text);
    case SS_TIME:
      return (left->millis > right->millis) - (left->millis < right->millis);
    case SS_BOOLEAN:
      return left->flag - right->flag;
    default:
      return 0;
  }
}

static int order(const ss_call *call) { return compare(call, at(call, 0), at(call, 1)); }

static ss_value equals(const ss_call *call) { return of_flag(order(call) == 0); }

static ss_value less(const ss_call *call) { return of_flag(order(call) < 0); }

static ss_value at_most(const ss_call *call) { return of_flag(order(call) <= 0); }

static ss_value extreme(const ss_call *call, int direction) {
  const ss_value *best = at(call, 0);
  for (size_t i = 1; i < call->count; i++) {
    best = direction * compare(call, at(call, i), best) > 0 ? at(call, i) : best;
  }
  return *best;
}

static ss_value greatest(const ss_call *call) { return extreme(call, 1); }

static ss_value least(const ss_call *call) { return extreme(call, -1); }

/* ---- Text ---- */

static ss_value like(const ss_call *call) {
  return of_flag(ss_text_like(text(call, 0), text(call, 1), text(call, 2)));
}

static ss_value has_token(const ss_call *call) {
  return of_flag(ss_text_has_token(text(call, 0), text(call, 1), text(call, 2)));
}

/* With a fourth operand, that is the number of parts that there must be. */
static ss_value part(const ss_call *call) {
  uint64_t parts = 0;
  uint64_t place = (uint64_t)whole(call, 2, 1, INT64_MAX);
  secstream_bytes found = ss_text_part(text(call, 0), text(call, 1), place, &parts);
  if (call->count > 3 && parts != (uint64_t)whole(call, 3, 1, INT64_MAX)) {
    ss_fail(call->work, SECSTREAM_OUT_OF_RANGE);
  }
  return of_text(found);
}

static ss_value to_number(const ss_call *call) {
  return text(call, 0).length == 0 ? null : of_number(ss_text_to_number(call->work, text(call, 0)));
}

static ss_value upper(const ss_call *call) {
  return of_text(ss_text_in_case(call->work, call->locale, text(call, 0), true));
}

static ss_value lower(const ss_call *call) {
  return of_text(ss_text_in_case(call->work, call->locale, text(call, 0), false));
}

static ss_value concat(const ss_call *call) {
  return of_text(ss_text_join(call->work, text(call, 0), text(call, 1)));
}

static ss_value char_length(const ss_call *call) {
  return of_whole(call, (int64_t)ss_text_characters(text(call, 0)));
}

static ss_value substring(const ss_call *call) {
  uint64_t skipped = (uint64_t)whole(call, 1, 1, INT64_MAX) - 1;
  return of_text(ss_text_substring(text(call, 0), skipped, (uint64_t)whole(call, 2, 0, INT64_MAX)));
}

/* ---- Time ---- */

static ss_value floor_time(const ss_call *call) {
  ss_zone zone = {call->work, call->locale, text(call, 2)};
  return of_time(ss_calendar_floor(&zone, millis(call), text(call, 1)));
}

static ss_value extract(const ss_call *call) {
  ss_zone zone = {call->work, call->locale, text(call, 2)};
  return of_whole(call, ss_calendar_extract(&zone, millis(call), text(call, 1)));
}

static ss_value add_millis(const ss_call *call) {
  return of_time(millis(call) + whole(call, 1, -SS_MAX_MILLIS, SS_MAX_MILLIS));
}

/* ---- Logic ---- */

static bool is(const ss_value *value, bool truth) {
  return value->kind == SS_BOOLEAN && value->flag == truth;
}

static ss_value opposite(const ss_call *call) { return of_flag(is(at(call, 0), false)); }

/* The deciding truth if any operand has it; else NULL if any is; else its opposite. */
static ss_value decided_by(const ss_call *call, bool deciding) {
  bool unknown = false;
  for (size_t i = 0; i < call->count; i++) {
    if (is(at(call, i), deciding)) {
      return of_flag(deciding);
    }
    unknown = unknown || at(call, i)->kind == SS_NULL;
  }
  return unknown ? null : of_flag(!deciding);
}

static ss_value all(const ss_call *call) { return decided_by(call, false); }

static ss_value any(const ss_call *call) { return decided_by(call, true); }

static ss_value is_null(const ss_call *call) { return of_flag(at(call, 0)->kind == SS_NULL); }

static ss_value among(const ss_call *call) {
  const ss_value *sought = at(call, 0);
  bool unknown = false;
  for (size_t i = 1; i < call->count; i++) {
    if (at(call, i)->kind == SS_NULL || sought->kind == SS_NULL) {
      unknown = true;
    } else if (compare(call, sought, at(call, i)) == 0) {
      return of_flag(true);
    }
  }
  return unknown ? null : of_flag(false);
}

static ss_value choose(const ss_call *call) { return *at(call, is(at(call, 0), true) ? 1 : 2); }

static ss_value coalesce(const ss_call *call) {
  for (size_t i = 0; i < call->count; i++) {
    if (at(call, i)->kind != SS_NULL) {
      return *at(call, i);
    }
  }
  return null;
}

struct ss_operation {
  const char *name;
  /*
   * A letter for each operand: number, string, time or any. Any of these that is NULL gives NULL,
   * but not so one that is marked '?'. With a final '+' the last may be repeated.
   */
  const char *operands;
  ss_value (*compute)(const ss_call *call);
};

static const ss_operation operations[] = {
    {"ADD", "nn", add},
    {"SUBTRACT", "nn", subtract},
    {"MULTIPLY", "nn", multiply},
    {"DIVIDE", "nn", divide},
    {"MOD", "nn", modulo},
    {"NEGATE", "n", negate},
    {"ABS", "n", absolute},
    {"FLOOR", "n", round_down},
    {"CEIL", "n", round_up},
    {"ROUND", "nn", round_half_up},
    {"POWER", "nn", power},
    {"SQRT", "n", root},
    {"EQUALS", "aa", equals},
    {"LESS", "aa", less},
    {"AT_MOST", "aa", at_most},
    {"GREATEST", "a+", greatest},
    {"LEAST", "a+", least},
    {"NOT", "a", opposite},
    {"LIKE", "sss", like},
    {"HAS_TOKEN", "sss", has_token},
    {"SPLIT_PART", "ssn", part},
    {"COMPOSITE_PART", "ssnn", part},
    {"TO_NUMBER", "s", to_number},
    {"UPPER", "s", upper},
    {"LOWER", "s", lower},
    {"CONCAT", "ss", concat},
    {"CHAR_LENGTH", "s", char_length},
    {"SUBSTRING", "snn", substring},
    {"FLOOR_TIME", "tss", floor_time},
    {"EXTRACT", "tss", extract},
    {"ADD_MILLIS", "tn", add_millis},
    {"AND", "?+", all},
    {"OR", "?+", any},
    {"IS_NULL", "?", is_null},
    {"IN", "?+", among},
    {"IF", "???", choose},
    {"COALESCE", "?+", coalesce},
};

const ss_operation *ss_operation_named(secstream_bytes name) {
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
    if (ss_equal(name, ss_string(operations[i].name))) {
      return &operations[i];
    }
  }
  return NULL;
}

static bool repeats(const ss_operation *operation) { return operation->operands[1] == '+'; }

bool ss_operation_takes(const ss_operation *operation, uint64_t count) {
  return repeats(operation) ? count > 0 : count == strlen(operation->operands);
}

ss_value ss_operation_apply(const ss_operation *operation, const ss_call *call) {
  for (size_t i = 0; i < call->count && operation->operands[0] != '?'; i++) {
    ss_kind kind = at(call, i)->kind;
    if (kind == SS_NULL) {
      return null;
    }
    char wanted = operation->operands[repeats(operation) ? 0 : i];
    if ((wanted == 'n' && kind != SS_NUMBER) || (wanted == 's' && kind != SS_TEXT) ||
        (wanted == 't' && kind != SS_TIME)) {
      ss_fail(call->work, SECSTREAM_WRONG_TYPE);
      return null;
    }
  }
  return operation->compute(call);
}
