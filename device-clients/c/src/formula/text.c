#include "text.h"

#include "bytes.h"

enum { MAX_DIGITS = 60 };

/* In UTF-16, U+E000 to U+FFFF come after the surrogates of all higher characters. */
static int rank_of(uint8_t byte) { return byte == 0xee || byte == 0xef ? byte + 0x10 : byte; }

int ss_text_compare(secstream_bytes left, secstream_bytes right) {
  for (size_t i = 0; i < left.length && i < right.length; i++) {
    if (left.data[i] != right.data[i]) {
      return rank_of(left.data[i]) - rank_of(right.data[i]);
    }
  }
  return (left.length > right.length) - (left.length < right.length);
}

/* Empty at the end of the text. */
static secstream_bytes character_at(secstream_bytes text, size_t start) {
  size_t end = start + (start < text.length);
  while (end < text.length && (text.data[end] & 0xc0) == 0x80) {
    end++;
  }
  return ss_slice(text, start, end);
}

size_t ss_text_characters(secstream_bytes text) {
  size_t count = 0;
  for (size_t at = 0; at < text.length; at += character_at(text, at).length) {
    count++;
  }
  return count;
}

static size_t advance(secstream_bytes text, size_t at, uint64_t characters) {
  for (; characters > 0 && at < text.length; characters--) {
    at += character_at(text, at).length;
  }
  return at;
}

secstream_bytes ss_text_substring(secstream_bytes text, uint64_t skipped, uint64_t kept) {
  size_t start = advance(text, 0, skipped);
  return ss_slice(text, start, advance(text, start, kept));
}

typedef struct {
  secstream_bytes letter;
  size_t end;
  bool any_one;
  bool any_run;
} symbol;

static symbol symbol_at(secstream_bytes pattern, size_t at, secstream_bytes escape) {
  secstream_bytes letter = character_at(pattern, at);
  bool escaped = ss_equal(letter, escape) && escape.length > 0;
  if (escaped) {
    at += letter.length;
    letter = character_at(pattern, at);
  }
  return (symbol){.letter = letter,
                  .end = at + letter.length,
                  .any_one = !escaped && ss_equal(letter, ss_string("_")),
                  .any_run = !escaped && ss_equal(letter, ss_string("%"))};
}

/* On a mismatch only the last % takes one more character, so there is no recursion. */
bool ss_text_like(secstream_bytes text, secstream_bytes pattern, secstream_bytes escape) {
  size_t place = 0;
  size_t after_run = 0;
  size_t run_end = 0;
  for (size_t at = 0;;) {
    symbol next = symbol_at(pattern, place, escape);
    secstream_bytes letter = character_at(text, at);
    if (next.any_run) {
      place = after_run = next.end;
      run_end = at;
    } else if (letter.length == 0) {
      return place == pattern.length;
    } else if (next.any_one || ss_equal(next.letter, letter)) {
      place = next.end;
      at += letter.length;
    } else if (after_run > 0) {
      place = after_run;
      at = run_end = advance(text, run_end, 1);
    } else {
      return false;
    }
  }
}

/* Takes the first part, and says whether another follows. */
static bool take_part(secstream_bytes *rest, secstream_bytes delimiter, secstream_bytes *part) {
  *part = *rest;
  for (size_t at = 0; at < rest->length; at++) {
    size_t length = ss_delimiter_at(*rest, at, delimiter);
    if (length > 0) {
      part->length = at;
      *rest = ss_slice(*rest, at + length, rest->length);
      return true;
    }
  }
  return false;
}

bool ss_text_has_token(secstream_bytes text, secstream_bytes token, secstream_bytes delimiter) {
  for (bool more = token.length > 0; more;) {
    secstream_bytes part;
    more = take_part(&text, delimiter, &part);
    if (ss_equal(part, token)) {
      return true;
    }
  }
  return false;
}

secstream_bytes ss_text_part(secstream_bytes text, secstream_bytes delimiter, uint64_t place,
                             uint64_t *parts) {
  secstream_bytes found = ss_string("");
  *parts = 0;
  for (bool more = true; more;) {
    secstream_bytes part = text;
    more = delimiter.length > 0 && take_part(&text, delimiter, &part);
    if (++*parts == place) {
      found = part;
    }
  }
  return found;
}

secstream_bytes ss_text_join(ss_workspace *work, secstream_bytes left, secstream_bytes right) {
  uint8_t *joined = ss_take(work, left.length + right.length);
  if (joined == NULL) {
    return ss_string("");
  }
  memcpy(joined, left.data, left.length);
  memcpy(joined + left.length, right.data, right.length);
  return (secstream_bytes){joined, left.length + right.length};
}

secstream_bytes ss_text_in_case(ss_workspace *work, const secstream_locale *locale,
                                secstream_bytes text, bool upper) {
  bool ascii = true;
  for (size_t i = 0; i < text.length; i++) {
    ascii = ascii && text.data[i] < 0x80;
  }
  size_t room = ascii ? text.length : 3 * text.length;
  uint8_t *out = ss_take(work, room);
  if (out == NULL) {
    return ss_string("");
  }
  size_t length = text.length;
  if (ascii) {
    int first = upper ? 'a' : 'A';
    for (size_t i = 0; i < length; i++) {
      bool changes = text.data[i] >= first && text.data[i] < first + 26;
      out[i] = (uint8_t)(text.data[i] ^ (changes ? 0x20 : 0));
    }
  } else if (locale == NULL || locale->map_case == NULL ||
             !locale->map_case(locale->context, upper, text, out, &length) || length > room) {
    ss_fail(work, SECSTREAM_LEFT_OUT);
    return ss_string("");
  }
  return (secstream_bytes){out, length};
}

ss_number ss_text_to_number(ss_workspace *work, secstream_bytes text) {
  ss_digits digits = {.exponent = 0};
  bool negative = false;
  bool parses = ss_split_decimal(text, &digits, &negative);
  size_t whole = digits.whole.length;
  size_t decimals = digits.fraction.length;
  /* Stricter than a reading's number: no exponent, and digits on both sides of a point. */
  if (!parses || whole == 0 || whole > MAX_DIGITS || decimals > MAX_DIGITS ||
      text.length != (size_t)(digits.whole.data - text.data) + whole + decimals + (decimals > 0)) {
    ss_fail(work, SECSTREAM_OUT_OF_RANGE);
    return (ss_number){.scale = 0};
  }
  digits.exponent = (int64_t)decimals;
  ss_integer units = ss_integer_parse(work, &digits, (whole + decimals) / 9 + 1);
  return (ss_number){.units = ss_integer_signed(units, negative), .scale = (int32_t)decimals};
}
