#include "bundle.h"

#include "bytes.h"
#include "checksum.h"
#include "wire.h"

enum { VERSION = 1, TRAILER_BYTES = 5, MAX_SCALE = 4000, MAX_BOUND_BYTES = 2048 };
enum { BUNDLE_VERSION = 1, BUNDLE_KEY_SETS = 2, BUNDLE_DEVICE = 4, BUNDLE_CHECKSUM = 15 };
enum { KEY_SET_ID = 1, KEY_SET_GROUP, KEY_SET_EPOCH, KEY_SET_KEYS };
enum { KEY_SCHEME = 1, KEY_FAMILY, KEY_MATERIAL };
enum { RANGE_SCALE = 1, RANGE_MIN, RANGE_MAX };
enum { FIELD_NAME = 1, FIELD_TYPE };

static secstream_status check_frame(secstream_bytes bytes) {
  secstream_bytes rest = bytes;
  ss_wire_field field = {0};
  if (ss_wire_next(&rest, &field) && field.number == BUNDLE_VERSION && field.value > VERSION) {
    return SECSTREAM_BUNDLE_TOO_NEW;
  }
  ss_wire_field last = field;
  while (ss_wire_next(&rest, &field)) {
    last = field;
  }
  if (last.number != BUNDLE_CHECKSUM || last.type != SS_FIXED32) {
    /* A bundle whose fields are in disorder may still show its end. */
    bool ends = bytes.length > TRAILER_BYTES &&
                bytes.data[bytes.length - TRAILER_BYTES] == (BUNDLE_CHECKSUM << 3 | SS_FIXED32);
    return ends ? SECSTREAM_BUNDLE_ALTERED : SECSTREAM_BUNDLE_CUT_OFF;
  }
  bool sound = rest.length == 0 && ss_wire_value(bytes, BUNDLE_VERSION) == VERSION &&
               last.value == ss_crc32c(0, bytes.data, bytes.length - TRAILER_BYTES);
  return sound ? SECSTREAM_OK : SECSTREAM_BUNDLE_ALTERED;
}

static secstream_status digest(const secstream_crypto *crypto, const secstream_bytes *parts,
                               size_t count, uint64_t *leading) {
  uint8_t hash[SECSTREAM_HASH_BYTES];
  if (!crypto->sha256(crypto->context, parts, count, hash)) {
    return SECSTREAM_PLATFORM_FAILED;
  }
  *leading = ss_read_big_endian(hash, 8);
  return SECSTREAM_OK;
}

secstream_status ss_contract_id(const secstream_crypto *crypto, secstream_bytes contract,
                                uint64_t *id) {
  /* Fields are in order of number, so what is hashed lies in two runs. */
  size_t after_id = 0;
  size_t before_formulas = 0;
  size_t after_formulas = 0;
  uint32_t previous = 0;
  secstream_bytes rest = contract;
  for (ss_wire_field field; ss_wire_next(&rest, &field); previous = field.number) {
    if (field.number < previous) {
      return SECSTREAM_BUNDLE_ALTERED;
    }
    size_t end = contract.length - rest.length;
    after_id = field.number == SS_CONTRACT_ID ? end : after_id;
    before_formulas = field.number < SS_CONTRACT_FORMULAS ? end : before_formulas;
    after_formulas = field.number <= SS_CONTRACT_FORMULAS ? end : after_formulas;
  }
  secstream_bytes parts[] = {ss_slice(contract, after_id, before_formulas),
                             ss_slice(contract, after_formulas, contract.length)};
  return digest(crypto, parts, 2, id);
}

static secstream_status check_contract(const secstream_crypto *crypto, secstream_bytes contract) {
  uint64_t id = 0;
  uint64_t formulas_digest = 0;
  secstream_bytes formulas = ss_wire_bytes(contract, SS_CONTRACT_FORMULAS);
  secstream_status status = ss_contract_id(crypto, contract, &id);
  if (status == SECSTREAM_OK && formulas.length > 0) {
    status = digest(crypto, &formulas, 1, &formulas_digest);
  }
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (id != ss_wire_value(contract, SS_CONTRACT_ID) ||
      formulas_digest != ss_wire_value(contract, SS_CONTRACT_FORMULAS_DIGEST)) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  return ss_wire_check(contract, "1220222020212000");
}

secstream_status ss_bundle_read(const secstream_crypto *crypto, secstream_bytes bytes,
                                ss_bundle *bundle) {
  secstream_status status = check_frame(bytes);
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (ss_wire_count(bytes, BUNDLE_DEVICE) == 0) {
    return SECSTREAM_BUNDLE_OF_ANOTHER;
  }
  secstream_bytes identity = ss_wire_bytes(bytes, BUNDLE_DEVICE);
  secstream_bytes keys = ss_wire_bytes(bytes, BUNDLE_KEY_SETS);
  *bundle = (ss_bundle){.identity = identity,
                        .keys = keys,
                        .name = ss_wire_bytes(identity, SS_IDENTITY_NAME),
                        .pseudonym = ss_wire_bytes(identity, SS_IDENTITY_PSEUDONYM),
                        .group = ss_wire_bytes(keys, KEY_SET_GROUP),
                        .key_set = ss_wire_value(keys, KEY_SET_ID),
                        .epoch = (uint32_t)ss_wire_value(keys, KEY_SET_EPOCH)};
  if (bundle->pseudonym.length != SS_ID_BYTES || ss_wire_count(bytes, BUNDLE_KEY_SETS) != 1 ||
      ss_wire_count(identity, SS_IDENTITY_CONTRACTS) !=
          ss_wire_count(identity, SS_IDENTITY_TAG_KEYS)) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  secstream_bytes contract;
  while (status == SECSTREAM_OK && ss_wire_each(&identity, SS_IDENTITY_CONTRACTS, &contract)) {
    status = check_contract(crypto, contract);
  }
  return status;
}

secstream_status ss_bundle_key(const ss_bundle *bundle, ss_scheme_id scheme, secstream_bytes family,
                               secstream_bytes *key) {
  size_t found = 0;
  secstream_bytes rest = bundle->keys;
  for (secstream_bytes entry; ss_wire_each(&rest, KEY_SET_KEYS, &entry);) {
    if (ss_wire_value(entry, KEY_SCHEME) == scheme &&
        ss_equal(ss_wire_bytes(entry, KEY_FAMILY), family)) {
      *key = ss_wire_bytes(entry, KEY_MATERIAL);
      found++;
    }
  }
  return found == 1 ? SECSTREAM_OK : SECSTREAM_BUNDLE_ALTERED;
}

secstream_status ss_range_read(secstream_bytes message, ss_type *type) {
  uint64_t scale = ss_wire_value(message, RANGE_SCALE);
  *type = (ss_type){.kind = SS_NUMBER,
                    .scale = (int32_t)scale,
                    .min = ss_wire_bytes(message, RANGE_MIN),
                    .max = ss_wire_bytes(message, RANGE_MAX)};
  bool usable = scale <= MAX_SCALE && ss_type_number_bytes(type) <= MAX_BOUND_BYTES;
  return usable ? ss_wire_check(message, "022") : SECSTREAM_BUNDLE_ALTERED;
}

static secstream_status read_type(secstream_bytes message, ss_type *type) {
  secstream_status status = ss_wire_check(message, "20002");
  ss_wire_field kind;
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (!ss_wire_next(&message, &kind) || message.length > 0) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  *type = (ss_type){.kind = (ss_kind)kind.number};
  bool usable = true;
  switch (type->kind) {
    case SS_NUMBER:
      return ss_range_read(kind.bytes, type);
    case SS_TEXT:
      type->max_text_bytes = (size_t)kind.value;
      usable = kind.value >= 1 && kind.value <= UINT16_MAX;
      break;
    case SS_TIME:
      type->earliest_millis = ss_unzigzag(kind.value);
      usable = kind.value < 2 * (uint64_t)SS_YEAR_10000_MILLIS;
      break;
    case SS_ENUM:
      type->choices = kind.bytes;
      usable = ss_wire_count(kind.bytes, 1) <= (size_t)UINT16_MAX + 1;
      status = ss_wire_check(kind.bytes, "2");
      break;
    default:
      break;
  }
  return usable ? status : SECSTREAM_BUNDLE_ALTERED;
}

secstream_status ss_field_read(secstream_bytes message, ss_field *field) {
  field->name = ss_wire_bytes(message, FIELD_NAME);
  secstream_status status = ss_wire_check(message, "22");
  return status != SECSTREAM_OK ? status
                                : read_type(ss_wire_bytes(message, FIELD_TYPE), &field->type);
}

secstream_status ss_contract_field(secstream_bytes contract, secstream_bytes name, size_t *place,
                                   ss_type *type) {
  *place = 0;
  for (ss_wire_field field; ss_wire_next(&contract, &field);) {
    if (field.number == SS_CONTRACT_FIELDS || field.number == SS_CONTRACT_DERIVED) {
      if (ss_equal(ss_wire_bytes(field.bytes, FIELD_NAME), name)) {
        return read_type(ss_wire_bytes(field.bytes, FIELD_TYPE), type);
      }
      ++*place;
    }
  }
  return SECSTREAM_BUNDLE_ALTERED;
}
