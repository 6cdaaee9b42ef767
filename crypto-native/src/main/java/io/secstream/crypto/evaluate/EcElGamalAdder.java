package io.secstream.crypto.evaluate;

import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.internal.curve.PointVector;
import java.util.List;

/**
 * Adds EC-ElGamal ciphertexts without the private key. A sum belongs to one thread at a time.
 *
 * <p>The caller counts the terms: decryption needs their number, which must not exceed {@link
 * EcElGamalParameters#maxTerms}. A result is not re-randomised: whoever saw the inputs can tell
 * which of them are in it, but learns nothing of their values.
 */
public final class EcElGamalAdder {
  private final EcElGamalPublicKey key;
  private final EcElGamalParameters parameters;

  public EcElGamalAdder(EcElGamalPublicKey key, EcElGamalParameters parameters) {
    this.key = key;
    this.parameters = parameters;
  }

  /** A sum that encrypts zero. */
  public Sum newSum() {
    return new Sum();
  }

  /**
   * The ciphertexts of the sums, in order. The sums keep their values.
   *
   * @throws KeyMismatchException if a sum belongs to another key or other parameters
   */
  public List<byte[]> read(List<Sum> sums) {
    return sums.stream().map(sum -> totalOf(sum).encode()).toList();
  }

  private PointVector totalOf(Sum sum) {
    EcElGamalAdder owner = sum.adder();
    if (!owner.key.equals(key) || !owner.parameters.equals(parameters)) {
      throw new KeyMismatchException(
          "Cannot combine a sum under %s (%s) with one under %s (%s); keep one sum for each"
              .formatted(key, parameters, owner.key, owner.parameters));
    }
    return sum.total;
  }

  /** A running encrypted total. */
  public final class Sum {
    private PointVector total = PointVector.zero(parameters.moduli().size());

    private Sum() {}

    /**
     * Adds the ciphertext that starts at the offset. The buffer may be reused at once.
     *
     * @throws io.secstream.crypto.InvalidCiphertextException if it is none; the sum is unchanged
     */
    public void add(byte[] buffer, int offset) {
      total = total.add(decode(buffer, offset));
    }

    /**
     * Adds the value that the other sum has now.
     *
     * @throws KeyMismatchException if it belongs to another key or other parameters
     */
    public void add(Sum other) {
      total = total.add(totalOf(other));
    }

    /** The opposite of {@link #add(byte[], int)}. */
    public void subtract(byte[] buffer, int offset) {
      total = total.add(decode(buffer, offset).negate());
    }

    /** The opposite of {@link #add(Sum)}. */
    public void subtract(Sum other) {
      total = total.add(totalOf(other).negate());
    }

    /** This sum's ciphertext. */
    public byte[] read() {
      return total.encode();
    }

    private PointVector decode(byte[] buffer, int offset) {
      return parameters.decode(buffer, offset, parameters.ciphertextBytes());
    }

    private EcElGamalAdder adder() {
      return EcElGamalAdder.this;
    }
  }
}
