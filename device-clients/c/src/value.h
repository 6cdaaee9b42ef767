/* Values, and the types of contract.proto that bound them. */
#ifndef SECSTREAM_VALUE_H
#define SECSTREAM_VALUE_H

#include "integer.h"
#include "secstream.h"

#define SS_YEAR_10000_MILLIS INT64_C(253402300800000)

/*
 * The first five are numbered as ContractType's fields. No value is of SS_ENUM, which holds text.
 */
typedef enum { SS_NUMBER = 1, SS_TEXT, SS_BOOLEAN, SS_TIME, SS_ENUM, SS_NULL, SS_ABSENT } ss_kind;

/*
 * units * 10^-scale or, if `below` is not zero, the fraction units / below that no decimal holds.
 */
typedef struct {
  ss_integer units;
  ss_integer below;
  int32_t scale;
} ss_number;

typedef struct {
  union {
    ss_number number;
    secstream_bytes text;
    int64_t millis;
    bool flag;
  };
  ss_kind kind;
} ss_value;

typedef struct {
  union {
    struct {
      secstream_bytes min, max;
    };
    secstream_bytes choices; /* EnumValues */
    int64_t earliest_millis;
    size_t max_text_bytes;
  };
  int32_t scale;
  ss_kind kind;
} ss_type;

/* The bytes of two's complement that hold any number of the type. */
size_t ss_type_number_bytes(const ss_type *type);

/* The text's place among an enum's values, or -1. */
int32_t ss_type_choice(const ss_type *type, secstream_bytes text);

/* Splits text such as "-1.5e3". Says whether it is a number. */
bool ss_split_decimal(secstream_bytes text, ss_digits *digits, bool *negative);

/* A caller's value, with a number rounded to the type's scale. It still has to be checked. */
ss_value ss_value_from(ss_workspace *work, const ss_type *type, const secstream_value *given);

/* Fails the workspace unless the value fits the type. A number must have the type's scale. */
void ss_value_check(ss_workspace *work, const ss_type *type, const ss_value *value);

/* Whether a text, or a whole number written as text, is this. */
bool ss_value_spells(ss_workspace *work, const ss_value *value, secstream_bytes text);

#endif
