/*
 * The big-number kernel: Paillier arithmetic, a batch per call.
 *
 * Rings.   A ring is the numbers modulo M^2, for an odd root M: N for encrypting and adding, p or
 *          q for decrypting. W is the width of M in bytes.
 * Numbers. Unsigned, big-endian and of fixed width; a batch is its numbers back to back. Any bytes
 *          of the right width are safe to pass. Outputs are fully reduced and must not overlap
 *          inputs.
 * Memory.  The caller owns all of it, and aligns rings, tables and workspaces to SS_ALIGNMENT. A
 *          call takes under 64 KiB of stack.
 * Threads. Rings and tables are read-only once initialised. A workspace serves one call at a time.
 * Timing.  No branch or address depends on a root, an exponent, a mask or a plaintext, except in
 *          ss_multiply, which is for public values. One exception: GMP inverts the top and bottom
 *          limbs of a root, and of its square, with the help of small tables.
 */
#ifndef SECSTREAM_KERNEL_H
#define SECSTREAM_KERNEL_H

#include <stdint.h>

#define SS_API __attribute__((visibility("default")))

enum { SS_ALIGNMENT = 64, SS_MAX_ROOT_BYTES = 384 };

typedef enum { SS_OK = 0, SS_BAD_ARGUMENT = 1, SS_NOT_INVERTIBLE = 2 } ss_status;

typedef struct ss_backend ss_backend;
typedef struct ss_ring ss_ring;

/* Link only the back ends that you want. Each returns NULL where it cannot run. */
SS_API const ss_backend *ss_backend_ifma(void);
SS_API const ss_backend *ss_backend_gmp(void);

/* How many numbers the back end works on side by side. */
SS_API uint32_t ss_lanes(const ss_backend *backend);

SS_API uint32_t ss_ring_bytes(const ss_backend *backend);

/* The root is odd and has its top bit set. W is a multiple of 8 up to SS_MAX_ROOT_BYTES. */
SS_API ss_status ss_ring_init(ss_ring *ring, const ss_backend *backend, const uint8_t *root,
                              uint32_t root_bytes);

/* The s of ss_multiply. It is 0 if products are exact. */
SS_API uint32_t ss_drift_bits(const ss_ring *ring);

/*
 * Product i takes the next k = lengths[i] factors, and comes out divided by 2^(s * (2k - 1)), so
 * that the caller can undo Montgomery's division once for a long sum. Factors and products are 2W
 * bytes. Lengths are positive and total factor_count; descending order is fastest.
 */
SS_API ss_status ss_multiply(const ss_ring *ring, const uint8_t *factors, uint32_t factor_count,
                             const uint32_t *lengths, uint32_t count, uint8_t *products);

SS_API uint32_t ss_table_bytes(const ss_ring *ring);

/* Prepares ss_table_power for a public base of 2W bytes, which is prime to M. */
SS_API void ss_table_init(const ss_ring *ring, const uint8_t *base, void *table);

/* Raises the table's base to exponents of W/2 bytes. Powers are 2W bytes. */
SS_API void ss_table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                           uint32_t count, uint8_t *powers);

/* (1 + plaintext * M) * mask. Plaintexts are W bytes; masks and ciphertexts are 2W. */
SS_API void ss_encrypt(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                       uint32_t count, uint8_t *ciphertexts);

SS_API uint32_t ss_workspace_bytes(const ss_ring *prime);

/*
 * Decrypts under N = pq. Both rings have the same back end and the same W, at most half the
 * maximum. The weights are -1/q^2 mod p and then -1/p^2 mod q, W bytes each. Ciphertexts are 4W
 * bytes and plaintexts 2W. If any ciphertext shares a factor with N, the status says so and all
 * plaintexts are zero. The workspace is wiped.
 */
SS_API ss_status ss_decrypt(const ss_ring *p, const ss_ring *q, const uint8_t *weights,
                            const uint8_t *ciphertexts, uint32_t count, uint8_t *plaintexts,
                            void *workspace);

#endif
