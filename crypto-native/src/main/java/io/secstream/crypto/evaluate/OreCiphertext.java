package io.secstream.crypto.evaluate;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.internal.format.OreFormat;
import java.util.Arrays;

/**
 * A number under order-revealing encryption, which compares without a key. Immutable.
 *
 * <p>Two ciphertexts reveal their order and the first bit in which the plaintexts' offsets in their
 * range differ. Comparing cannot notice most damage; decrypting does.
 */
public final class OreCiphertext implements Comparable<OreCiphertext> {
  private final byte[] bytes;

  private OreCiphertext(byte[] bytes) {
    this.bytes = bytes;
  }

  /**
   * Reads the wire form.
   *
   * @throws InvalidCiphertextException if the bytes are no ciphertext of any key
   */
  public static OreCiphertext parse(byte[] bytes) {
    if (bytes.length < OreFormat.sizeBytes(1)
        || bytes.length > OreFormat.sizeBytes(OreFormat.MAX_DIGITS)) {
      throw new InvalidCiphertextException(
          "No order-revealing ciphertext has " + bytes.length + " bytes");
    }
    byte[] copy = bytes.clone();
    for (int i = OreFormat.ID_BYTES; i < copy.length - OreFormat.CHECK_BYTES; i++) {
      boolean holdsAThree = (copy[i] & (copy[i] >> 1) & 0b01010101) != 0;
      if (holdsAThree) {
        throw damaged();
      }
    }
    return new OreCiphertext(copy);
  }

  /** The wire form, which {@link #parse} reads. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  /**
   * The order of the plaintexts.
   *
   * @throws KeyMismatchException if the two have different keys or ranges
   * @throws InvalidCiphertextException if one of them is visibly damaged
   */
  @Override
  public int compareTo(OreCiphertext other) {
    if (OreFormat.keyId(bytes) != OreFormat.keyId(other.bytes)) {
      throw new KeyMismatchException("Cannot compare a %s with a %s".formatted(this, other));
    }
    if (bytes.length != other.bytes.length) {
      throw damaged();
    }
    int at = Arrays.mismatch(bytes, other.bytes);
    if (at < 0) {
      return 0;
    }
    if (at >= bytes.length - OreFormat.CHECK_BYTES) {
      throw damaged();
    }
    int index = (at - OreFormat.ID_BYTES) * OreFormat.DIGITS_PER_BYTE;
    while (OreFormat.digit(bytes, index) == OreFormat.digit(other.bytes, index)) {
      index++;
    }
    // Up to here the plaintexts agree, so both digits have the same mask: the greater is one ahead.
    return OreFormat.digit(bytes, index) == (OreFormat.digit(other.bytes, index) + 1) % 3 ? 1 : -1;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof OreCiphertext ciphertext && Arrays.equals(bytes, ciphertext.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return "ciphertext of " + OreFormat.keyName(bytes);
  }

  private static InvalidCiphertextException damaged() {
    return new InvalidCiphertextException("An order-revealing ciphertext is damaged");
  }
}
