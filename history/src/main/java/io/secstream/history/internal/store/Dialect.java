package io.secstream.history.internal.store;

import io.secstream.protocol.internal.history.HistoryException.Problem;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What differs between the databases. */
enum Dialect {
  SQLITE,
  POSTGRESQL;

  private static final int SQLITE_BUSY = 5;

  static Dialect of(String url) {
    if (url.startsWith("jdbc:sqlite:")
        && !url.matches("jdbc:sqlite:(|.*:memory:.*|.*mode=memory.*)")) {
      return SQLITE;
    } else if (url.startsWith("jdbc:postgresql:")) {
      return POSTGRESQL;
    }
    throw Problem.INVALID.because(
        "the history database must be jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/NAME");
  }

  String driver() {
    return this == SQLITE ? "org.sqlite.JDBC" : "org.postgresql.Driver";
  }

  /**
   * SQLite overwrites what is deleted, so that a re-keying leaves no old ciphertext in its file.
   */
  Map<String, String> settings() {
    return this == SQLITE
        ? Map.of(
            "journal_mode",
            "WAL",
            "synchronous",
            "FULL",
            "secure_delete",
            "true",
            "busy_timeout",
            "60000",
            "cache_size",
            "-32000",
            "journal_size_limit",
            "0")
        : Map.of("ApplicationName", "secstream-history", "logServerErrorDetail", "false");
  }

  /** What a reader says first. */
  Optional<String> snapshot() {
    return this == SQLITE
        ? Optional.empty()
        : Optional.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  }

  /** What keeps two services from both making the tables. In SQLite, making the first does. */
  Optional<String> schemaLock() {
    return this == SQLITE
        ? Optional.empty()
        : Optional.of(
            "DO $$ BEGIN PERFORM pg_advisory_xact_lock(hashtext('history_head')); END $$");
  }

  /** Whether a first connection failed only since another was turning the log on. */
  boolean isBusy(@Nullable Throwable failure) {
    return this == SQLITE
        && failure instanceof SQLException refusal
        && refusal.getErrorCode() == SQLITE_BUSY;
  }

  /** Fills in the types of a definition. */
  String define(String template) {
    boolean sqlite = this == SQLITE;
    return template
        .replace("$ID", sqlite ? "INTEGER PRIMARY KEY" : "BIGINT PRIMARY KEY")
        .replace("$BYTES", sqlite ? "BLOB" : "BYTEA")
        .replace("$ASCII", sqlite ? "TEXT" : "TEXT COLLATE \"C\"")
        .replace("$CLUSTERED", sqlite ? "WITHOUT ROWID" : "");
  }
}
