#include "natural.h"

void natural_read(natural *out, const uint8_t *bytes, size_t width) {
  *out = (natural){.words = width / 4};
  for (size_t i = 0; i < width; i++) {
    out->word[i / 4] |= (uint32_t)bytes[width - 1 - i] << (8 * (i % 4));
  }
}

void natural_write(const natural *x, uint8_t *bytes) {
  size_t width = 4 * x->words;
  for (size_t i = 0; i < width; i++) {
    bytes[width - 1 - i] = (uint8_t)(x->word[i / 4] >> (8 * (i % 4)));
  }
}

void natural_multiply(natural *out, const natural *x, const natural *y) {
  *out = (natural){.words = x->words + y->words};
  for (size_t i = 0; i < x->words; i++) {
    uint64_t carry = 0;
    for (size_t j = 0; j < y->words; j++) {
      carry += (uint64_t)x->word[i] * y->word[j] + out->word[i + j];
      out->word[i + j] = (uint32_t)carry;
      carry >>= 32;
    }
    out->word[i + y->words] = (uint32_t)carry;
  }
}

void natural_add_mod(natural *x, const natural *y, const natural *modulus) {
  uint64_t carry = 0;
  uint64_t borrow = 0;
  for (size_t i = 0; i < modulus->words; i++) {
    carry += (uint64_t)x->word[i] + y->word[i];
    x->word[i] = (uint32_t)carry;
    carry >>= 32;
    borrow = ((uint64_t)x->word[i] - modulus->word[i] - borrow) >> 63;
  }
  /* Volatile, so that the compiler cannot turn the mask back into a branch. */
  volatile uint32_t too_large = (uint32_t)(0 - (carry | (borrow ^ 1)));
  uint32_t mask = too_large;
  borrow = 0;
  for (size_t i = 0; i < modulus->words; i++) {
    uint64_t difference = (uint64_t)x->word[i] - (modulus->word[i] & mask) - borrow;
    x->word[i] = (uint32_t)difference;
    borrow = difference >> 63;
  }
}
