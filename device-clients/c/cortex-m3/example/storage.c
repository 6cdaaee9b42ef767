#include "storage.h"

#include <string.h>

#include "hardware.h"

enum { BUNDLE_BLOCKS = 2, OUTBOX_START = BUNDLE_BLOCKS * FLASH_BLOCK_BYTES };

/* Written after the bundle that follows it. A torn or erased one fails the comparison. */
typedef struct {
  uint32_t length;
  uint32_t inverse;
} header;

enum { MOST_BUNDLE_BYTES = FLASH_BLOCK_BYTES - sizeof(header) };

static secstream_bytes bundle_in(uint32_t block) {
  header found;
  const uint8_t *start = flash_at(block * FLASH_BLOCK_BYTES);
  memcpy(&found, start, sizeof found);
  bool whole = found.inverse == ~found.length && found.length <= MOST_BUNDLE_BYTES;
  return (secstream_bytes){start + sizeof found, whole ? found.length : 0};
}

/* After a power cut within a commit both are whole. Either will do until the next answer. */
static uint32_t block_in_use(void) { return bundle_in(0).length > 0 ? 0 : 1; }

secstream_bytes stored_bundle(void) { return bundle_in(block_in_use()); }

static bool is_staged(uint32_t block, secstream_bytes bundle) {
  static const header erased = {UINT32_MAX, UINT32_MAX};
  const uint8_t *start = flash_at(block * FLASH_BLOCK_BYTES);
  return memcmp(start, &erased, sizeof erased) == 0 &&
         memcmp(start + sizeof erased, bundle.data, bundle.length) == 0;
}

secstream_bytes stage_bundle(secstream_bytes bundle) {
  if (bundle.length > MOST_BUNDLE_BYTES) {
    return (secstream_bytes){NULL, 0};
  }
  uint32_t spare = 1 - block_in_use();
  uint32_t start = spare * FLASH_BLOCK_BYTES + sizeof(header);
  /* A bundle that is refused comes again with each answer, which must not wear the block out. */
  if (!is_staged(spare, bundle)) {
    flash_erase(spare);
    flash_write(start, bundle.data, bundle.length);
  }
  return (secstream_bytes){flash_at(start), bundle.length};
}

void commit_bundle(secstream_bytes staged) {
  uint32_t old = block_in_use();
  header written = {staged.length, ~(uint32_t)staged.length};
  flash_write((1 - old) * FLASH_BLOCK_BYTES, &written, sizeof written);
  flash_erase(old);
}

void erase_bundles(void) {
  for (uint32_t block = 0; block < BUNDLE_BLOCKS; block++) {
    flash_erase(block);
  }
}

static bool read_outbox(void *context, uint32_t offset, uint8_t *out, size_t length) {
  (void)context;
  memcpy(out, flash_at(OUTBOX_START + offset), length);
  return true;
}

static bool write_outbox(void *context, uint32_t offset, const uint8_t *data, size_t length) {
  (void)context;
  flash_write(OUTBOX_START + offset, data, length);
  return true;
}

static bool erase_outbox(void *context, uint32_t block) {
  (void)context;
  flash_erase(BUNDLE_BLOCKS + block);
  return true;
}

const secstream_storage OUTBOX_STORAGE = {
    .blocks = FLASH_BLOCKS - BUNDLE_BLOCKS,
    .block_bytes = FLASH_BLOCK_BYTES,
    .write_bytes = FLASH_WRITE_BYTES,
    .read = read_outbox,
    .write = write_outbox,
    .erase = erase_outbox,
};
