package io.secstream.crypto.key;

import io.secstream.crypto.Backend;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.key.paillier.MaskSupply;
import io.secstream.crypto.internal.key.paillier.Masking;
import io.secstream.crypto.internal.key.pool.OneTimePool;
import java.math.BigInteger;
import java.util.List;

/**
 * Encrypts signed numbers under a Paillier public key. Every ciphertext has randomness of its own,
 * and reveals nothing of its plaintext.
 *
 * <p>Thread-safe. It holds a table of some megabytes, so share one for each key.
 */
public final class PaillierEncryptor {
  private static final int POOL_CAPACITY = 16_384;

  private final PaillierPublicKey key;
  private final BigInteger maxMagnitude;
  private final Masking masking;
  private final OneTimePool<byte[]> pool;

  /** Runs on the {@linkplain Backend#active active} back end. */
  public PaillierEncryptor(PaillierPublicKey key) {
    this(key, Backend.active());
  }

  /**
   * Runs on a chosen back end.
   *
   * @throws io.secstream.crypto.BackendUnavailableException if that cannot run here
   */
  public PaillierEncryptor(PaillierPublicKey key, Backend backend) {
    this.key = key;
    this.maxMagnitude = key.modulus().shiftRight(1);
    this.masking = Masking.of(key, backend);
    MaskSupply supply = new MaskSupply(masking, key.randomnessBits() / Byte.SIZE);
    this.pool = new OneTimePool<>(POOL_CAPACITY, supply::take);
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
    return masking.encrypt(residues, pool.take(residues.size()));
  }

  /**
   * Does the costly part of up to {@code count} encryptions ahead of time. The pool is bounded and
   * lives in memory only; each value in it is used once, and an empty pool only slows encryption.
   *
   * @return how many values were added
   */
  public int precompute(int count) {
    return pool.precompute(count);
  }

  /** How many precomputed values are left. */
  public int pooled() {
    return pool.size();
  }

  private BigInteger residue(BigInteger signed) {
    if (signed.abs().compareTo(maxMagnitude) > 0) {
      throw new PlaintextRangeException(
          "A number is too large for " + key + ": its magnitude must be below N/2");
    }
    return signed.signum() < 0 ? signed.add(key.modulus()) : signed;
  }
}
