package io.secstream.history.internal.store;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Statements on one connection. A parameter is a number, text or bytes. */
final class Transaction implements AutoCloseable {
  private static final int ROWS_PER_FETCH = 2000;

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  interface RowVisitor {
    void visit(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private long nextId;

  Transaction(Connection connection) {
    this.connection = connection;
  }

  static HistoryException failure(SQLException problem) {
    return Problem.UNAVAILABLE.because(
        "the history database failed: " + problem.getMessage(), problem);
  }

  static ByteString bytes(ResultSet row, int column) throws SQLException {
    byte[] bytes = row.getBytes(column);
    return bytes == null ? ByteString.EMPTY : UnsafeByteOperations.unsafeWrap(bytes);
  }

  /** As many parameters, for an IN. */
  static String marks(Collection<?> values) {
    return String.join(", ", Collections.nCopies(values.size(), "?"));
  }

  /** Waits for the writers of other processes. So ids rise in the order of commits. */
  void startWriting() {
    update("UPDATE history_head SET next_id = next_id");
    nextId = number("SELECT next_id FROM history_head");
  }

  void finishWriting() {
    update("UPDATE history_head SET next_id = ?", nextId);
  }

  /** One that no row of any table has had. */
  long newId() {
    return nextId++;
  }

  /** The visitor may run other statements, but not this one. */
  void each(String sql, RowVisitor visitor, Object... parameters) {
    try (ResultSet rows = bound(sql, Arrays.asList(parameters)).executeQuery()) {
      while (rows.next()) {
        visitor.visit(rows);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) {
    List<T> all = new ArrayList<>();
    each(sql, row -> all.add(reader.read(row)), parameters);
    return all;
  }

  /** For a statement that gives at most one row. */
  <T> Optional<T> find(String sql, RowReader<T> reader, Object... parameters) {
    return list(sql, reader, parameters).stream().findFirst();
  }

  /** Zero for NULL, or for no row. */
  long number(String sql, Object... parameters) {
    return find(sql, row -> row.getLong(1), parameters).orElse(0L);
  }

  int update(String sql, Object... parameters) {
    try {
      return bound(sql, Arrays.asList(parameters)).executeUpdate();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs the statement once for each item, and gives how many rows each changed. */
  <T> int[] batch(String sql, Collection<T> items, Function<T, List<?>> parameters) {
    try {
      for (T item : items) {
        bound(sql, parameters.apply(item)).addBatch();
      }
      return items.isEmpty() ? new int[0] : prepared(sql).executeBatch();
    } catch (SQLException e) {
      throw failure(requireNonNullElse(e.getNextException(), e));
    }
  }

  @Override
  public void close() throws SQLException {
    for (PreparedStatement statement : statements.values()) {
      statement.close();
    }
  }

  private PreparedStatement bound(String sql, List<?> parameters) throws SQLException {
    PreparedStatement statement = prepared(sql);
    for (int i = 0; i < parameters.size(); i++) {
      Object value = parameters.get(i);
      statement.setObject(i + 1, value instanceof ByteString bytes ? bytes.toByteArray() : value);
    }
    return statement;
  }

  private PreparedStatement prepared(String sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statement.setFetchSize(ROWS_PER_FETCH);
      statements.put(sql, statement);
    }
    return statement;
  }
}
