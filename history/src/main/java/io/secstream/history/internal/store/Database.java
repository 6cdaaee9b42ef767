package io.secstream.history.internal.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * A SQLite or PostgreSQL database. Each reader sees one snapshot, and writers take turns.
 * Thread-safe.
 */
public final class Database implements AutoCloseable {
  private static final int CONNECTIONS = 8;
  private static final int FIRST_ATTEMPTS = 5;
  private static final int STREAMS = CONNECTIONS - 2;
  private static final Duration STREAM_WAIT = Duration.ofSeconds(30);

  private final Dialect dialect;
  private final HikariDataSource pool;

  /** SQLite would have writers poll, and so starve a short one behind a run of long ones. */
  private final ReentrantLock writing = new ReentrantLock(true);

  private final Semaphore streaming = new Semaphore(STREAMS, true);

  /**
   * Makes the tables if there are none. The JDBC URL may hold a password, so no message quotes it.
   */
  public Database(String url) {
    dialect = Dialect.of(url);
    HikariConfig config = new HikariConfig();
    config.setPoolName("secstream-history");
    config.setJdbcUrl(url);
    config.setDriverClassName(dialect.driver());
    config.setAutoCommit(false);
    config.setMaximumPoolSize(CONNECTIONS);
    config.setMinimumIdle(1);
    dialect.settings().forEach(config::addDataSourceProperty);
    try {
      pool = connect(config, dialect);
    } catch (RuntimeException e) {
      String reason =
          e instanceof HikariPool.PoolInitializationException && e.getCause() != null
              ? String.valueOf(e.getCause().getMessage()).replace(url, "its URL")
              : "its URL is malformed";
      throw Problem.UNAVAILABLE.because(
          "cannot open the history database: " + reason + "; check history.database");
    }
    try {
      run(transaction -> Schema.prepare(transaction, dialect));
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  <T> T read(Function<Transaction, T> work) {
    return run(
        transaction -> {
          dialect.snapshot().ifPresent(transaction::update);
          return work.apply(transaction);
        });
  }

  /** A read that goes at its caller's pace. Stalled ones leave connections for all other work. */
  <T> T stream(Function<Transaction, T> work) {
    if (!awaitTurnToStream()) {
      throw Problem.UNAVAILABLE.because(
          "the history service is busy with "
              + STREAMS
              + " long queries; try again, or run another copy of it");
    }
    try {
      return read(work);
    } finally {
      streaming.release();
    }
  }

  /** All of the work is stored, or none. */
  <T> T write(Function<Transaction, T> work) {
    writing.lock();
    try {
      return run(
          transaction -> {
            transaction.startWriting();
            T result = work.apply(transaction);
            transaction.finishWriting();
            return result;
          });
    } finally {
      writing.unlock();
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  private boolean awaitTurnToStream() {
    try {
      return streaming.tryAcquire(STREAM_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static HikariDataSource connect(HikariConfig config, Dialect dialect) {
    for (int attempt = 1; ; attempt++) {
      try {
        return new HikariDataSource(config);
      } catch (HikariPool.PoolInitializationException e) {
        if (attempt == FIRST_ATTEMPTS || !dialect.isBusy(e.getCause())) {
          throw e;
        }
      }
    }
  }

  /** The pool rolls back what is given back unfinished. */
  private <T> T run(Function<Transaction, T> work) {
    try (Connection connection = pool.getConnection();
        Transaction transaction = new Transaction(connection)) {
      T result = work.apply(transaction);
      connection.commit();
      return result;
    } catch (SQLException e) {
      throw Transaction.failure(e);
    }
  }
}
