package io.secstream.runtime.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.value.Value;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bytes as a map key. It is comparable so that chosen collisions cannot slow a hash map down. */
public final class ByteKey implements Comparable<ByteKey> {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private byte[] bytes;
  private int length;
  private int hash;

  private ByteKey(byte[] bytes, int length) {
    view(bytes, length);
  }

  public static ByteKey of(byte[] bytes) {
    return new ByteKey(bytes.clone(), bytes.length);
  }

  public static ByteKey of(ByteString bytes) {
    return new ByteKey(bytes.toByteArray(), bytes.size());
  }

  /** The key of values, as {@link Builder#add(Value)} joins them. */
  public static ByteKey of(List<Value> values) {
    Builder key = new Builder();
    values.forEach(key::add);
    return key.build();
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, length);
  }

  public boolean startsWith(ByteKey prefix) {
    return length >= prefix.length
        && Arrays.equals(bytes, 0, prefix.length, prefix.bytes, 0, prefix.length);
  }

  public ByteString toByteString() {
    return ByteString.copyFrom(bytes, 0, length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ByteKey key
        && Arrays.equals(bytes, 0, length, key.bytes, 0, key.length);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public int compareTo(ByteKey other) {
    return Arrays.compareUnsigned(bytes, 0, length, other.bytes, 0, other.length);
  }

  private void view(byte[] source, int sourceLength) {
    bytes = source;
    length = sourceLength;
    long mixed = sourceLength;
    int at = 0;
    for (; at + Long.BYTES <= sourceLength; at += Long.BYTES) {
      mixed = (Long.rotateLeft(mixed, 29) + (long) LONGS.get(source, at)) * GOLDEN_RATIO;
    }
    for (; at < sourceLength; at++) {
      mixed = (Long.rotateLeft(mixed, 29) + source[at]) * GOLDEN_RATIO;
    }
    hash = (int) (mixed >>> Integer.SIZE);
  }

  /**
   * Joins parts into a key, unambiguously. It can be reused, so that a look-up allocates nothing.
   */
  public static final class Builder {
    private final ByteKey probe = new ByteKey(new byte[0], 0);
    private byte[] buffer = new byte[128];
    private int size;

    /** The last value that was added, which is often the next too. */
    private @Nullable Value lastValue;

    private byte[] lastEncoded = {};

    public Builder clear() {
      size = 0;
      return this;
    }

    public Builder add(long number) {
      reserve(Long.BYTES);
      LONGS.set(buffer, size, number);
      size += Long.BYTES;
      return this;
    }

    public Builder add(byte[] source, int offset, int count) {
      add(count).reserve(count);
      System.arraycopy(source, offset, buffer, size, count);
      size += count;
      return this;
    }

    public Builder add(ByteString part) {
      add(part.size()).reserve(part.size());
      part.copyTo(buffer, size);
      size += part.size();
      return this;
    }

    public Builder add(ByteKey part) {
      return add(part.bytes, 0, part.length);
    }

    public Builder add(String text) {
      byte[] encoded = text.getBytes(UTF_8);
      return add(encoded, 0, encoded.length);
    }

    /** Numbers that differ only in scale give the same key. */
    public Builder add(Value value) {
      if (value instanceof Value.Time time) {
        return add(-1).add(time.epochMillis());
      }
      if (!value.equals(lastValue)) {
        Value canonical =
            value instanceof Value.Decimal number
                ? new Value.Decimal(number.value().stripTrailingZeros())
                : value;
        lastEncoded = Literals.toWire(canonical).toByteArray();
        lastValue = value;
      }
      return add(lastEncoded, 0, lastEncoded.length);
    }

    /** A view for look-ups, which changes with this builder. Never store it. */
    public ByteKey probe() {
      probe.view(buffer, size);
      return probe;
    }

    public ByteKey build() {
      return new ByteKey(Arrays.copyOf(buffer, size), size);
    }

    private void reserve(int count) {
      if (size + count > buffer.length) {
        buffer = Arrays.copyOf(buffer, 2 * (size + count));
      }
    }
  }
}
