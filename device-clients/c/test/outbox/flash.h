/* Simulated storage that can lose power, and that aborts if it is used as no NOR flash may be. */
#ifndef SECSTREAM_TEST_FLASH_H
#define SECSTREAM_TEST_FLASH_H

#include "require.h"
#include "secstream.h"

enum { FLASH_BYTES = 2048, NEVER = -1 };

typedef struct {
  uint32_t blocks;
  uint32_t block_bytes;
  uint32_t write_bytes;
  /* As a file: a cut keeps any part of what has not been synced. */
  bool cached;
} flash_kind;

typedef struct {
  flash_kind kind;
  uint8_t bytes[FLASH_BYTES];
  uint8_t synced[FLASH_BYTES];
  bool programmed[FLASH_BYTES];
  /* How many more bytes it writes or erases before the power goes, or NEVER. */
  long power;
  bool dead;
  uint32_t seed;
} flash;

uint32_t random_below(uint32_t *seed, uint32_t limit);

/* It starts out full of noise. */
void flash_make(flash *chip, flash_kind kind, uint32_t seed);

secstream_storage flash_storage(flash *chip);

void flash_power_on(flash *chip, long power);

#endif
