package io.secstream.crypto.key;

import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.curve.Residues;
import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.key.curve.ResiduePoints;
import io.secstream.crypto.internal.key.pool.OneTimePool;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.math.ec.ECMultiplier;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.util.BigIntegers;

/**
 * Encrypts signed numbers under an EC-ElGamal public key. Every residue of every ciphertext has
 * randomness of its own, since a shared one would show the difference of two residues. Thread-safe.
 */
public final class EcElGamalEncryptor {
  private static final int POOLED_RESIDUES = 32_768;

  private final EcElGamalParameters parameters;
  private final Residues residues;
  private final ECPoint publicPoint;
  private final ECMultiplier comb = new FixedPointCombMultiplier();
  private final SecureRandom random = new SecureRandom();

  /** Encryptions of zero. */
  private final OneTimePool<ECPoint[]> pool;

  public EcElGamalEncryptor(EcElGamalPublicKey key, EcElGamalParameters parameters) {
    this.parameters = parameters;
    this.residues = new Residues(parameters.maxSum());
    this.publicPoint =
        P256.decode(ElGamalKeyFormat.CURVE_PUBLIC.body(key.toBytes()), 0).orElseThrow();
    this.pool =
        new OneTimePool<>(
            POOLED_RESIDUES / residues.moduli().size(),
            count -> Stream.generate(this::freshZero).limit(count).toList());
  }

  /**
   * Encrypts one number.
   *
   * @throws PlaintextRangeException unless its magnitude is below 2<sup>valueBits</sup>
   */
  public byte[] encrypt(BigInteger signed) {
    return encrypt(List.of(signed)).get(0);
  }

  /** Encrypts each number, in order. */
  public List<byte[]> encrypt(List<BigInteger> signed) {
    List<int[]> plaintexts = signed.stream().map(this::split).toList();
    List<ECPoint[]> zeros = pool.take(plaintexts.size());
    return IntStream.range(0, zeros.size())
        .mapToObj(i -> fill(zeros.get(i), plaintexts.get(i)))
        .toList();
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

  private int[] split(BigInteger signed) {
    if (signed.abs().compareTo(parameters.maxValue()) > 0) {
      throw new PlaintextRangeException(
          "A number is too large for these EC-ElGamal parameters: its magnitude must be below 2^"
              + parameters.valueBits());
    }
    return residues.split(signed);
  }

  private ECPoint[] freshZero() {
    ECPoint[] points = new ECPoint[2 * residues.moduli().size()];
    for (int i = 0; i < points.length; i += 2) {
      BigInteger r =
          BigIntegers.createRandomInRange(
              BigInteger.ONE, P256.ORDER.subtract(BigInteger.ONE), random);
      points[i] = comb.multiply(P256.GENERATOR, r);
      points[i + 1] = comb.multiply(publicPoint, r);
    }
    return points;
  }

  private static byte[] fill(ECPoint[] zero, int[] plaintext) {
    for (int i = 0; i < plaintext.length; i++) {
      zero[2 * i + 1] = ResiduePoints.add(zero[2 * i + 1], plaintext[i]);
    }
    return P256.encode(zero);
  }
}
