package io.secstream.keymanager.internal.store;

import com.google.protobuf.InvalidProtocolBufferException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** A store's SQLite file, which one process holds from opening to closing. Not thread-safe. */
final class Database implements AutoCloseable {
  /** Takes each row of a query. */
  interface Rows {
    void accept(ResultSet row) throws SQLException, InvalidProtocolBufferException;
  }

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private boolean writing;

  /** The file must exist. SQLite gives its journal the file's permissions. */
  Database(Path file) throws SQLException {
    NativeSqlite.load();
    SQLiteConfig config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.setBusyTimeout(0);
    // The driver would leave that query open after each insert, and SQLite then refuses to copy.
    config.setGetGeneratedKeys(false);
    connection = config.createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri());
    try {
      run("PRAGMA locking_mode = EXCLUSIVE");
      // With these two, neither the file nor its journal keeps what was overwritten.
      run("PRAGMA journal_mode = TRUNCATE");
      run("PRAGMA secure_delete = ON");
      run("PRAGMA synchronous = FULL");
      run("PRAGMA trusted_schema = OFF");
      run("BEGIN EXCLUSIVE");
      run("COMMIT");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Runs a statement in the open transaction, which it begins if there is none. */
  void change(String sql, Object... values) throws SQLException {
    if (!writing) {
      run("BEGIN");
      writing = true;
    }
    prepared(sql, values).executeUpdate();
  }

  void query(Rows rows, String sql, Object... values)
      throws SQLException, InvalidProtocolBufferException {
    try (ResultSet found = prepared(sql, values).executeQuery()) {
      while (found.next()) {
        rows.accept(found);
      }
    }
  }

  boolean hasChanges() {
    return writing;
  }

  void commit() throws SQLException {
    run("COMMIT");
    writing = false;
  }

  /** Copies what is committed into an empty file, without any free page. */
  void copyTo(Path file) throws SQLException {
    prepared("VACUUM INTO ?", file.toAbsolutePath().toString()).executeUpdate();
  }

  /** Drops what is not committed. */
  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private PreparedStatement prepared(String sql, Object... values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
