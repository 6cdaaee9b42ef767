package io.secstream.crypto.internal.format;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.SearchConstruction;
import io.secstream.crypto.internal.primitive.Hmac;
import java.nio.ByteBuffer;

/**
 * The key and parameters that open a searchable ciphertext and a search token, and the sizes that
 * follow from them. A block is a left part and then a check.
 */
public record SearchHeader(SearchConstruction construction, int maxTokenBytes, int keyId) {
  public static final int BYTES = 8;
  public static final int NONCE_BYTES = 16;
  public static final int CHECK_BYTES = 8;

  /** The header, the number of blocks and the nonce. */
  public static final int PREAMBLE_BYTES = BYTES + Short.BYTES + NONCE_BYTES;

  public static final int LEAST_TOKEN_LIMIT = 7;
  public static final int GREATEST_TOKEN_LIMIT = 255;
  public static final byte TEXT = 'W';
  public static final byte TOKEN = 'T';

  private static final int VERSION = 1;

  /** AES-SIV's synthetic IV, and a token's length. */
  private static final int BLOCK_OVERHEAD_BYTES = 16 + 1;

  public static SearchHeader read(byte[] bytes, byte kind) {
    if (bytes.length < BYTES) {
      throw refusal(kind, "it is cut off");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int version = Byte.toUnsignedInt(in.get());
    if (version != VERSION) {
      throw refusal(
          kind,
          "it has format version %d and this release reads version %d; upgrade SecStream"
              .formatted(version, VERSION));
    }
    if (in.get() != kind) {
      throw refusal(kind, "it is something else");
    }
    byte letter = in.get();
    int maxTokenBytes = Byte.toUnsignedInt(in.get());
    for (SearchConstruction construction : SearchConstruction.values()) {
      if (letter == construction.name().charAt(0) && maxTokenBytes >= LEAST_TOKEN_LIMIT) {
        return new SearchHeader(construction, maxTokenBytes, in.getInt());
      }
    }
    throw refusal(kind, "its header is damaged");
  }

  public static InvalidCiphertextException refusal(byte kind, String reason) {
    return new InvalidCiphertextException(
        "Cannot read a %s: %s"
            .formatted(kind == TEXT ? "searchable ciphertext" : "search token", reason));
  }

  /** Writes this header, and returns a buffer for the rest of the target. */
  public ByteBuffer write(byte kind, byte[] target) {
    return ByteBuffer.wrap(target)
        .put((byte) VERSION)
        .put(kind)
        .put((byte) construction.name().charAt(0))
        .put((byte) maxTokenBytes)
        .putInt(keyId);
  }

  public int blockBytes() {
    return BLOCK_OVERHEAD_BYTES + maxTokenBytes;
  }

  public int leftBytes() {
    return blockBytes() - CHECK_BYTES;
  }

  /** Where a block begins, and so the size of a ciphertext that has only the blocks before it. */
  public int offsetOf(int block) {
    return PREAMBLE_BYTES + block * blockBytes();
  }

  /** The header, an encrypted token and that token's key. */
  public int searchTokenBytes() {
    return BYTES + blockBytes() + Hmac.BYTES;
  }

  /** The number of blocks in a ciphertext that begins with this header. */
  public int blocksIn(byte[] ciphertext) {
    if (ciphertext.length >= PREAMBLE_BYTES) {
      int blocks = Short.toUnsignedInt(ByteBuffer.wrap(ciphertext).getShort(BYTES));
      if (ciphertext.length == offsetOf(blocks)) {
        return blocks;
      }
    }
    throw refusal(TEXT, "its length does not fit its header");
  }

  @Override
  public String toString() {
    return "swp-%s-%s:%08x".formatted(construction, maxTokenBytes, keyId);
  }
}
