package io.secstream.keymanager.internal.store;

import java.io.File;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads SQLite. Left to itself, the driver leaves a copy of it behind whenever a process is killed.
 */
final class NativeSqlite {
  private static final String FOLDER = "org.sqlite.tmpdir";

  private static boolean loaded;

  private NativeSqlite() {}

  static synchronized void load() throws SQLException {
    if (loaded || System.getProperty(FOLDER) != null) {
      return;
    }
    try {
      File folder = Files.createTempDirectory("sqlite-").toFile();
      try {
        System.setProperty(FOLDER, folder.getPath());
        loaded = SQLiteJDBCLoader.initialize();
      } finally {
        System.clearProperty(FOLDER);
        // Where a loaded library cannot be deleted, the driver does so when the JVM exits.
        Stream.concat(
                Stream.of(Objects.requireNonNullElse(folder.listFiles(), new File[0])),
                Stream.of(folder))
            .forEach(File::delete);
      }
    } catch (Exception e) {
      throw new SQLException("SQLite cannot be loaded from the temporary folder: " + e, e);
    }
  }
}
