package io.secstream.schema;

/**
 * How the history database finds the values of a {@code low} or {@code none} field. Of a low field,
 * each index shows the cloud which values are equal.
 */
public enum HistoryIndex {
  /**
   * Finds ranges, by order-preserving encryption. Once a query has needed the order, the cloud sees
   * it, and about the top half of each value's bits. The default for numbers and times.
   */
  OPE,
  /**
   * Finds ranges, by mutable order-preserving encoding. The cloud sees the order alone, but the
   * trusted tier must help to place each new value.
   */
  MOPE,
  /** Finds equal values, and shows no order. The default for all other fields. */
  EQUALITY
}
