/* The constants that Montgomery's method needs of a ring. */
#include "backend.h"
#include "natural.h"

/* Each Newton step doubles the three bits that are right at the start. */
uint64_t ss_negated_inverse(const ss_ring *ring) {
  uint64_t odd = 0;
  for (size_t i = ring->root_bytes - sizeof odd; i < ring->root_bytes; i++) {
    odd = odd << 8 | ring->root[i];
  }
  uint64_t inverse = odd;
  for (int step = 0; step < 5; step++) {
    inverse *= 2 - odd * inverse;
  }
  return 0 - inverse;
}

void ss_power_of_two(const ss_ring *ring, size_t digits, size_t exponent, uint8_t *power) {
  natural root, modulus;
  natural_read(&root, ring->root, ring->root_bytes);
  if (digits == 2) {
    natural_multiply(&modulus, &root, &root);
  } else {
    modulus = root;
  }
  /* Doubling starts from a power that is surely below the modulus. */
  size_t reached = ring->digits == 2 ? 32 * modulus.words - 3 : 0;
  natural x = {.words = modulus.words};
  x.word[reached / 32] = UINT32_C(1) << (reached % 32);
  for (; reached < exponent; reached++) {
    natural_add_mod(&x, &x, &modulus);
  }
  natural_write(&x, power);
}
