package io.secstream.crypto.key;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.EcElGamalCiphertext;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.curve.PointVector;
import io.secstream.crypto.internal.curve.Residues;
import io.secstream.crypto.internal.key.curve.SmallLogarithms;
import java.math.BigInteger;
import java.security.SecureRandom;
import org.bouncycastle.math.ec.ECPoint;

/**
 * Decrypts EC-ElGamal ciphertexts to signed numbers. Thread-safe.
 *
 * <p>Each residue is searched for outward from zero, as far as the public bound allows. So small
 * sums are quick, and a damaged ciphertext or one of another key fails after a bounded search. The
 * time taken shows roughly how large the residues are. All decryptors share one table of 1 MiB,
 * which the first decryption builds.
 */
public final class EcElGamalDecryptor {
  /** Half the order's size, because the order's top half has long runs of equal bits. */
  private static final int BLINDING_BITS = 128;

  private final EcElGamalPrivateKey key;
  private final EcElGamalParameters parameters;
  private final Residues residues;
  private final SecureRandom random = new SecureRandom();

  public EcElGamalDecryptor(EcElGamalPrivateKey key, EcElGamalParameters parameters) {
    this.key = key;
    this.parameters = parameters;
    this.residues = new Residues(parameters.maxSum());
  }

  /**
   * The value of a sum of at most so many fresh ciphertexts, subtracted ones included.
   *
   * @throws PlaintextRangeException if the parameters do not allow so many terms
   * @throws InvalidCiphertextException if the bytes are no such sum under this key
   */
  public BigInteger decrypt(byte[] ciphertext, long terms) {
    if (terms < 0 || terms > parameters.maxTerms()) {
      throw new PlaintextRangeException(
          "A sum of %d terms is outside the EC-ElGamal parameters, %s"
              .formatted(terms, parameters));
    }
    BigInteger bound = parameters.maxValue().multiply(BigInteger.valueOf(terms));
    return decrypt(ciphertext, bound, terms * Residues.MAX_FRESH);
  }

  /**
   * The value of a ciphertext.
   *
   * @throws KeyMismatchException if it was parsed with another key or other parameters
   * @throws InvalidCiphertextException if it holds no value within its bound
   */
  public BigInteger decrypt(EcElGamalCiphertext ciphertext) {
    if (!ciphertext.publicKey().equals(key.publicKey())
        || !ciphertext.parameters().equals(parameters)) {
      throw new KeyMismatchException(
          "Cannot decrypt a ciphertext under %s (%s) with the %s (%s)"
              .formatted(ciphertext.publicKey(), ciphertext.parameters(), key, parameters));
    }
    return decrypt(ciphertext.toBytes(), ciphertext.bound(), Residues.MAX_GROWN);
  }

  /** The residues as they stand, each of a magnitude within the reach. */
  long[] residues(byte[] ciphertext, long reach) {
    long[] found = new long[residues.moduli().size()];
    PointVector points = PointVector.decode(ciphertext, 0, ciphertext.length, found.length);
    for (int i = 0; i < found.length; i++) {
      ECPoint unmasked = points.masked(i).subtract(points.hint(i).multiply(blindedScalar()));
      found[i] = SmallLogarithms.find(unmasked, reach).orElseThrow(this::refusal);
    }
    return found;
  }

  private BigInteger decrypt(byte[] ciphertext, BigInteger bound, long residueBound) {
    // A centred residue is no larger than its number, and every operation keeps that true of
    // bounds.
    long reach = bound.min(BigInteger.valueOf(residueBound)).longValueExact();
    BigInteger value = residues.combine(residues(ciphertext, reach));
    if (value.abs().compareTo(bound) > 0) {
      throw refusal();
    }
    return value;
  }

  /** The library's multiplication is not constant-time, so it never sees the same scalar twice. */
  private BigInteger blindedScalar() {
    return key.scalar().add(P256.ORDER.multiply(new BigInteger(BLINDING_BITS, random)));
  }

  private InvalidCiphertextException refusal() {
    return new InvalidCiphertextException(
        "The ciphertext holds no value within its bound: it overflowed, is damaged or does not belong to "
            + key.publicKey());
  }
}
