#include "flash.h"

#include <string.h>

enum { SECTOR_BYTES = 64 };

uint32_t random_below(uint32_t *seed, uint32_t limit) {
  *seed = *seed * 1664525U + 1013904223U;
  return (*seed >> 8) % limit;
}

static bool power_goes(flash *chip) {
  chip->dead = chip->power == 0;
  if (chip->power > 0) {
    chip->power--;
  }
  return chip->dead;
}

static bool read_bytes(void *context, uint32_t offset, uint8_t *out, size_t length) {
  flash *chip = context;
  REQUIRE(offset + length <= (size_t)chip->kind.blocks * chip->kind.block_bytes);
  memcpy(out, chip->bytes + offset, length);
  return !chip->dead;
}

static bool write_bytes(void *context, uint32_t offset, const uint8_t *data, size_t length) {
  flash *chip = context;
  flash_kind kind = chip->kind;
  REQUIRE(!chip->dead);
  REQUIRE(offset % kind.write_bytes == 0 && length % kind.write_bytes == 0);
  REQUIRE(offset / kind.block_bytes < kind.blocks);
  REQUIRE(offset % kind.block_bytes + length <= kind.block_bytes);
  for (size_t i = 0; i < length; i++) {
    REQUIRE(!chip->programmed[offset + i]);
  }
  for (size_t i = 0; i < length; i++) {
    if (power_goes(chip)) {
      /* Some of this byte's bits are programmed. */
      chip->bytes[offset + i] &= (uint8_t)(data[i] | random_below(&chip->seed, 256));
      chip->programmed[offset + i] = chip->bytes[offset + i] != 0xFF;
      return false;
    }
    chip->bytes[offset + i] &= data[i];
    chip->programmed[offset + i] = true;
  }
  return true;
}

static bool erase_block(void *context, uint32_t block) {
  flash *chip = context;
  uint32_t size = chip->kind.block_bytes;
  REQUIRE(!chip->dead && block < chip->kind.blocks);
  /* From any point on, so that a cut may leave the header and take the marks, or the reverse. */
  uint32_t start = random_below(&chip->seed, size);
  memset(chip->programmed + (size_t)block * size, true, size);
  for (uint32_t i = 0; i < size; i++) {
    if (power_goes(chip)) {
      return false;
    }
    chip->bytes[block * size + (start + i) % size] = 0xFF;
  }
  memset(chip->programmed + (size_t)block * size, false, size);
  return true;
}

static bool sync_cache(void *context) {
  flash *chip = context;
  REQUIRE(!chip->dead);
  if (power_goes(chip)) {
    return false;
  }
  memcpy(chip->synced, chip->bytes, FLASH_BYTES);
  return true;
}

void flash_make(flash *chip, flash_kind kind, uint32_t seed) {
  REQUIRE(kind.blocks * kind.block_bytes <= FLASH_BYTES);
  *chip = (flash){.kind = kind, .power = NEVER, .seed = seed};
  for (size_t i = 0; i < FLASH_BYTES; i++) {
    chip->bytes[i] = chip->synced[i] = (uint8_t)random_below(&chip->seed, 256);
    chip->programmed[i] = true;
  }
}

secstream_storage flash_storage(flash *chip) {
  return (secstream_storage){.context = chip,
                             .blocks = chip->kind.blocks,
                             .block_bytes = chip->kind.block_bytes,
                             .write_bytes = chip->kind.write_bytes,
                             .read = read_bytes,
                             .write = write_bytes,
                             .erase = erase_block,
                             .sync = chip->kind.cached ? sync_cache : NULL};
}

void flash_power_on(flash *chip, long power) {
  if (chip->dead && chip->kind.cached) {
    for (size_t sector = 0; sector < FLASH_BYTES; sector += SECTOR_BYTES) {
      if (random_below(&chip->seed, 2) == 0) {
        memcpy(chip->bytes + sector, chip->synced + sector, SECTOR_BYTES);
      }
    }
    for (size_t i = 0; i < FLASH_BYTES; i++) {
      chip->synced[i] = chip->bytes[i];
      chip->programmed[i] = chip->bytes[i] != 0xFF;
    }
  }
  chip->dead = false;
  chip->power = power;
}
