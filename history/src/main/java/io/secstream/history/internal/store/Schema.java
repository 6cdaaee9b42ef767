package io.secstream.history.internal.store;

import io.secstream.protocol.internal.format.Format;
import java.util.List;

/** The tables, and their version. docs/formats.md describes them. */
final class Schema {
  private static final String HEAD =
      "CREATE TABLE IF NOT EXISTS history_head (version INTEGER NOT NULL, next_id BIGINT NOT NULL)";
  private static final List<String> TABLES =
      List.of(
          """
          CREATE TABLE history_notes (app TEXT NOT NULL, name TEXT NOT NULL, content $BYTES NOT NULL,
            PRIMARY KEY (app, name))""",
          "CREATE TABLE history_shelves (id $ID, app TEXT NOT NULL, name TEXT NOT NULL, UNIQUE (app, name))",
          """
          CREATE TABLE history_parts (id $ID, shelf BIGINT NOT NULL, digest $BYTES NOT NULL,
            entries BIGINT NOT NULL, description $BYTES NOT NULL, UNIQUE (shelf, digest))""",
          """
          CREATE TABLE history_entries (id $ID, shelf BIGINT NOT NULL, part BIGINT NOT NULL,
            identifier $BYTES NOT NULL, device $BYTES NOT NULL, pane BIGINT NOT NULL,
            arrival BIGINT NOT NULL, body $BYTES NOT NULL, UNIQUE (shelf, identifier))""",
          "CREATE INDEX history_entries_by_time ON history_entries (part, pane, id)",
          "CREATE INDEX history_entries_by_device ON history_entries (part, device, pane)",
          "CREATE INDEX history_entries_by_arrival ON history_entries (shelf, id)",
          """
          CREATE TABLE history_terms (id $ID, part BIGINT NOT NULL, place INTEGER NOT NULL,
            token $BYTES NOT NULL, code $ASCII, content $BYTES NOT NULL, UNIQUE (part, place, token))""",
          "CREATE INDEX history_terms_in_order ON history_terms (part, place, code)",
          """
          CREATE TABLE history_postings (term BIGINT NOT NULL, pane BIGINT NOT NULL, entry BIGINT NOT NULL,
            PRIMARY KEY (term, pane, entry)) $CLUSTERED""",
          """
          CREATE TABLE history_orders (part BIGINT NOT NULL, place INTEGER NOT NULL, kind INTEGER NOT NULL,
            version BIGINT NOT NULL, PRIMARY KEY (part, place))""",
          """
          CREATE TABLE history_rollups (part BIGINT NOT NULL, device $BYTES NOT NULL, span BIGINT NOT NULL,
            since BIGINT NOT NULL, entries BIGINT NOT NULL, whole INTEGER NOT NULL, sums $BYTES NOT NULL,
            PRIMARY KEY (part, device, span, since))""",
          "CREATE INDEX history_rollups_by_time ON history_rollups (part, span, since)");

  private Schema() {}

  /** Makes them or checks their version, and returns that. */
  static int prepare(Transaction transaction, Dialect dialect) {
    dialect.schemaLock().ifPresent(transaction::update);
    transaction.update(HEAD);
    if (transaction.number("SELECT COUNT(*) FROM history_head") == 0) {
      TABLES.forEach(table -> transaction.update(dialect.define(table)));
      transaction.update(
          "INSERT INTO history_head VALUES (?, 1)", Format.HISTORY_DATABASE.version());
    }
    int version = (int) transaction.number("SELECT MAX(version) FROM history_head");
    Format.HISTORY_DATABASE.require(version);
    return version;
  }
}
