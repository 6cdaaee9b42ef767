package io.secstream.crypto;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Packs several signed numbers into one plaintext, so that one addition adds them all.
 *
 * <p>A slot of {@code b} bits holds −2<sup>b−1</sup> to 2<sup>b−1</sup>−1. With two 8-bit slots,
 * (−1, 5) packs to 5·256 − 1 = 1279. A negative slot borrows from the one above it, and unpacking
 * pays that back. Slots must be wide enough for the final sum: a lower slot that overflows into its
 * neighbour cannot be noticed here.
 */
public final class SlotLayout {
  private static final int SIGN_AND_MODULUS_BITS = 2;
  private static final int SPARE_BITS = 128;

  private final int[] slotBits;
  private final int totalBits;

  private SlotLayout(int[] slotBits) {
    if (Arrays.stream(slotBits).anyMatch(bits -> bits < 1)) {
      throw new IllegalArgumentException(
          "Every slot needs at least one bit, but the widths are " + Arrays.toString(slotBits));
    }
    this.slotBits = slotBits;
    this.totalBits = Arrays.stream(slotBits).reduce(0, Math::addExact);
  }

  /** A layout with slots of these widths, sign included. Slot 0 is the lowest. */
  public static SlotLayout of(int... slotBits) {
    return new SlotLayout(slotBits.clone());
  }

  /**
   * The most bits that a layout may take under a Paillier key. 128 bits stay spare, so that garbage
   * passes {@link #unpack} with a chance below 2<sup>−128</sup>.
   */
  public static int capacityBits(int modulusBits) {
    return modulusBits - SIGN_AND_MODULUS_BITS - SPARE_BITS;
  }

  public int totalBits() {
    return totalBits;
  }

  /**
   * Packs one value for each slot.
   *
   * @throws PlaintextRangeException if a value does not fit its slot
   */
  public BigInteger pack(BigInteger... values) {
    if (values.length != slotBits.length) {
      throw new IllegalArgumentException(
          "The layout has %d slots, but %d values were given"
              .formatted(slotBits.length, values.length));
    }
    BigInteger packed = BigInteger.ZERO;
    for (int slot = slotBits.length - 1; slot >= 0; slot--) {
      if (values[slot].bitLength() >= slotBits[slot]) {
        throw new PlaintextRangeException(
            "The value for slot %d does not fit its %d signed bits; widen the slot"
                .formatted(slot, slotBits[slot]));
      }
      packed = packed.shiftLeft(slotBits[slot]).add(values[slot]);
    }
    return packed;
  }

  /**
   * The values of all slots.
   *
   * @throws InvalidCiphertextException if anything remains above the slots
   */
  public BigInteger[] unpack(BigInteger packed) {
    BigInteger[] values = new BigInteger[slotBits.length];
    BigInteger rest = packed;
    for (int slot = 0; slot < slotBits.length; slot++) {
      int bits = slotBits[slot];
      BigInteger above = rest.shiftRight(bits);
      if (rest.testBit(bits - 1)) {
        above = above.add(BigInteger.ONE);
      }
      values[slot] = rest.subtract(above.shiftLeft(bits));
      rest = above;
    }
    if (rest.signum() != 0) {
      throw new InvalidCiphertextException(
          "The spare bits above the slots are disturbed: the sum overflowed, or a ciphertext in it"
              + " is damaged or belongs to another key");
    }
    return values;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SlotLayout layout && Arrays.equals(slotBits, layout.slotBits);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(slotBits);
  }

  @Override
  public String toString() {
    return "SlotLayout" + Arrays.toString(slotBits);
  }
}
