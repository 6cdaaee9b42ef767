package io.secstream.protocol.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.schema.InvalidReadingException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one value before encryption: a byte that is 0 for NULL and 1 otherwise, the value,
 * and zeros. Only text varies in length, so NULL looks like any other value once encrypted.
 */
public final class ValueCodec {
  private static final byte PRESENT = 1;
  private static final int BLOCK_BYTES = 16;
  private static final int TEXT_HEADER_BYTES = 1 + Short.BYTES;

  private final ValueType type;
  private final boolean padFully;
  private final int maxBytes;

  /** Text is padded to its maximum if {@code padFully}, and otherwise to a multiple of 16 bytes. */
  public ValueCodec(ValueType type, boolean padFully) {
    this.type = type;
    this.padFully = padFully;
    if (type instanceof ValueType.Numeric range) {
      maxBytes = 2 + Math.max(range.minUnscaled().bitLength(), range.maxUnscaled().bitLength()) / 8;
    } else if (type instanceof ValueType.Textual text) {
      maxBytes = TEXT_HEADER_BYTES + text.maxLengthBytes();
    } else if (type instanceof ValueType.Temporal) {
      maxBytes = 1 + Long.BYTES;
    } else {
      maxBytes = 1 + Short.BYTES;
    }
  }

  public int maxBytes() {
    return maxBytes;
  }

  public int minBytes() {
    return type instanceof ValueType.Textual ? paddedTextBytes(0) : maxBytes;
  }

  /** The value must fit the type, though a number may have fewer decimals. */
  public byte[] encode(Value value) {
    if (value instanceof Value.Null) {
      return new byte[minBytes()];
    }
    if (type instanceof ValueType.Textual) {
      byte[] text = ((Value.Text) value).value().getBytes(UTF_8);
      ByteBuffer bytes = ByteBuffer.allocate(paddedTextBytes(text.length)).put(PRESENT);
      bytes.putShort((short) text.length).put(text);
      return bytes.array();
    }
    ByteBuffer bytes = ByteBuffer.allocate(maxBytes);
    bytes.put(PRESENT);
    if (type instanceof ValueType.Numeric range) {
      BigDecimal number = ((Value.Decimal) value).value().setScale(range.scale());
      bytes.put(TwosComplement.toBytes(number.unscaledValue(), maxBytes - 1));
    } else if (type instanceof ValueType.Enumerated choices) {
      bytes.putShort((short) choices.values().indexOf(((Value.Text) value).value()));
    } else if (value instanceof Value.Time time) {
      bytes.putLong(time.epochMillis());
    } else {
      bytes.putShort((short) (((Value.Bool) value).value() ? 1 : 0));
    }
    return bytes.array();
  }

  /**
   * Reads a value back.
   *
   * @throws IllegalArgumentException unless {@link #encode} gives just these bytes for some value
   */
  public Value decode(byte[] encoded) {
    if (encoded.length >= minBytes() && encoded.length <= maxBytes) {
      Value value = encoded[0] == 0 ? Value.ofNull() : read(encoded);
      if (value != null && fits(value) && Arrays.equals(encode(value), encoded)) {
        return value;
      }
    }
    throw new IllegalArgumentException("the bytes are no value of the field's type and range");
  }

  private @Nullable Value read(byte[] encoded) {
    ByteBuffer bytes = ByteBuffer.wrap(encoded).position(1);
    if (type instanceof ValueType.Numeric range) {
      BigInteger unscaled = new BigInteger(encoded, 1, encoded.length - 1);
      return new Value.Decimal(new BigDecimal(unscaled, range.scale()));
    } else if (type instanceof ValueType.Temporal) {
      return new Value.Time(bytes.getLong());
    }
    int number = Short.toUnsignedInt(bytes.getShort());
    if (type instanceof ValueType.Textual) {
      return number > bytes.remaining()
          ? null
          : new Value.Text(new String(encoded, TEXT_HEADER_BYTES, number, UTF_8));
    } else if (type instanceof ValueType.Enumerated choices) {
      return number < choices.values().size() ? new Value.Text(choices.values().get(number)) : null;
    }
    return new Value.Bool(number != 0);
  }

  /** The type's own error quotes the value, which must not reach a log from here. */
  private boolean fits(Value value) {
    try {
      return type.accept("", value).equals(value);
    } catch (InvalidReadingException e) {
      return false;
    }
  }

  private int paddedTextBytes(int lengthBytes) {
    int blocks = (TEXT_HEADER_BYTES + lengthBytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
    return padFully ? maxBytes : Math.min(maxBytes, blocks * BLOCK_BYTES);
  }
}
