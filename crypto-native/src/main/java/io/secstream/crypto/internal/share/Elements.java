package io.secstream.crypto.internal.share;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.pairing.G1;
import io.secstream.crypto.internal.pairing.Gt;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads a ciphertext's group elements in turn, and names the first that is none. */
final class Elements {
  private final byte[] bytes;
  private final boolean maybeSum;
  private int offset;

  /** Only a sum, such as x − x, may hold an identity. In any other it would mask nothing. */
  Elements(byte[] bytes, SumRange range, int partBytes) {
    int length = range.size() * partBytes;
    if (bytes.length != length) {
      throw refusal("it has " + bytes.length + " bytes, not " + length);
    }
    this.bytes = bytes;
    this.maybeSum = range.allowsSums();
  }

  Gt nextGt() {
    return next(Gt.decode(bytes, offset), Gt.ONE::equals, Gt.BYTES, "GT");
  }

  G1 nextG1() {
    return next(G1.decode(bytes, offset), G1::isIdentity, G1.BYTES, "G1");
  }

  private <T> T next(Optional<T> element, Predicate<T> isIdentity, int length, String group) {
    T found =
        element.orElseThrow(
            () -> refusal("its element at byte " + offset + " is outside the group " + group));
    if (!maybeSum && isIdentity.test(found)) {
      throw refusal("its element at byte " + offset + " is the identity of " + group);
    }
    offset += length;
    return found;
  }

  private static InvalidCiphertextException refusal(String reason) {
    return new InvalidCiphertextException("Not an AFGH ciphertext: " + reason);
  }
}
