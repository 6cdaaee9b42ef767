package io.secstream.runtime.internal.sums;

import io.secstream.crypto.Series;
import java.util.Arrays;

/** The packed columns of one reading, and the identity that a symmetric scheme masks them by. */
public interface ReadingColumns {
  byte[] buffer();

  int columnStart(int column);

  int columnLength(int column);

  Series series(int column);

  long sequence();

  /** A copy that has just this column, and outlives the batch. */
  default ReadingColumns only(int column) {
    int start = columnStart(column);
    byte[] bytes = Arrays.copyOfRange(buffer(), start, start + columnLength(column));
    Series series = series(column);
    long sequence = sequence();
    return new ReadingColumns() {
      @Override
      public byte[] buffer() {
        return bytes;
      }

      @Override
      public int columnStart(int same) {
        return 0;
      }

      @Override
      public int columnLength(int same) {
        return bytes.length;
      }

      @Override
      public Series series(int same) {
        return series;
      }

      @Override
      public long sequence() {
        return sequence;
      }
    };
  }
}
