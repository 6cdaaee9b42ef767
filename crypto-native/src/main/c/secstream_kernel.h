/*
 * The big-number kernel: modular arithmetic for Paillier and ElGamal, a batch per call.
 *
 * Rings.   A ring has an odd root M of W bytes, and D digits. With two digits it is the numbers
 *          modulo M^2: M is N for encrypting and adding, p or q for decrypting. With one digit it
 *          is the numbers modulo M.
 * Numbers. Unsigned, big-endian and D * W bytes wide, unless a call says otherwise; a batch is its
 *          numbers back to back. Any bytes of the right width are safe to pass, but with one digit
 *          only numbers below M give the right answer. Outputs are fully reduced and must not
 *          overlap inputs. Exponents have 1 to SS_MAX_EXPONENT_BYTES bytes.
 * Memory.  The caller owns all of it, and aligns rings, tables and workspaces to SS_ALIGNMENT. A
 *          call takes under 64 KiB of stack. Only the OpenSSL back end uses the heap.
 * Threads. Rings and tables are read-only once initialised. A workspace serves one call at a time.
 * Timing.  In the IFMA, AVX2, GMP and portable back ends, no branch or address depends on the value
 *          of any number, root or exponent, except in ss_pack and ss_table_init, which are for
 *          public values, and in ss_multiply with two digits. The others make no such promise.
 */
#ifndef SECSTREAM_KERNEL_H
#define SECSTREAM_KERNEL_H

#include <stdint.h>

#ifdef __GNUC__
#define SS_API __attribute__((visibility("default")))
#else
#define SS_API
#endif

enum { SS_ALIGNMENT = 64, SS_MAX_ROOT_BYTES = 384, SS_MAX_EXPONENT_BYTES = 1024 };

typedef enum {
  SS_OK = 0,
  SS_BAD_ARGUMENT = 1,
  SS_NOT_A_CIPHERTEXT = 2,
  SS_LIBRARY_FAILED = 3 /* as when OpenSSL is out of memory */
} ss_status;

typedef struct ss_backend ss_backend;
typedef struct ss_ring ss_ring;

/* Link only the back ends that you want. Each returns NULL where it cannot run. */
SS_API const ss_backend *ss_backend_ifma(void);
SS_API const ss_backend *ss_backend_avx2(void);
SS_API const ss_backend *ss_backend_gmp(void);
SS_API const ss_backend *ss_backend_portable(void);
SS_API const ss_backend *ss_backend_openssl(void);
SS_API const ss_backend *ss_backend_bigdigits(void);

/* How many numbers the back end works on side by side. */
SS_API uint32_t ss_lanes(const ss_backend *backend);

SS_API uint32_t ss_ring_bytes(const ss_backend *backend);

/*
 * W is a multiple of 8 up to SS_MAX_ROOT_BYTES. The root is odd and above 1; with two digits its
 * top bit is set, and with one it is public.
 */
SS_API ss_status ss_ring_init(ss_ring *ring, const ss_backend *backend, const uint8_t *root,
                              uint32_t root_bytes, uint32_t digits);

/* The s of ss_multiply. */
SS_API uint32_t ss_drift_bits(const ss_ring *ring);

/* The l of ss_multiply: 1 if taking in a factor divides it by 2^s, else 0. */
SS_API uint32_t ss_load_drift(const ss_ring *ring);

/*
 * Product i takes the next k = lengths[i] factors, and comes out divided by 2^(s * (k - 1 + lk)),
 * so that the caller can undo Montgomery's division once for a long sum. Lengths are positive and
 * total factor_count; descending order is fastest.
 */
SS_API ss_status ss_multiply(const ss_ring *ring, const uint8_t *factors, uint32_t factor_count,
                             const uint32_t *lengths, uint32_t count, uint8_t *products);

/*
 * Two digits. Like ss_multiply, but exact, and factor j of each product is first raised to
 * 2^(j * slot_bits). A slot has at most 8W bits.
 */
SS_API ss_status ss_pack(const ss_ring *ring, const uint8_t *factors, uint32_t factor_count,
                         const uint32_t *lengths, uint32_t count, uint32_t slot_bits,
                         uint8_t *products);

/* 0 if exponents cannot have that many bytes. */
SS_API uint32_t ss_table_bytes(const ss_ring *ring, uint32_t exponent_bytes);

/* Prepares ss_table_power for a public base. With two digits, the base is prime to M. */
SS_API ss_status ss_table_init(const ss_ring *ring, const uint8_t *base, uint32_t exponent_bytes,
                               void *table);

/* Raises the table's base to each exponent. They are as wide as the table was made for. */
SS_API ss_status ss_table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                                uint32_t exponent_bytes, uint32_t count, uint8_t *powers);

SS_API uint32_t ss_workspace_bytes(const ss_ring *ring);

/* One digit. Raises each base to the same exponent. The workspace is wiped. */
SS_API ss_status ss_power(const ss_ring *ring, const uint8_t *bases, uint32_t count,
                          const uint8_t *exponent, uint32_t exponent_bytes, uint8_t *powers,
                          void *workspace);

/* Two digits. (1 + plaintext * M) * mask, for plaintexts of W bytes. */
SS_API ss_status ss_encrypt(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                            uint32_t count, uint8_t *ciphertexts);

/*
 * Decrypts under N = pq. Both rings have two digits, the same back end and the same W, at most half
 * the maximum. The orders are e and then f, order_bytes each: every mask is an e-th root of 1
 * modulo p^2, and an f-th root modulo q^2. The weights are 1/(e q^2) mod p and then 1/(f p^2) mod
 * q, W bytes each and reduced. Ciphertexts are 4W bytes and plaintexts 2W. If any ciphertext has no
 * such mask, the status says so and all plaintexts are zero. The workspace is wiped.
 */
SS_API ss_status ss_decrypt(const ss_ring *p, const ss_ring *q, const uint8_t *orders,
                            uint32_t order_bytes, const uint8_t *weights,
                            const uint8_t *ciphertexts, uint32_t count, uint8_t *plaintexts,
                            void *workspace);

#endif
