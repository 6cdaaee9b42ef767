package io.secstream.runtime.internal.cloud;

import io.secstream.crypto.Series;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The series of one boot's columns. Making and hashing one for each reading costs more than adding
 * it.
 */
final class BootSeries {
  private static final Series[] NONE = {};

  private @Nullable Series[] byColumn = NONE;

  @Nullable Series get(int column) {
    return column < byColumn.length ? byColumn[column] : null;
  }

  Series put(int column, Series series) {
    byColumn = Arrays.copyOf(byColumn, Math.max(byColumn.length, column + 1));
    byColumn[column] = series;
    return series;
  }
}
