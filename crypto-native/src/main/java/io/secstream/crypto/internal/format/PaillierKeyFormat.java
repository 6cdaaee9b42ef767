package io.secstream.crypto.internal.format;

import io.secstream.crypto.InvalidKeyMaterialException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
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
    byte[][] encoded = new byte[widths.size()][];
    Arrays.setAll(encoded, i -> FixedWidth.encode(numbers[i], widths.get(i)));
    return new KeyHeader(kind(subgroup), modulusBits).followedBy(encoded);
  }

  public Contents decode(byte[] bytes) {
    KeyHeader header = KeyHeader.read(bytes, this::refusal);
    boolean subgroup = header.kind() == kind(true);
    if (header.kind() != kind(subgroup)) {
      throw refusal("it is another kind of key");
    }
    int modulusBits = header.bits();
    if (!MODULUS_BITS.contains(modulusBits)) {
      throw refusal("a modulus of " + modulusBits + " bits is not supported");
    }
    List<Integer> widths = widthsBytes(modulusBits, subgroup);
    KeyHeader.requireBody(bytes, widths.stream().reduce(0, Integer::sum), this::refusal);
    ByteBuffer in = ByteBuffer.wrap(bytes).position(KeyHeader.BYTES);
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

  private char kind(boolean subgroup) {
    return subgroup ? Character.toLowerCase(kind) : kind;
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
}
