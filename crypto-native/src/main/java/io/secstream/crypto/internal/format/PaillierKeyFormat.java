package io.secstream.crypto.internal.format;

import io.secstream.crypto.InvalidKeyMaterialException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A stored Paillier key: version, kind, the modulus size in bits, then fixed-width numbers. The
 * subgroup variant has its kind in lower case.
 */
public enum PaillierKeyFormat {
  /** N and the base. */
  PUBLIC("public", 'P', List.of(2, 4)),
  /** p, q and the base, and then the two orders of the subgroup variant. */
  PRIVATE("private", 'S', List.of(1, 1, 4));

  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 4;
  private static final int ORDER_BITS = 256;
  private static final Set<Integer> MODULUS_BITS = Set.of(512, 1024, 2048, 3072);

  private final String label;
  private final char kind;

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<Integer> widthsInPrimes;

  PaillierKeyFormat(String label, char kind, List<Integer> widthsInPrimes) {
    this.label = label;
    this.kind = kind;
    this.widthsInPrimes = widthsInPrimes;
  }

  /** The declared size of a key and its numbers, in stored order. */
  public record Contents(int modulusBits, boolean subgroup, List<BigInteger> numbers) {}

  /** The size of each order in the subgroup variant. Only short keys have less than 256 bits. */
  public static int orderBits(int modulusBits) {
    return Math.min(ORDER_BITS, modulusBits / 8);
  }

  public byte[] encode(int modulusBits, boolean subgroup, BigInteger... numbers) {
    List<Integer> widths = widthsBytes(modulusBits, subgroup);
    ByteBuffer out = ByteBuffer.allocate(sizeBytes(widths));
    out.put((byte) VERSION).put(kind(subgroup)).putShort((short) modulusBits);
    for (int i = 0; i < numbers.length; i++) {
      out.put(FixedWidth.encode(numbers[i], widths.get(i)));
    }
    return out.array();
  }

  public Contents decode(byte[] bytes) {
    if (bytes.length < HEADER_BYTES) {
      throw refusal("it is cut off");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int version = Byte.toUnsignedInt(in.get());
    if (version != VERSION) {
      throw refusal(
          "it has format version %d and this release reads version %d; upgrade SecStream"
              .formatted(version, VERSION));
    }
    byte storedKind = in.get();
    boolean subgroup = storedKind == kind(true);
    if (storedKind != kind(subgroup)) {
      throw refusal("it is another kind of key");
    }
    int modulusBits = Short.toUnsignedInt(in.getShort());
    if (!MODULUS_BITS.contains(modulusBits)) {
      throw refusal("a modulus of " + modulusBits + " bits is not supported");
    }
    List<Integer> widths = widthsBytes(modulusBits, subgroup);
    if (bytes.length != sizeBytes(widths)) {
      throw refusal("it has %d bytes, not %d".formatted(bytes.length, sizeBytes(widths)));
    }
    List<BigInteger> numbers = new ArrayList<>();
    for (int width : widths) {
      byte[] number = new byte[width];
      in.get(number);
      numbers.add(FixedWidth.decode(number));
    }
    return new Contents(modulusBits, subgroup, List.copyOf(numbers));
  }

  public InvalidKeyMaterialException refusal(String reason) {
    return new InvalidKeyMaterialException(
        "Cannot read the Paillier %s key: %s".formatted(label, reason));
  }

  private byte kind(boolean subgroup) {
    return (byte) (subgroup ? Character.toLowerCase(kind) : kind);
  }

  private List<Integer> widthsBytes(int modulusBits, boolean subgroup) {
    List<Integer> widths = new ArrayList<>();
    widthsInPrimes.forEach(primes -> widths.add(primes * modulusBits / 2 / Byte.SIZE));
    if (subgroup && this == PRIVATE) {
      int orderBytes = orderBits(modulusBits) / Byte.SIZE;
      widths.addAll(List.of(orderBytes, orderBytes));
    }
    return widths;
  }

  private static int sizeBytes(List<Integer> widthsBytes) {
    return widthsBytes.stream().reduce(HEADER_BYTES, Integer::sum);
  }
}
