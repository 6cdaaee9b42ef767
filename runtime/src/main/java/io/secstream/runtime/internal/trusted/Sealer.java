package io.secstream.runtime.internal.trusted;

import com.google.protobuf.MessageLite;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.runtime.internal.stage.StageException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Encrypts what the trusted tier keeps in the cloud's Kafka. Sizes are rounded up to a power of
 * two, since the exact one would show how long secret text is and how large secret numbers are.
 */
final class Sealer {
  private static final int PIECE_BYTES = 120_000;

  private static final int SMALLEST_BYTES = 1024;

  private final AesGcm cipher;

  Sealer(SecretBytes key) {
    cipher = new AesGcm(key);
  }

  /** Cuts messages into one or more runs that are each small enough for a Kafka record. */
  static <M extends MessageLite> List<List<M>> pieces(List<M> messages) {
    List<List<M>> pieces = new ArrayList<>();
    int start = 0;
    long sizeBytes = 0;
    for (int i = 0; i < messages.size(); i++) {
      if (sizeBytes >= PIECE_BYTES) {
        pieces.add(messages.subList(start, i));
        start = i;
        sizeBytes = 0;
      }
      sizeBytes += messages.get(i).getSerializedSize();
    }
    pieces.add(messages.subList(start, messages.size()));
    return pieces;
  }

  byte[] seal(byte[] message, byte[] purpose) {
    int needed = Math.max(SMALLEST_BYTES, Integer.BYTES + message.length);
    ByteBuffer padded = ByteBuffer.allocate(Integer.highestOneBit(needed - 1) << 1);
    padded.putInt(message.length).put(message);
    return cipher.seal(padded.array(), purpose);
  }

  byte[] open(byte[] sealed, byte[] purpose) {
    try {
      byte[] padded = cipher.open(sealed, purpose);
      return Arrays.copyOfRange(
          padded, Integer.BYTES, Integer.BYTES + ByteBuffer.wrap(padded).getInt());
    } catch (InvalidCiphertextException e) {
      throw new StageException(
          "the trusted tier's stored data is damaged, or was sealed under other keys", e);
    }
  }
}
