package io.secstream.cli.internal.spill;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Packs numbers and values into records for the sorter. The bytes never outlive the process. */
public final class RecordBuilder {
  private static final byte NULL = 0;
  private static final byte SMALL_NUMBER = 1;
  private static final byte LARGE_NUMBER = 2;
  private static final byte TEXT = 3;
  private static final byte BOOLEAN = 4;
  private static final byte TIME = 5;
  private static final int MAX_SMALL_DIGITS = 18;

  private ByteBuffer buffer = ByteBuffer.allocate(256);

  public RecordBuilder putInt(int number) {
    room(Integer.BYTES).putInt(number);
    return this;
  }

  public RecordBuilder putLong(long number) {
    room(Long.BYTES).putLong(number);
    return this;
  }

  public RecordBuilder putValues(List<Value> values) {
    putInt(values.size());
    values.forEach(this::putValue);
    return this;
  }

  /** Returns the record and starts the next. */
  public byte[] build() {
    byte[] record = Arrays.copyOf(buffer.array(), buffer.position());
    buffer.clear();
    return record;
  }

  /** Reads what {@link #putValues} wrote, from the buffer's position on. */
  public static List<Value> getValues(ByteBuffer record) {
    int count = record.getInt();
    List<Value> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      values.add(getValue(record));
    }
    return values;
  }

  private void putValue(Value value) {
    if (value instanceof Value.Decimal decimal) {
      BigDecimal number = decimal.value();
      if (number.precision() <= MAX_SMALL_DIGITS) {
        putTag(SMALL_NUMBER).putLong(number.unscaledValue().longValue());
      } else {
        putTag(LARGE_NUMBER).putBytes(number.unscaledValue().toByteArray());
      }
      putInt(number.scale());
    } else if (value instanceof Value.Text text) {
      putTag(TEXT).putBytes(text.value().getBytes(UTF_8));
    } else if (value instanceof Value.Bool flag) {
      putTag(BOOLEAN).putInt(flag.value() ? 1 : 0);
    } else if (value instanceof Value.Time time) {
      putTag(TIME).putLong(time.epochMillis());
    } else if (value instanceof Value.Null) {
      putTag(NULL);
    } else {
      throw new IllegalArgumentException("cannot pack a " + value.getClass().getSimpleName());
    }
  }

  private static Value getValue(ByteBuffer record) {
    return switch (record.get()) {
      case NULL -> Value.ofNull();
      case SMALL_NUMBER -> new Value.Decimal(BigDecimal.valueOf(record.getLong(), record.getInt()));
      case LARGE_NUMBER ->
          new Value.Decimal(new BigDecimal(new BigInteger(getBytes(record)), record.getInt()));
      case TEXT -> new Value.Text(new String(getBytes(record), UTF_8));
      case BOOLEAN -> new Value.Bool(record.getInt() != 0);
      case TIME -> new Value.Time(record.getLong());
      default -> throw new IllegalStateException("a scratch file is damaged");
    };
  }

  private RecordBuilder putTag(byte tag) {
    room(1).put(tag);
    return this;
  }

  private void putBytes(byte[] bytes) {
    room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
  }

  private static byte[] getBytes(ByteBuffer record) {
    byte[] bytes = new byte[record.getInt()];
    record.get(bytes);
    return bytes;
  }

  private ByteBuffer room(int neededBytes) {
    if (buffer.remaining() < neededBytes) {
      buffer = ByteBuffer.allocate(2 * buffer.position() + neededBytes).put(buffer.flip());
    }
    return buffer;
  }
}
