/* The platform's primitives from OpenSSL 3. Link with secstream_openssl. */
#ifndef SECSTREAM_OPENSSL_H
#define SECSTREAM_OPENSSL_H

#include "secstream.h"

/* The functions keep no state and are thread-safe. OpenSSL itself uses the heap. */
void secstream_openssl_crypto(secstream_crypto *out);

#endif
