#include "fixture.h"

static uint32_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 32);
}

/* Words at the edges make long division correct its estimate, which random words hardly ever do. */
static ss_integer awkward(ss_workspace *work, uint64_t *state) {
  static const uint32_t edges[] = {0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
  uint8_t bytes[24];
  size_t words = 1 + next_random(state) % 6;
  for (size_t i = 0; i < words; i++) {
    uint32_t choice = next_random(state) % 7;
    ss_write_big_endian(bytes + 4 * i, 4, choice < 6 ? edges[choice] : next_random(state));
  }
  return ss_integer_read(work, (secstream_bytes){bytes, 4 * words});
}

static void division_undoes_multiplication(fixture *f) {
  (void)f;
  uint64_t memory[128];
  uint64_t state = 1;
  for (int i = 0; i < 20000; i++) {
    ss_workspace work = {(uint8_t *)memory, (uint8_t *)memory + sizeof memory, SECSTREAM_OK};
    ss_integer x = awkward(&work, &state);
    ss_integer y = awkward(&work, &state);
    if (y.length > 0) {
      ss_integer rest;
      ss_integer times = ss_integer_divide(&work, x, y, &rest);
      ss_integer back = ss_integer_add(&work, ss_integer_multiply(&work, times, y), rest);
      CHECK(ss_integer_compare(back, x) == 0 && (rest.length == 0 || rest.negative == x.negative));
      CHECK(ss_integer_compare(ss_integer_signed(rest, false), ss_integer_signed(y, false)) < 0);
    }
    EXPECT(OK, work.status);
  }
}

static void a_number_that_outgrows_its_workspace_is_an_overflow(fixture *f) {
  (void)f;
  uint64_t memory[8];
  ss_workspace work = {(uint8_t *)memory, (uint8_t *)memory + sizeof memory, SECSTREAM_OK};
  ss_integer x = ss_integer_scale(&work, ss_integer_of(&work, 7), 50);
  EXPECT(OK, work.status);
  ss_integer_multiply(&work, x, x);
  EXPECT(OVERFLOW, work.status);
}

rule *const arithmetic_rules[] = {division_undoes_multiplication,
                                  a_number_that_outgrows_its_workspace_is_an_overflow, NULL};
