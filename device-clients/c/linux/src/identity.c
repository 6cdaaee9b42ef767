#include "identity.h"

#include <time.h>
#include <unistd.h>

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

#include "message.h"

enum { CERTIFICATE_FIELD = 1, AUTHORITY_FIELD };

/* Or OpenSSL would ask for one on the terminal. */
#define NO_PASSWORD ""

static secstream_status read_pem(const sl_folder *folder, const char *name, EVP_PKEY **key,
                                 X509 **certificates, size_t count, secstream_linux_error *error) {
  sl_buffer text = {0};
  secstream_status status = sl_folder_read(folder, name, &text, error);
  if (status == SECSTREAM_OK) {
    BIO *pem = BIO_new_mem_buf(text.data, (int)text.length);
    *key = pem == NULL ? NULL : PEM_read_bio_PrivateKey(pem, NULL, NULL, NO_PASSWORD);
    bool whole = *key != NULL;
    for (size_t i = 0; whole && i < count; i++) {
      certificates[i] = PEM_read_bio_X509(pem, NULL, NULL, NO_PASSWORD);
      whole = certificates[i] != NULL;
    }
    BIO_free(pem);
    ERR_clear_error();
    if (!whole) {
      status = SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT,
                       "%s/%s is damaged; enrol again, into an empty folder",
                       folder->path, name);
    }
  }
  sl_discard(&text);
  return status;
}

/* Writes the private key and then the certificates or, with none, the public key. */
static secstream_status write_pem(const sl_folder *folder, const char *name, EVP_PKEY *key,
                                  X509 **certificates, size_t count, secstream_linux_error *error) {
  BIO *pem = BIO_new(BIO_s_secmem());
  bool whole = pem != NULL && PEM_write_bio_PrivateKey(pem, key, NULL, NULL, 0, NULL, NULL) == 1 &&
               (count > 0 || PEM_write_bio_PUBKEY(pem, key) == 1);
  for (size_t i = 0; whole && i < count; i++) {
    whole = PEM_write_bio_X509(pem, certificates[i]) == 1;
  }
  char *text = NULL;
  size_t length = whole ? (size_t)BIO_get_mem_data(pem, &text) : 0;
  secstream_status status =
      whole ? sl_folder_write(folder, name, (secstream_bytes){(uint8_t *)text, length}, 0, error)
            : SL_OUT_OF_MEMORY(error);
  BIO_free(pem);
  return status;
}

static X509 *certificate_from(secstream_bytes der) {
  return der.length == 0 ? NULL : d2i_X509(NULL, &der.data, (long)der.length);
}

secstream_status sl_identity_read(const sl_folder *folder, sl_identity *identity,
                                  secstream_linux_error *error) {
  *identity = (sl_identity){0};
  X509 *chain[2] = {NULL, NULL};
  secstream_status status = read_pem(folder, SL_IDENTITY_FILE, &identity->key, chain, 2, error);
  identity->certificate = chain[0];
  if (status == SECSTREAM_OK && !sl_digest_of_key(chain[1], identity->authority)) {
    status = SL_OUT_OF_MEMORY(error);
  }
  X509_free(chain[1]);
  if (status != SECSTREAM_OK) {
    sl_identity_free(identity);
  }
  return status;
}

secstream_status sl_identity_write(const sl_folder *folder, EVP_PKEY *key, secstream_bytes issued,
                                   secstream_linux_error *error) {
  sl_message message;
  bool whole = sl_parse(issued, &message);
  X509 *chain[2] = {certificate_from(message.bytes[CERTIFICATE_FIELD]),
                    certificate_from(message.bytes[AUTHORITY_FIELD])};
  whole =
      whole && chain[0] != NULL && chain[1] != NULL && X509_check_private_key(chain[0], key) == 1;
  ERR_clear_error();
  /* The key and its certificate share a file, so that a power cut cannot part them. */
  secstream_status status =
      whole ? write_pem(folder, SL_IDENTITY_FILE, key, chain, 2, error)
            : SL_FAIL(error, SECSTREAM_UNREACHABLE, "the key manager sent no usable certificate");
  if (status == SECSTREAM_OK) {
    unlinkat(folder->descriptor, SL_ENROLLING_FILE, 0);
  }
  X509_free(chain[0]);
  X509_free(chain[1]);
  return status;
}

void sl_identity_free(sl_identity *identity) {
  EVP_PKEY_free(identity->key);
  X509_free(identity->certificate);
  *identity = (sl_identity){0};
}

secstream_status sl_new_key(EVP_PKEY **key, secstream_linux_error *error) {
  *key = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256");
  return *key != NULL ? SECSTREAM_OK
                      : SL_FAIL(error, SECSTREAM_NO_ENTROPY, "OpenSSL cannot make a P-256 key");
}

secstream_status sl_enrolling_key(const sl_folder *folder, EVP_PKEY **key,
                                  secstream_linux_error *error) {
  if (sl_folder_has(folder->path, SL_ENROLLING_FILE)) {
    return read_pem(folder, SL_ENROLLING_FILE, key, NULL, 0, error);
  }
  secstream_status status = sl_new_key(key, error);
  return status != SECSTREAM_OK ? status
                                : write_pem(folder, SL_ENROLLING_FILE, *key, NULL, 0, error);
}

void sl_put_public_key(sl_buffer *out, unsigned field, EVP_PKEY *key) {
  uint8_t *der = NULL;
  int length = i2d_PUBKEY(key, &der);
  if (length > 0) {
    sl_put_bytes(out, field, (secstream_bytes){der, (size_t)length});
  } else {
    out->failed = true;
  }
  OPENSSL_free(der);
}

bool sl_digest_of_key(X509 *certificate, uint8_t *digest) {
  uint8_t *der = NULL;
  int length = i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate), &der);
  bool done = length > 0 && SHA256(der, (size_t)length, digest) != NULL;
  OPENSSL_free(der);
  return done;
}

int64_t sl_valid_from_millis(const sl_identity *identity) {
  struct tm time;
  return ASN1_TIME_to_tm(X509_get0_notBefore(identity->certificate), &time) == 1
             ? (int64_t)timegm(&time) * 1000
             : 0;
}
