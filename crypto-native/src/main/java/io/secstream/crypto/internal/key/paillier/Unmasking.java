package io.secstream.crypto.internal.key.paillier;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import java.math.BigInteger;
import java.util.List;

/**
 * The arithmetic of decryption. Thread-safe.
 *
 * <p>Raising to the order e of the masks modulo p² removes the mask and leaves 1 + meqp, which
 * gives meq modulo p. That times the weight 1/(eq²) is the share s of p, and m ≡ s(p)·q + s(q)·p
 * modulo N.
 */
public interface Unmasking {
  static Unmasking of(PrivateNumbers key, Backend backend) {
    return backend == Backend.BIG_INTEGER
        ? new BigIntegerUnmasking(key)
        : new KernelUnmasking(key, backend);
  }

  /** The plaintexts, in [0, N), of ciphertexts that the public key accepts. */
  List<BigInteger> decrypt(List<byte[]> ciphertexts);

  /** 1/(order·cofactor²) modulo the prime. */
  static BigInteger weight(BigInteger prime, BigInteger order, BigInteger cofactor) {
    return cofactor.pow(2).multiply(order).modInverse(prime);
  }

  static InvalidCiphertextException notACiphertext() {
    return new InvalidCiphertextException(
        "A number has no inverse modulo N², or lies outside the key's subgroup, so it is not a"
            + " ciphertext of this key");
  }
}
