#include "integer.h"

#include "bytes.h"

static const ss_integer zero = {0};

/* So many zero words, or none if there is no room. */
static ss_integer blank(ss_workspace *work, size_t words) {
  if (words > UINT16_MAX) {
    ss_fail(work, SECSTREAM_OVERFLOW);
    return zero;
  }
  uint32_t *word = ss_take(work, 4 * words);
  if (word == NULL) {
    return zero;
  }
  memset(word, 0, 4 * words);
  return (ss_integer){.word = word, .length = (uint16_t)words};
}

static ss_integer trimmed(ss_integer x, bool negative) {
  while (x.length > 0 && x.word[x.length - 1] == 0) {
    x.length--;
  }
  return ss_integer_signed(x, negative);
}

static uint32_t word_at(ss_integer x, size_t place) { return place < x.length ? x.word[place] : 0; }

/* x = x * factor + addend, in place. Returns what does not fit. */
static uint32_t multiply_add(ss_integer x, uint32_t factor, uint32_t addend) {
  uint64_t carry = addend;
  for (size_t i = 0; i < x.length; i++) {
    carry += (uint64_t)x.word[i] * factor;
    x.word[i] = (uint32_t)carry;
    carry >>= 32;
  }
  return (uint32_t)carry;
}

/* |x| * 2^bits in just so many words, which must be enough. */
static ss_integer widened(ss_workspace *work, ss_integer x, size_t bits, size_t words) {
  ss_integer out = blank(work, words);
  if (out.length > 0 && x.length > 0) {
    memcpy(out.word + bits / 32, x.word, 4 * (size_t)x.length);
    multiply_add(out, (uint32_t)1 << (bits % 32), 0);
  }
  return out;
}

ss_integer ss_integer_of(ss_workspace *work, int64_t value) {
  uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
  ss_integer out = blank(work, 2);
  for (size_t i = 0; i < out.length; i++, magnitude >>= 32) {
    out.word[i] = (uint32_t)magnitude;
  }
  return trimmed(out, value < 0);
}

ss_integer ss_integer_read(ss_workspace *work, secstream_bytes bytes) {
  ss_integer out = blank(work, (bytes.length + 3) / 4);
  if (out.length == 0) {
    return zero;
  }
  bool negative = bytes.data[0] >= 0x80;
  for (size_t i = 0; i < bytes.length; i++) {
    uint32_t byte = bytes.data[bytes.length - 1 - i] ^ (negative ? 0xffU : 0);
    out.word[i / 4] |= byte << (8 * (i % 4));
  }
  multiply_add(out, 1, negative);
  return trimmed(out, negative);
}

static uint32_t digit_at(const ss_digits *digits, int64_t place) {
  int64_t whole = (int64_t)digits->whole.length;
  if (place < 0 || place >= whole + (int64_t)digits->fraction.length) {
    return 0;
  }
  return (place < whole ? digits->whole.data[place] : digits->fraction.data[place - whole]) & 0xfU;
}

ss_integer ss_integer_parse(ss_workspace *work, const ss_digits *digits, size_t max_words) {
  ss_integer out = blank(work, max_words);
  int64_t kept = (int64_t)digits->whole.length + digits->exponent;
  /* So many zeros overflow any number but zero, so a vast exponent takes no time. */
  int64_t enough = (int64_t)(digits->whole.length + digits->fraction.length + 10 * max_words);
  uint32_t excess = 0;
  for (int64_t place = 0; place < kept && place < enough; place++) {
    excess |= multiply_add(out, 10, digit_at(digits, place));
  }
  excess |= multiply_add(out, 1, digit_at(digits, kept) >= 5);
  if (excess != 0) {
    ss_fail(work, SECSTREAM_OUT_OF_RANGE);
  }
  return trimmed(out, false);
}

void ss_integer_add_into(ss_integer x, size_t shift, uint8_t *sum, size_t width) {
  /* -x is the complement of x, plus one. */
  uint32_t complement = x.negative ? 0xff : 0;
  uint32_t carry = x.negative;
  uint32_t shifted = 0;
  for (size_t i = 0; i + shift / 8 < width; i++) {
    uint8_t *byte = &sum[width - 1 - shift / 8 - i];
    shifted |= (word_at(x, i / 4) >> (8 * (i % 4)) & 0xff) << (shift % 8);
    carry += *byte + ((shifted & 0xff) ^ complement);
    *byte = (uint8_t)carry;
    carry >>= 8;
    shifted >>= 8;
  }
}

bool ss_integer_to_int64(ss_integer x, int64_t *value) {
  uint64_t magnitude = (uint64_t)word_at(x, 1) << 32 | word_at(x, 0);
  *value = (int64_t)(x.negative ? 0 - magnitude : magnitude);
  return x.length <= 2 && (*value < 0) == x.negative;
}

size_t ss_integer_bits(ss_integer x) {
  if (x.length == 0) {
    return 0;
  }
  size_t bits = 32 * ((size_t)x.length - 1);
  for (uint32_t top = x.word[x.length - 1]; top != 0; top >>= 1) {
    bits++;
  }
  return bits;
}

static int compare_magnitudes(ss_integer x, ss_integer y) {
  for (size_t i = ss_larger(x.length, y.length); i-- > 0;) {
    if (word_at(x, i) != word_at(y, i)) {
      return word_at(x, i) < word_at(y, i) ? -1 : 1;
    }
  }
  return 0;
}

int ss_integer_compare(ss_integer x, ss_integer y) {
  int order = x.negative == y.negative ? compare_magnitudes(x, y) : 1;
  return x.negative ? -order : order;
}

ss_integer ss_integer_add(ss_workspace *work, ss_integer x, ss_integer y) {
  bool in_order = compare_magnitudes(x, y) >= 0;
  ss_integer large = in_order ? x : y;
  ss_integer small = in_order ? y : x;
  bool subtract = x.negative != y.negative;
  ss_integer out = blank(work, (size_t)large.length + 1);
  uint64_t carry = subtract;
  for (size_t i = 0; i < out.length; i++) {
    carry += (uint64_t)word_at(large, i) + (subtract ? ~word_at(small, i) : word_at(small, i));
    out.word[i] = (uint32_t)carry;
    carry >>= 32;
  }
  return trimmed(out, large.negative);
}

ss_integer ss_integer_multiply(ss_workspace *work, ss_integer x, ss_integer y) {
  ss_integer out = blank(work, (size_t)x.length + y.length);
  for (size_t i = 0; i < x.length && out.length > 0; i++) {
    uint64_t carry = 0;
    for (size_t j = 0; j < y.length; j++) {
      carry += (uint64_t)x.word[i] * y.word[j] + out.word[i + j];
      out.word[i + j] = (uint32_t)carry;
      carry >>= 32;
    }
    out.word[i + y.length] = (uint32_t)carry;
  }
  return trimmed(out, x.negative != y.negative);
}

ss_integer ss_integer_shift_left(ss_workspace *work, ss_integer x, size_t bits) {
  return trimmed(widened(work, x, bits, x.length + bits / 32 + 1), x.negative);
}

ss_integer ss_integer_scale(ss_workspace *work, ss_integer x, uint32_t decimals) {
  if (decimals == 0 || x.length == 0) {
    return x;
  }
  /* A word holds nine decimals. */
  ss_integer out = widened(work, x, 0, (size_t)x.length + decimals / 9 + 1);
  while (decimals > 0 && out.length > 0) {
    uint32_t factor = 1;
    for (int i = 0; i < 9 && decimals > 0; i++, decimals--) {
      factor *= 10;
    }
    multiply_add(out, factor, 0);
  }
  return trimmed(out, x.negative);
}

ss_integer ss_integer_divide_small(ss_workspace *work, ss_integer x, uint32_t y, uint32_t *rest) {
  ss_integer out = blank(work, x.length);
  uint64_t carry = 0;
  for (size_t i = out.length; i-- > 0;) {
    carry = carry << 32 | word_at(x, i);
    out.word[i] = (uint32_t)(carry / y);
    carry %= y;
  }
  *rest = (uint32_t)carry;
  return trimmed(out, x.negative);
}

/*
 * One word of long division, as in Knuth's algorithm D. With the divisor's top bit set, the
 * estimate from the top words is at most two too large. `rest` has one word more than the divisor.
 */
static uint32_t divide_step(uint32_t *rest, ss_integer divisor) {
  size_t top = divisor.length;
  uint64_t estimate = ((uint64_t)rest[top] << 32 | rest[top - 1]) / divisor.word[top - 1];
  uint32_t digit = estimate > UINT32_MAX ? UINT32_MAX : (uint32_t)estimate;
  uint64_t product = 0;
  uint64_t borrow = 0;
  for (size_t i = 0; i <= top; i++) {
    product += (uint64_t)digit * word_at(divisor, i);
    uint64_t difference = (uint64_t)rest[i] - (uint32_t)product - borrow;
    rest[i] = (uint32_t)difference;
    borrow = difference >> 63;
    product >>= 32;
  }
  for (; borrow != 0; digit--) {
    uint64_t carry = 0;
    for (size_t i = 0; i <= top; i++) {
      carry += (uint64_t)rest[i] + word_at(divisor, i);
      rest[i] = (uint32_t)carry;
      carry >>= 32;
    }
    borrow -= carry;
  }
  return digit;
}

ss_integer ss_integer_divide(ss_workspace *work, ss_integer x, ss_integer y,
                             ss_integer *remainder) {
  *remainder = y.length == 0 ? zero : x;
  if (y.length == 0 || x.length < y.length) {
    return zero;
  }
  size_t shift = 32 * (size_t)y.length - ss_integer_bits(y);
  ss_integer out = blank(work, (size_t)x.length - y.length + 1);
  ss_integer rest = widened(work, x, shift, (size_t)x.length + 1);
  ss_integer divisor = widened(work, y, shift, y.length);
  if (out.length == 0 || rest.length == 0 || divisor.length == 0) {
    *remainder = zero;
    return zero;
  }
  for (size_t i = out.length; i-- > 0;) {
    out.word[i] = divide_step(rest.word + i, divisor);
  }
  for (size_t i = 0; i < rest.length; i++) {
    rest.word[i] = (uint32_t)(((uint64_t)word_at(rest, i + 1) << 32 | rest.word[i]) >> shift);
  }
  *remainder = trimmed(rest, x.negative);
  return trimmed(out, x.negative != y.negative);
}

static void keep_one(ss_workspace *work, const uint8_t *mark, ss_integer *x) {
  if (x->length > 0 && ss_taken_since(work, mark, x->word)) {
    x->word = ss_retake(work, x->word, 4 * (size_t)x->length);
  }
}

void ss_integer_keep(ss_workspace *work, uint8_t *mark, ss_integer *x, ss_integer *y) {
  work->next = mark;
  if (y == NULL) {
    keep_one(work, mark, x);
  } else if (x->word == y->word && x->length == y->length) {
    keep_one(work, mark, x);
    y->word = x->word;
  } else {
    /* The lower moves first, so that it is not overwritten. */
    bool in_order = (uintptr_t)x->word < (uintptr_t)y->word;
    keep_one(work, mark, in_order ? x : y);
    keep_one(work, mark, in_order ? y : x);
  }
}
