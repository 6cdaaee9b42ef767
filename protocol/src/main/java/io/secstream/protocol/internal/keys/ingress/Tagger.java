package io.secstream.protocol.internal.keys.ingress;

import com.google.protobuf.WireFormat;
import io.secstream.protocol.internal.wire.Envelope;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * HMAC-SHA256 under keys of 32 bytes. Unlike {@link javax.crypto.Mac} it changes its key for free,
 * and every record of a stream may have another. Not thread-safe.
 */
public final class Tagger {
  static final int KEY_BYTES = 32;
  static final int TAG_BYTES = 16;
  static final byte FIELD = Envelope.TAG_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;

  /** What a tag adds to an envelope. */
  public static final int TRAILER_BYTES = 2 + TAG_BYTES;

  private static final int BLOCK_BYTES = 64;
  private static final byte INNER = 0x36;
  private static final byte OUTER = 0x5c;

  /** Digests that have had a key's inner and outer block, and are only ever cloned. */
  record Pads(MessageDigest inner, MessageDigest outer) {}

  private final MessageDigest sha256;
  private final byte[] inner = new byte[BLOCK_BYTES];

  /** The padded key, and then the inner digest. */
  private final byte[] outer = new byte[BLOCK_BYTES + KEY_BYTES];

  private final byte[] expected = new byte[KEY_BYTES];
  private final TagKey derived = new TagKey(new byte[KEY_BYTES]);

  public Tagger() {
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
    Arrays.fill(inner, INNER);
    Arrays.fill(outer, OUTER);
  }

  /** Whether the record ends in its tag under the key. The time taken tells nothing of the tag. */
  public boolean verifies(TagKey key, byte[] buffer, int start, int length) {
    int trailer = start + length - TRAILER_BYTES;
    if (trailer < start || buffer[trailer] != FIELD || buffer[trailer + 1] != TAG_BYTES) {
      return false;
    }
    if (key.pads == null) {
      mac(key.bytes, buffer, start, trailer - start, expected);
    } else {
      mac(key.pads, buffer, start, trailer - start, expected);
    }
    int difference = 0;
    for (int i = 0; i < TAG_BYTES; i++) {
      difference |= expected[i] ^ buffer[trailer + 2 + i];
    }
    return difference == 0;
  }

  /** A sender's key, which the next call overwrites. {@link TagKey#copy} keeps it. */
  public TagKey derive(TagKey senders, SenderId sender) {
    mac(senders.bytes, sender.buffer(), 0, sender.length(), derived.bytes);
    return derived;
  }

  /** A copy whose checks hash two blocks less, and which takes some 400 bytes more. */
  public TagKey prepare(TagKey key) {
    pad(key.bytes);
    try {
      Pads pads = new Pads((MessageDigest) sha256.clone(), (MessageDigest) sha256.clone());
      pads.inner().update(inner);
      pads.outer().update(outer, 0, BLOCK_BYTES);
      return new TagKey(key.bytes.clone(), pads);
    } catch (CloneNotSupportedException e) {
      return key.copy();
    }
  }

  void mac(byte[] key, byte[] message, int start, int length, byte[] result) {
    pad(key);
    try {
      sha256.update(inner);
      sha256.update(message, start, length);
      sha256.digest(outer, BLOCK_BYTES, KEY_BYTES);
      sha256.update(outer);
      sha256.digest(result, 0, KEY_BYTES);
    } catch (DigestException e) {
      throw new IllegalStateException("a digest has " + KEY_BYTES + " bytes", e);
    }
  }

  private static void mac(Pads pads, byte[] message, int start, int length, byte[] result) {
    try {
      MessageDigest first = (MessageDigest) pads.inner().clone();
      MessageDigest second = (MessageDigest) pads.outer().clone();
      first.update(message, start, length);
      first.digest(result, 0, KEY_BYTES);
      second.update(result);
      second.digest(result, 0, KEY_BYTES);
    } catch (CloneNotSupportedException | DigestException e) {
      throw new IllegalStateException("a digest that was prepared cannot go on", e);
    }
  }

  private void pad(byte[] key) {
    for (int i = 0; i < KEY_BYTES; i++) {
      inner[i] = (byte) (key[i] ^ INNER);
      outer[i] = (byte) (key[i] ^ OUTER);
    }
  }
}
