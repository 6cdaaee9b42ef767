package io.secstream.crypto.key;

import io.secstream.crypto.Backend;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.key.paillier.MaskSupply;
import io.secstream.crypto.internal.key.paillier.Masking;
import java.math.BigInteger;
import java.util.List;

/**
 * Encrypts signed numbers under a Paillier public key. Every ciphertext has randomness of its own,
 * and reveals nothing of its plaintext.
 *
 * <p>Thread-safe. It holds a table of some megabytes, so share one for each key.
 */
public final class PaillierEncryptor {
  private final PaillierPublicKey key;
  private final BigInteger maxMagnitude;
  private final Masking masking;
  private final MaskSupply supply;

  public PaillierEncryptor(PaillierPublicKey key) {
    this(key, Backend.active());
  }

  public PaillierEncryptor(PaillierPublicKey key, Backend backend) {
    this.key = key;
    this.maxMagnitude = key.modulus().shiftRight(1);
    this.masking = Masking.of(key, backend);
    this.supply = new MaskSupply(masking, key.randomnessBits() / Byte.SIZE);
  }

  /**
   * Encrypts one number.
   *
   * @throws PlaintextRangeException unless its magnitude is below N/2
   */
  public byte[] encrypt(BigInteger signed) {
    return encrypt(List.of(signed)).get(0);
  }

  /** Encrypts each number, in order. */
  public List<byte[]> encrypt(List<BigInteger> signed) {
    List<BigInteger> residues = signed.stream().map(this::residue).toList();
    return masking.encrypt(residues, supply.take(residues.size()));
  }

  /**
   * Does the costly part of up to {@code count} encryptions ahead of time. The pool is bounded and
   * lives in memory only; each value in it is used once, and an empty pool only slows encryption.
   *
   * @return how many values were added
   */
  public int precompute(int count) {
    return supply.precompute(count);
  }

  /** How many precomputed values are left. */
  public int pooled() {
    return supply.pooled();
  }

  private BigInteger residue(BigInteger signed) {
    if (signed.abs().compareTo(maxMagnitude) > 0) {
      throw new PlaintextRangeException(
          "A number is too large for " + key + ": its magnitude must be below N/2");
    }
    return signed.signum() < 0 ? signed.add(key.modulus()) : signed;
  }
}
