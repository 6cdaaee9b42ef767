package io.secstream.crypto.internal.symmetric;

import io.secstream.crypto.InvalidCiphertextException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** What a SAHE ciphertext holds: a number, and the masks that were added to it. */
public final class MaskedValue {
  private final byte[] value;
  private final MaskIds masks;

  /** Takes both over. */
  public MaskedValue(byte[] value, MaskIds masks) {
    this.value = value;
    this.masks = masks;
  }

  /** Reads what {@link #toBytes} wrote, or throws {@link InvalidCiphertextException}. */
  public static MaskedValue parse(byte[] bytes, int valueBytes) {
    if (bytes.length < valueBytes) {
      throw new InvalidCiphertextException("A SAHE ciphertext is cut off");
    }
    ByteBuffer rest = ByteBuffer.wrap(bytes, valueBytes, bytes.length - valueBytes);
    MaskIds masks = MaskIds.read(rest);
    if (rest.hasRemaining()) {
      throw new InvalidCiphertextException("A SAHE ciphertext has bytes after its id list");
    }
    return new MaskedValue(Arrays.copyOf(bytes, valueBytes), masks);
  }

  /** The number itself, not a copy. */
  public byte[] value() {
    return value;
  }

  public MaskIds masks() {
    return masks;
  }

  public byte[] toBytes() {
    return masks.writeAfter(value);
  }
}
