package io.secstream.runtime.internal.sums;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a column that is not encrypted, at no cost while its value stays the same. Not
 * thread-safe.
 */
public final class ClearColumn {
  private final ValueCodec codec;
  private final int place;
  private byte[] lastBytes = {};
  private @Nullable Value last;

  public ClearColumn(Column.Single column, int place) {
    this.codec = column.codec();
    this.place = place;
  }

  /** Throws as {@link ValueCodec#decode} does. */
  public Value valueIn(ReadingColumns reading) {
    int start = reading.columnStart(place);
    int end = start + reading.columnLength(place);
    if (last == null
        || !Arrays.equals(lastBytes, 0, lastBytes.length, reading.buffer(), start, end)) {
      byte[] bytes = Arrays.copyOfRange(reading.buffer(), start, end);
      last = codec.decode(bytes);
      lastBytes = bytes;
    }
    return last;
  }
}
