package io.secstream.testkit.differential;

/**
 * A whole query.
 *
 * @param rows its results, as a subquery
 * @param ranked whether their order within a window is given, by the oracle's column {@code place}
 */
record Select(String sql, Relation rows, boolean ranked) {
  /** Its results as another query reads them by name. */
  Relation named(String name) {
    return rows.with(name, rows.table(), rows.columns());
  }
}
