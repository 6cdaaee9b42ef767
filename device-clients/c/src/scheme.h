/* What the contract's interpreter asks of each scheme. No function keeps memory of its own. */
#ifndef SECSTREAM_SCHEME_H
#define SECSTREAM_SCHEME_H

#include "secstream.h"

/* The numbers of SchemeId in contract.proto. */
typedef enum {
  SS_PLAIN = 1,
  SS_PAILLIER = 2,
  SS_DET = 3,
  SS_RANDOM = 4,
  SS_SAHE = 5,
  SS_EC_ELGAMAL = 6,
  SS_PAILLIER_3072 = 7,
  SS_PAILLIER_SUBGROUP = 8,
  SS_ORE = 9,
  SS_SEARCH = 10,
  SS_ELGAMAL = 11,
  SS_SMHE = 12
} ss_scheme_id;

/*
 * One column for one boot. The bytes outlive the scheme's state, so it may point into them.
 * Every number here is big-endian two's complement, of any length.
 */
typedef struct {
  ss_scheme_id scheme;
  secstream_bytes key; /* KeyEntry.material */
  uint64_t key_set;
  uint64_t contract;
  secstream_bytes pseudonym;
  secstream_bytes boot;
  secstream_bytes stream;
  uint32_t place;            /* among the contract's columns */
  size_t max_plain_bytes;    /* under SS_DET, SS_RANDOM and SS_SEARCH */
  uint32_t total_bits;       /* of a packed column: all its slots */
  uint32_t value_bits;       /* of a packed column, as SCHEME_EC_ELGAMAL defines them */
  uint64_t max_terms;        /* of a packed column */
  secstream_bytes min, max;  /* under SS_ORE: the encoding's least and greatest number or time */
  secstream_bytes delimiter; /* under SS_SEARCH */
} ss_column;

/*
 * What is encrypted: the encoded value under SS_DET and SS_RANDOM, the text under SS_SEARCH, and
 * otherwise a number. `null` matters to SS_ORE, SS_SEARCH, SS_ELGAMAL and SS_SMHE alone.
 */
typedef struct {
  secstream_bytes bytes;
  bool null;
} ss_plain;

typedef struct {
  size_t state;      /* kept for the boot, with any precomputation that is under way */
  size_t scratch;    /* used within a call, and shared by all columns */
  size_t ciphertext; /* the longest */
  size_t pool_item;  /* the randomness of one encryption; zero if none can be precomputed */
} ss_sizes;

/* Its memory is aligned for any type, and as large as ss_sizes says. */
typedef struct {
  const secstream_crypto *crypto;
  void *state;
  void *scratch;
} ss_cipher;

typedef struct {
  /* Checks the key's form, and touches no memory but `sizes`. */
  secstream_status (*measure)(const ss_column *column, ss_sizes *sizes);
  /* Is cheap: whatever takes long is left to `precompute`, or to the first `encrypt`. */
  secstream_status (*start)(const ss_cipher *cipher, const ss_column *column);
  /*
   * Does a short slice of the work on one pool item, and says when that is whole. Until then each
   * call gets the same item, and `encrypt` may come in between. NULL if there is no pool.
   */
  secstream_status (*precompute)(const ss_cipher *cipher, void *item, bool *whole);
  /* Spends and wipes a whole `item` or, given NULL, draws randomness now. */
  secstream_status (*encrypt)(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                              void *item, uint8_t *out, size_t *length);
  bool deterministic; /* so that a ciphertext may be cached */
  bool uses_sequence; /* so that none can be made ahead of its reading */
} ss_scheme;

/* NULL for SS_PLAIN, and for a scheme that is unknown or was left out of the build. */
const ss_scheme *ss_scheme_of(ss_scheme_id id);

/* HKDF as key_bundle.proto defines it. */
secstream_status ss_derive(const secstream_crypto *crypto, secstream_bytes secret,
                           const secstream_bytes *parts, size_t count, uint8_t *out, size_t length);

/* Zeroes memory in a way that the compiler keeps. */
void ss_wipe(void *memory, size_t length);

#endif
