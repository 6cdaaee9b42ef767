package io.secstream.crypto.internal.share;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.internal.pairing.G1;
import io.secstream.crypto.internal.pairing.Gt;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A number under its owner's key. It can be added to, re-keyed, and shared. */
public record AfghCiphertext(AfghPublicKey key, SumRange range, List<Part> parts) {
  private static final int PART_BYTES = Gt.BYTES + G1.BYTES;

  /** One residue: Z^(m + r), and r·a·g₁. */
  public record Part(Gt masked, G1 hint) {
    Part plus(Part other) {
      return new Part(masked.times(other.masked), hint.plus(other.hint));
    }
  }

  public AfghCiphertext {
    parts = List.copyOf(parts);
  }

  /**
   * Reads what {@link #toBytes} wrote. Nothing tells which key made it.
   *
   * @throws InvalidCiphertextException for any other bytes, those of a {@link SharedCiphertext} too
   */
  public static AfghCiphertext parse(AfghPublicKey key, SumRange range, byte[] bytes) {
    if (bytes.length == range.size() * SharedCiphertext.PART_BYTES) {
      throw new InvalidCiphertextException(
          "This AFGH ciphertext has been shared, and cannot be shared or re-keyed again");
    }
    Elements elements = new Elements(bytes, range, PART_BYTES);
    return new AfghCiphertext(
        key,
        range,
        Stream.generate(() -> new Part(elements.nextGt(), elements.nextG1()))
            .limit(range.size())
            .toList());
  }

  public byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(parts.size() * PART_BYTES);
    parts.forEach(part -> bytes.put(part.masked().encode()).put(part.hint().encode()));
    return bytes.array();
  }

  /** The caller counts the terms, which decryption needs. */
  public AfghCiphertext plus(AfghCiphertext other) {
    other.requireKey(key);
    if (!range.equals(other.range)) {
      throw new KeyMismatchException(
          "Cannot add an AFGH ciphertext of " + other.range + " to one of " + range);
    }
    return new AfghCiphertext(
        key,
        range,
        IntStream.range(0, parts.size())
            .mapToObj(i -> parts.get(i).plus(other.parts.get(i)))
            .toList());
  }

  public AfghCiphertext negated() {
    return new AfghCiphertext(
        key,
        range,
        parts.stream()
            .map(part -> new Part(part.masked().inverse(), part.hint().negated()))
            .toList());
  }

  public void requireKey(AfghPublicKey wanted) {
    if (!key.equals(wanted)) {
      throw new KeyMismatchException(
          "The ciphertext is under " + key + ", and not under " + wanted);
    }
  }
}
