/* A device's key bundle, as key_bundle.proto and contract.proto define it. */
#ifndef SECSTREAM_BUNDLE_H
#define SECSTREAM_BUNDLE_H

#include "scheme.h"
#include "value.h"

enum { SS_ID_BYTES = 16 }; /* of a pseudonym or a boot */

enum { SS_IDENTITY_PSEUDONYM = 1, SS_IDENTITY_NAME, SS_IDENTITY_CONTRACTS, SS_IDENTITY_TAG_KEYS };

enum {
  SS_CONTRACT_ID = 1,
  SS_CONTRACT_STREAM,
  SS_CONTRACT_TOPIC,
  SS_CONTRACT_PARTITIONS,
  SS_CONTRACT_FIELDS,
  SS_CONTRACT_DEVICE_FIELD,
  SS_CONTRACT_TIME_FIELD,
  SS_CONTRACT_PANE_MILLIS,
  SS_CONTRACT_COLUMNS,
  SS_CONTRACT_PLAINTEXT,
  SS_CONTRACT_DERIVED,
  SS_CONTRACT_FORMULAS_DIGEST,
  SS_CONTRACT_FORMULAS,
  SS_CONTRACT_GENERATION,
  SS_CONTRACT_AGGREGATE_MILLIS,
  SS_CONTRACT_PACK
};

typedef struct {
  secstream_bytes identity; /* DeviceIdentity */
  secstream_bytes keys;     /* KeySetEntry */
  secstream_bytes name;
  secstream_bytes pseudonym;
  secstream_bytes group;
  uint64_t key_set;
  uint32_t epoch;
} ss_bundle;

typedef struct {
  secstream_bytes name;
  ss_type type;
} ss_field;

/* The first eight bytes of the SHA-256 of a contract without its id and formulas. */
secstream_status ss_contract_id(const secstream_crypto *crypto, secstream_bytes contract,
                                uint64_t *id);

/* Checks the version, the checksum and each contract's id, but not what the contracts say. */
secstream_status ss_bundle_read(const secstream_crypto *crypto, secstream_bytes bytes,
                                ss_bundle *bundle);

/* Fails unless there is just one such key. */
secstream_status ss_bundle_key(const ss_bundle *bundle, ss_scheme_id scheme, secstream_bytes family,
                               secstream_bytes *key);

secstream_status ss_range_read(secstream_bytes message, ss_type *type);
secstream_status ss_field_read(secstream_bytes message, ss_field *field);

/* A field's place among the contract's fields and then its derived ones, and its type. */
secstream_status ss_contract_field(secstream_bytes contract, secstream_bytes name, size_t *place,
                                   ss_type *type);

#endif
