package io.secstream.crypto.internal.format;

import io.secstream.crypto.InvalidKeyMaterialException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A stored Paillier key: version, kind, the modulus size in bits, then fixed-width numbers. */
public enum PaillierKeyFormat {
  /** N and the base. */
  PUBLIC("public", 'P', List.of(2, 4)),
  /** p, q and the base. */
  PRIVATE("private", 'S', List.of(1, 1, 4));

  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 4;
  private static final int BODY_WIDTH_IN_PRIMES = 6;
  private static final Set<Integer> MODULUS_BITS = Set.of(512, 1024, 2048, 3072);

  private final String label;
  private final byte kind;

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<Integer> widthsInPrimes;

  PaillierKeyFormat(String label, char kind, List<Integer> widthsInPrimes) {
    this.label = label;
    this.kind = (byte) kind;
    this.widthsInPrimes = widthsInPrimes;
  }

  /** The declared size of a key and its numbers, in stored order. */
  public record Contents(int modulusBits, List<BigInteger> numbers) {}

  public byte[] encode(int modulusBits, BigInteger... numbers) {
    ByteBuffer out = ByteBuffer.allocate(sizeBytes(modulusBits));
    out.put((byte) VERSION).put(kind).putShort((short) modulusBits);
    for (int i = 0; i < numbers.length; i++) {
      out.put(FixedWidth.encode(numbers[i], widthsInPrimes.get(i) * primeBytes(modulusBits)));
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
    if (in.get() != kind) {
      throw refusal("it is another kind of key");
    }
    int modulusBits = Short.toUnsignedInt(in.getShort());
    if (!MODULUS_BITS.contains(modulusBits)) {
      throw refusal("a modulus of " + modulusBits + " bits is not supported");
    }
    if (bytes.length != sizeBytes(modulusBits)) {
      throw refusal("it has %d bytes, not %d".formatted(bytes.length, sizeBytes(modulusBits)));
    }
    List<BigInteger> numbers = new ArrayList<>();
    for (int width : widthsInPrimes) {
      byte[] number = new byte[width * primeBytes(modulusBits)];
      in.get(number);
      numbers.add(FixedWidth.decode(number));
    }
    return new Contents(modulusBits, List.copyOf(numbers));
  }

  public InvalidKeyMaterialException refusal(String reason) {
    return new InvalidKeyMaterialException(
        "Cannot read the Paillier %s key: %s".formatted(label, reason));
  }

  private static int sizeBytes(int modulusBits) {
    return HEADER_BYTES + BODY_WIDTH_IN_PRIMES * primeBytes(modulusBits);
  }

  private static int primeBytes(int modulusBits) {
    return modulusBits / 2 / Byte.SIZE;
  }
}
