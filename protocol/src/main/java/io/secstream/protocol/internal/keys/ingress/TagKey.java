package io.secstream.protocol.internal.keys.ingress;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.Format;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The key of one sender of one stream, or of that stream's marks. Thread-safe. */
public final class TagKey {
  private static final ThreadLocal<Tagger> TAGGER = ThreadLocal.withInitial(Tagger::new);

  final byte[] bytes;
  final Tagger.@Nullable Pads pads;

  TagKey(byte[] bytes) {
    this(bytes, null);
  }

  TagKey(byte[] bytes, Tagger.@Nullable Pads pads) {
    this.bytes = bytes;
    this.pads = pads;
  }

  public static TagKey fromWire(ByteString bytes) {
    if (bytes.size() != Tagger.KEY_BYTES) {
      throw Format.KEY_BUNDLE.malformed("a key for tagging records has the wrong length");
    }
    return new TagKey(bytes.toByteArray());
  }

  public ByteString toWire() {
    return ByteString.copyFrom(bytes);
  }

  public TagKey copy() {
    return new TagKey(bytes.clone());
  }

  /** The record for an envelope that has no tag yet. */
  public byte[] tag(byte[] envelope) {
    return ByteBuffer.allocate(envelope.length + Tagger.TRAILER_BYTES)
        .put(envelope)
        .put(Tagger.FIELD)
        .put((byte) Tagger.TAG_BYTES)
        .put(mac(envelope, envelope.length), 0, Tagger.TAG_BYTES)
        .array();
  }

  public boolean verifies(byte[] record) {
    return TAGGER.get().verifies(this, record, 0, record.length);
  }

  TagKey derive(byte[] context, int length) {
    return new TagKey(mac(context, length));
  }

  private byte[] mac(byte[] message, int length) {
    byte[] result = new byte[Tagger.KEY_BYTES];
    TAGGER.get().mac(bytes, message, 0, length, result);
    return result;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TagKey key && MessageDigest.isEqual(bytes, key.bytes);
  }

  /** The same for all, since a hash of the bytes would leak them. */
  @Override
  public int hashCode() {
    return Tagger.KEY_BYTES;
  }

  @Override
  public String toString() {
    return "a key for tagging records";
  }
}
