package io.secstream.crypto.key;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.evaluate.PaillierCiphertext;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.key.paillier.Unmasking;
import java.math.BigInteger;
import java.util.List;

/**
 * Decrypts Paillier ciphertexts to signed numbers, always with both primes. Thread-safe.
 *
 * <p>Paillier is not authenticated: a damaged ciphertext, or one of another key, decrypts to a huge
 * random number. {@link io.secstream.crypto.SlotLayout#unpack} notices that. A key of the subgroup
 * variant refuses most such ciphertexts outright.
 */
public final class PaillierDecryptor {
  private final PaillierPublicKey publicKey;
  private final BigInteger maxMagnitude;
  private final Unmasking unmasking;

  /** Runs on the {@linkplain Backend#active active} back end. */
  public PaillierDecryptor(PaillierPrivateKey key) {
    this(key, Backend.active());
  }

  /**
   * Runs on a chosen back end.
   *
   * @throws io.secstream.crypto.BackendUnavailableException if that cannot run here
   */
  public PaillierDecryptor(PaillierPrivateKey key, Backend backend) {
    this.publicKey = key.publicKey();
    this.maxMagnitude = publicKey.modulus().shiftRight(1);
    this.unmasking = Unmasking.of(key.numbers(), backend);
  }

  /**
   * The plaintext, between −N/2 and N/2.
   *
   * @throws InvalidCiphertextException if the public key does not accept the bytes, or they have no
   *     inverse modulo N², or lie outside the key's subgroup
   */
  public BigInteger decrypt(byte[] ciphertext) {
    return decrypt(List.of(ciphertext)).get(0);
  }

  /**
   * The plaintext, which lies within the ciphertext's bound.
   *
   * @throws KeyMismatchException if the ciphertext was parsed under another key
   * @throws InvalidCiphertextException if the value is beyond the bound, as a damaged one is
   */
  public BigInteger decrypt(PaillierCiphertext ciphertext) {
    if (!ciphertext.publicKey().equals(publicKey)) {
      throw new KeyMismatchException(
          "Cannot decrypt a %s with the private key of %s".formatted(ciphertext, publicKey));
    }
    BigInteger plaintext = decrypt(ciphertext.toBytes());
    if (plaintext.abs().compareTo(ciphertext.bound()) > 0) {
      throw new InvalidCiphertextException(
          "The value is beyond its bound: the bound is wrong, or a ciphertext is damaged or belongs"
              + " to another key");
    }
    return plaintext;
  }

  /**
   * The plaintexts, in order, and faster than one by one. One invalid ciphertext fails them all.
   */
  public List<BigInteger> decrypt(List<byte[]> ciphertexts) {
    ciphertexts.forEach(ciphertext -> publicKey.check(ciphertext, 0, ciphertext.length));
    return unmasking.decrypt(ciphertexts).stream().map(this::signed).toList();
  }

  private BigInteger signed(BigInteger residue) {
    return residue.compareTo(maxMagnitude) > 0 ? residue.subtract(publicKey.modulus()) : residue;
  }
}
