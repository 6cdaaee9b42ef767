/* What a device shows to the key manager, and how it knows that server. */
#ifndef SECSTREAM_LINUX_IDENTITY_H
#define SECSTREAM_LINUX_IDENTITY_H

#include <openssl/x509.h>

#include "folder.h"

/* While it enrols, it has no certificate. */
typedef struct {
  EVP_PKEY *key;
  X509 *certificate;
  /* SHA-256 of the authority's SubjectPublicKeyInfo. */
  uint8_t authority[SECSTREAM_HASH_BYTES];
} sl_identity;

secstream_status sl_identity_read(const sl_folder *folder, sl_identity *identity,
                                  secstream_linux_error *error);

/* Stores a key with the `Certificates` message that was issued for it. */
secstream_status sl_identity_write(const sl_folder *folder, EVP_PKEY *key, secstream_bytes issued,
                                   secstream_linux_error *error);

void sl_identity_free(sl_identity *identity);

secstream_status sl_new_key(EVP_PKEY **key, secstream_linux_error *error);

/* Stored before it is sent, so that a token whose answer was lost can be sent again. */
secstream_status sl_enrolling_key(const sl_folder *folder, EVP_PKEY **key,
                                  secstream_linux_error *error);

void sl_put_public_key(sl_buffer *out, unsigned field, EVP_PKEY *key);

bool sl_digest_of_key(X509 *certificate, uint8_t *digest);

int64_t sl_valid_from_millis(const sl_identity *identity);

#endif
