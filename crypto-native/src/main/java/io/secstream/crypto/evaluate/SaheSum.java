package io.secstream.crypto.evaluate;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.Series;
import io.secstream.crypto.internal.symmetric.MaskIds;
import io.secstream.crypto.internal.symmetric.MaskedValue;
import io.secstream.crypto.internal.symmetric.Words;

/**
 * A running SAHE total, at first zero. It belongs to one thread at a time, and stays unchanged by a
 * call that throws.
 *
 * <p>An unbroken run of one series takes the room of a single value, so a sum grows only with its
 * series and the gaps in them. The caller keeps its magnitude within the parameters; {@link
 * SaheCiphertext} does that by itself.
 */
public final class SaheSum {
  private final SaheParameters parameters;
  private final MaskedValue total;

  public SaheSum(SaheParameters parameters) {
    this(parameters, new MaskedValue(new byte[parameters.valueBytes()], new MaskIds()));
  }

  private SaheSum(SaheParameters parameters, MaskedValue total) {
    this.parameters = parameters;
    this.total = total;
  }

  /**
   * A sum that starts from a ciphertext.
   *
   * @throws InvalidCiphertextException if the bytes are none
   */
  public static SaheSum parse(SaheParameters parameters, byte[] ciphertext) {
    return new SaheSum(parameters, MaskedValue.parse(ciphertext, parameters.valueBytes()));
  }

  /** Adds the bare masked value at the offset, which has this id in this series. */
  public void add(Series series, long id, byte[] buffer, int offset) {
    int width = parameters.valueBytes();
    if (offset < 0 || offset > buffer.length - width) {
      throw new InvalidCiphertextException("A value of " + parameters + " is cut off");
    }
    total.masks().addValue(series, id);
    Words.add(total.value(), 0, buffer, offset, width);
  }

  /**
   * Adds the value that the other sum has now.
   *
   * @throws io.secstream.crypto.KeyMismatchException if it has other parameters
   */
  public void add(SaheSum other) {
    parameters.requireSame(other.parameters);
    total.masks().add(other.total.masks(), 1);
    Words.add(total.value(), 0, other.total.value(), 0, parameters.valueBytes());
  }

  /** The opposite of {@link #add(SaheSum)}. */
  public void subtract(SaheSum other) {
    parameters.requireSame(other.parameters);
    total.masks().add(other.total.masks(), -1);
    Words.subtract(total.value(), 0, other.total.value(), 0, parameters.valueBytes());
  }

  /** At most how many masks decryption must compute: two for each unbroken run. */
  public int maskCount() {
    return total.masks().size();
  }

  /** This sum's ciphertext. */
  public byte[] read() {
    return total.toBytes();
  }
}
