package io.secstream.benchmarks.internal.history;

import io.secstream.cli.internal.terminal.RunFailedException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The same readings in the clear, in SQLite: the baseline, and what each answer must equal. */
final class PlainTable implements AutoCloseable {
  private final Connection connection;
  private final int readings;

  PlainTable(Path file, int readings) throws SQLException {
    this.connection = DriverManager.getConnection("jdbc:sqlite:" + file);
    this.readings = readings;
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE readings (meter TEXT, ts BIGINT, watts INT, volts INT, celsius INT)");
      insertAll();
      for (String columns : List.of("ts", "volts, ts", "celsius, ts")) {
        statement.execute("CREATE INDEX \"%1$s\" ON readings (%1$s)".formatted(columns));
      }
      statement.execute("ANALYZE");
    }
    connection.commit();
  }

  List<List<String>> answer(Question question) {
    return answer(question.sql(readings, time -> Long.toString(time.toEpochMilli())));
  }

  List<List<String>> answer(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery(sql)) {
      List<List<String>> rows = new ArrayList<>();
      while (found.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
          row.add(found.getString(column));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  static RunFailedException failure(SQLException cause) {
    return new RunFailedException(
        "the benchmark's plain database failed: " + cause.getMessage(), cause);
  }

  private void insertAll() throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO readings VALUES (?, ?, ?, ?, ?)")) {
      for (int number = 0; number < readings; number++) {
        Reading reading = Reading.number(number);
        insert.setString(1, reading.meter());
        insert.setLong(2, reading.time().toEpochMilli());
        insert.setInt(3, reading.watts());
        insert.setInt(4, reading.volts());
        insert.setInt(5, reading.celsius());
        insert.executeUpdate();
      }
    }
  }
}
