#include "value.h"

#include "bytes.h"
#include "wire.h"

size_t ss_type_number_bytes(const ss_type *type) {
  return ss_larger(1, ss_larger(type->min.length, type->max.length));
}

int32_t ss_type_choice(const ss_type *type, secstream_bytes text) {
  secstream_bytes rest = type->choices;
  secstream_bytes choice;
  for (int32_t place = 0; ss_wire_each(&rest, 1, &choice); place++) {
    if (ss_equal(choice, text)) {
      return place;
    }
  }
  return -1;
}

static bool take_symbol(secstream_bytes *rest, char symbol) {
  bool found = rest->length > 0 && rest->data[0] == (uint8_t)symbol;
  *rest = ss_slice(*rest, found, rest->length);
  return found;
}

static bool take_minus(secstream_bytes *rest) {
  return !take_symbol(rest, '+') && take_symbol(rest, '-');
}

static secstream_bytes take_digits(secstream_bytes *rest) {
  size_t count = 0;
  while (count < rest->length && rest->data[count] >= '0' && rest->data[count] <= '9') {
    count++;
  }
  secstream_bytes digits = ss_slice(*rest, 0, count);
  *rest = ss_slice(*rest, count, rest->length);
  return digits;
}

bool ss_split_decimal(secstream_bytes text, ss_digits *digits, bool *negative) {
  if (text.length == 0) {
    return false;
  }
  *negative = take_minus(&text);
  *digits = (ss_digits){.whole = take_digits(&text)};
  if (take_symbol(&text, '.')) {
    digits->fraction = take_digits(&text);
  }
  if (take_symbol(&text, 'e') || take_symbol(&text, 'E')) {
    bool small = take_minus(&text);
    secstream_bytes exponent = take_digits(&text);
    if (exponent.length == 0) {
      return false;
    }
    /* Past this, every exponent means zero or out of range. */
    for (size_t i = 0; i < exponent.length && digits->exponent < INT64_C(1) << 40; i++) {
      digits->exponent = 10 * digits->exponent + (exponent.data[i] - '0');
    }
    digits->exponent = small ? -digits->exponent : digits->exponent;
  }
  return text.length == 0 && digits->whole.length + digits->fraction.length > 0;
}

static ss_integer units_from(ss_workspace *work, const ss_type *type,
                             const secstream_value *given) {
  if (given->kind == SECSTREAM_DECIMAL && given->scale == type->scale) {
    return ss_integer_of(work, given->number);
  }
  ss_digits digits = {0};
  bool negative = given->number < 0;
  uint8_t spelled[20];
  if (given->kind == SECSTREAM_DECIMAL) {
    size_t start = sizeof spelled;
    for (uint64_t rest = negative ? 0 - (uint64_t)given->number : (uint64_t)given->number; rest > 0;
         rest /= 10) {
      spelled[--start] = (uint8_t)('0' + rest % 10);
    }
    digits.whole = (secstream_bytes){spelled + start, sizeof spelled - start};
    digits.exponent = -(int64_t)given->scale;
  } else if (!ss_split_decimal(given->text, &digits, &negative)) {
    ss_fail(work, SECSTREAM_WRONG_TYPE);
    return (ss_integer){0};
  }
  digits.exponent += type->scale;
  size_t words = (ss_type_number_bytes(type) + 3) / 4;
  return ss_integer_signed(ss_integer_parse(work, &digits, words), negative);
}

ss_value ss_value_from(ss_workspace *work, const ss_type *type, const secstream_value *given) {
  switch (given->kind) {
    case SECSTREAM_NULL:
      return (ss_value){.kind = SS_NULL};
    case SECSTREAM_TEXT:
      return (ss_value){.kind = SS_TEXT,
                        .text = given->text.length > 0 ? given->text : ss_string("")};
    case SECSTREAM_BOOLEAN:
      return (ss_value){.kind = SS_BOOLEAN, .flag = given->number != 0};
    case SECSTREAM_TIME:
      return (ss_value){.kind = SS_TIME, .millis = given->number};
    case SECSTREAM_DECIMAL:
    case SECSTREAM_DECIMAL_TEXT:
      if (type->kind == SS_NUMBER) {
        return (ss_value){.kind = SS_NUMBER,
                          .number = {.units = units_from(work, type, given), .scale = type->scale}};
      }
      break;
  }
  ss_fail(work, SECSTREAM_WRONG_TYPE);
  return (ss_value){.kind = SS_NULL};
}

/* Without overlong forms and surrogates, since the trusted tier would refuse the whole reading. */
static bool is_utf8(secstream_bytes text) {
  static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < text.length;) {
    uint32_t point = text.data[i++];
    if (point < 0x80) {
      continue;
    }
    size_t more = 1 + (size_t)(point >= 0xe0) + (size_t)(point >= 0xf0);
    if (point < 0xc0 || point > 0xf4 || more > text.length - i) {
      return false;
    }
    point &= 0x3fU >> more;
    for (size_t end = i + more; i < end; i++) {
      if ((text.data[i] & 0xc0) != 0x80) {
        return false;
      }
      point = point << 6 | (text.data[i] & 0x3fU);
    }
    if (point < least[more] || point > 0x10ffff || (point >= 0xd800 && point < 0xe000)) {
      return false;
    }
  }
  return true;
}

static bool in_range(ss_workspace *work, const ss_type *type, const ss_value *value) {
  switch (type->kind) {
    case SS_NUMBER:
      return ss_integer_compare(value->number.units, ss_integer_read(work, type->min)) >= 0 &&
             ss_integer_compare(value->number.units, ss_integer_read(work, type->max)) <= 0;
    case SS_TEXT:
      return value->text.length <= type->max_text_bytes && is_utf8(value->text);
    case SS_TIME:
      return value->millis >= type->earliest_millis && value->millis < SS_YEAR_10000_MILLIS;
    case SS_ENUM:
      return ss_type_choice(type, value->text) >= 0;
    default:
      return true;
  }
}

void ss_value_check(ss_workspace *work, const ss_type *type, const ss_value *value) {
  if (value->kind == SS_NULL) {
    return;
  }
  uint8_t *mark = work->next;
  if (value->kind != (type->kind == SS_ENUM ? SS_TEXT : type->kind)) {
    ss_fail(work, SECSTREAM_WRONG_TYPE);
  } else if (!in_range(work, type, value)) {
    ss_fail(work, SECSTREAM_OUT_OF_RANGE);
  }
  work->next = mark;
}

static bool take_last(secstream_bytes *rest, uint32_t symbol) {
  return rest->length > 0 && rest->data[--rest->length] == symbol;
}

static bool integer_spells(ss_workspace *work, ss_integer integer, secstream_bytes text) {
  uint8_t *mark = work->next;
  ss_integer rest = integer;
  bool same = true;
  do {
    uint32_t digit = 0;
    rest = ss_integer_divide_small(work, rest, 10, &digit);
    ss_integer_keep(work, mark, &rest, NULL);
    same = take_last(&text, '0' + digit);
  } while (same && rest.length > 0);
  work->next = mark;
  return same && (!integer.negative || take_last(&text, '-')) && text.length == 0;
}

bool ss_value_spells(ss_workspace *work, const ss_value *value, secstream_bytes text) {
  return value->kind == SS_NUMBER ? integer_spells(work, value->number.units, text)
                                  : ss_equal(text, value->text);
}
