#include "reseal.h"

#include "bundle.h"
#include "bytes.h"
#include "checksum.h"
#include "wire.h"

static void write_little_endian(uint8_t *out, size_t width, uint64_t value) {
  for (size_t i = 0; i < width; i++, value >>= 8) {
    out[i] = (uint8_t)value;
  }
}

static void set_fixed64(uint8_t *bundle, secstream_bytes message, uint32_t number, uint64_t value) {
  for (ss_wire_field field; ss_wire_next(&message, &field);) {
    if (field.number == number && field.type == SS_FIXED64) {
      write_little_endian(bundle + (message.data - bundle) - 8, 8, value);
    }
  }
}

void reseal_checksum(uint8_t *bundle, size_t length) {
  if (length >= 5) {
    write_little_endian(bundle + length - 4, 4, ss_crc32c(0, bundle, length - 5));
  }
}

void reseal(const secstream_crypto *crypto, uint8_t *bundle, size_t length) {
  secstream_bytes identity = ss_wire_bytes((secstream_bytes){bundle, length}, 4);
  for (secstream_bytes contract; ss_wire_each(&identity, SS_IDENTITY_CONTRACTS, &contract);) {
    uint8_t hash[SECSTREAM_HASH_BYTES];
    secstream_bytes formulas = ss_wire_bytes(contract, SS_CONTRACT_FORMULAS);
    if (crypto->sha256(crypto->context, &formulas, 1, hash)) {
      set_fixed64(bundle, contract, SS_CONTRACT_FORMULAS_DIGEST, ss_read_big_endian(hash, 8));
    }
    uint64_t id = 0;
    if (ss_contract_id(crypto, contract, &id) == SECSTREAM_OK) {
      set_fixed64(bundle, contract, SS_CONTRACT_ID, id);
    }
  }
  reseal_checksum(bundle, length);
}
