package io.secstream.crypto.internal.share;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.pairing.G1;
import io.secstream.crypto.internal.pairing.Gt;
import java.util.Optional;

/** Reads a ciphertext's group elements in turn, and names the first that is none. */
final class Elements {
  private final byte[] bytes;
  private int offset;

  Elements(byte[] bytes, int length) {
    if (bytes.length != length) {
      throw refusal("it has " + bytes.length + " bytes, not " + length);
    }
    this.bytes = bytes;
  }

  Gt nextGt() {
    return next(Gt.decode(bytes, offset), Gt.BYTES, "GT");
  }

  G1 nextG1() {
    return next(G1.decode(bytes, offset), G1.BYTES, "G1");
  }

  private <T> T next(Optional<T> element, int length, String group) {
    T found =
        element.orElseThrow(
            () -> refusal("its element at byte " + offset + " is outside the group " + group));
    offset += length;
    return found;
  }

  private static InvalidCiphertextException refusal(String reason) {
    return new InvalidCiphertextException("Not an AFGH ciphertext: " + reason);
  }
}
