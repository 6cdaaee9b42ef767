package io.secstream.crypto.internal.key.paillier;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import java.math.BigInteger;
import java.util.List;

/** The arithmetic of encryption. A mask is a power of the key's base modulo N². Thread-safe. */
public interface Masking {
  static Masking of(PaillierPublicKey key, Backend backend) {
    return backend == Backend.BIG_INTEGER
        ? new BigIntegerMasking(key)
        : new KernelMasking(key, backend);
  }

  /** How many masks cost the same as one. */
  int lanes();

  /** The base raised to each exponent. An exponent has the bits of the key's randomness. */
  List<byte[]> masks(List<byte[]> exponents);

  /** (1 + mN)·mask for each plaintext m, which lies in [0, N), and its mask. */
  List<byte[]> encrypt(List<BigInteger> plaintexts, List<byte[]> masks);
}
