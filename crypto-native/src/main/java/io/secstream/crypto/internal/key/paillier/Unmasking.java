package io.secstream.crypto.internal.key.paillier;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import java.math.BigInteger;
import java.util.List;

/**
 * The arithmetic of decryption. Thread-safe.
 *
 * <p>Raising to p − 1 modulo p² removes the mask and leaves 1 − mqp, which gives −mq modulo p. That
 * times the weight −q⁻² is the share s of p, and m ≡ s(p)·q + s(q)·p modulo N.
 */
public interface Unmasking {
  static Unmasking of(PrivateNumbers key, Backend backend) {
    return backend == Backend.BIG_INTEGER
        ? new BigIntegerUnmasking(key)
        : new KernelUnmasking(key, backend);
  }

  /** The plaintexts, in [0, N), of ciphertexts that the public key accepts. */
  List<BigInteger> decrypt(List<byte[]> ciphertexts);

  /** −cofactor⁻² modulo the prime. */
  static BigInteger weight(BigInteger prime, BigInteger cofactor) {
    return cofactor.pow(2).negate().modInverse(prime);
  }

  static InvalidCiphertextException notInvertible() {
    return new InvalidCiphertextException(
        "A number has no inverse modulo N², so it is not a ciphertext");
  }
}
