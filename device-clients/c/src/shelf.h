/* One column's ready ciphertexts, by plaintext: its cache, or its guesses. */
#ifndef SECSTREAM_SHELF_H
#define SECSTREAM_SHELF_H

#include "secstream.h"

typedef struct {
  size_t length; /* of the ciphertext; zero if the entry is free */
  uint32_t used;
  uint8_t bytes[]; /* the plaintext, then the ciphertext */
} ss_entry;

/* Its entries start as zeros. */
typedef struct {
  uint8_t *entries;
  size_t entry_bytes;
  size_t capacity;
  uint32_t clock;
} ss_shelf;

/* All plaintexts of a shelf have one length. NULL if this one is not there. */
ss_entry *ss_shelf_find(ss_shelf *shelf, secstream_bytes plain);

/*
 * A free entry for the plaintext, in place of one that was long unused. The capacity is not zero.
 */
ss_entry *ss_shelf_claim(ss_shelf *shelf, secstream_bytes plain);

#endif
