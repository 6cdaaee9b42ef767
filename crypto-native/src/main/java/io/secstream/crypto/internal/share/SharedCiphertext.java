package io.secstream.crypto.internal.share;

import io.secstream.crypto.internal.pairing.Gt;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * A number that a token has put under its recipient's key. It has no point to pair, so no token
 * takes it further.
 */
public record SharedCiphertext(SumRange range, List<Part> parts) {
  static final int PART_BYTES = 2 * Gt.BYTES;

  /** One residue: Z^(m + r), and Z^(r·b). */
  public record Part(Gt masked, Gt hint) {}

  public SharedCiphertext {
    parts = List.copyOf(parts);
  }

  /** Reads what {@link #toBytes} wrote, or throws {@link InvalidCiphertextException}. */
  public static SharedCiphertext parse(SumRange range, byte[] bytes) {
    Elements elements = new Elements(bytes, range, PART_BYTES);
    return new SharedCiphertext(
        range,
        Stream.generate(() -> new Part(elements.nextGt(), elements.nextGt()))
            .limit(range.size())
            .toList());
  }

  public byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(parts.size() * PART_BYTES);
    parts.forEach(part -> bytes.put(part.masked().encode()).put(part.hint().encode()));
    return bytes.array();
  }
}
