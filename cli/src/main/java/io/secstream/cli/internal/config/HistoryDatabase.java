package io.secstream.cli.internal.config;

import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.history.internal.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The history service's database. Its JDBC URL may hold a password, and so stays in here. */
public final class HistoryDatabase {
  private static final Pattern KNOWN_URL = Pattern.compile("(?s)jdbc:(sqlite|postgresql):.+");

  /** Taken for a path, another tool's connection string would put its password in a file's name. */
  private static final Pattern OTHER_URL = Pattern.compile("(?is)jdbc:.*|.*(://|password=).*");

  private final String url;
  private final @Nullable Path file;

  private HistoryDatabase(String url, @Nullable Path file) {
    this.url = url;
    this.file = file;
  }

  static HistoryDatabase of(Setting setting) {
    String text = setting.text();
    if (KNOWN_URL.matcher(text).matches()) {
      return new HistoryDatabase(text, null);
    } else if (OTHER_URL.matcher(text).matches()) {
      throw setting.problem(
          "must be the path of a SQLite file, or be written as"
              + " jdbc:postgresql://HOST:PORT/NAME?user=USER&password=PASSWORD");
    }
    return inFile(setting.path());
  }

  static HistoryDatabase inFile(Path file) {
    return new HistoryDatabase("jdbc:sqlite:" + file.toUri(), file);
  }

  /** Makes the file's folder and the tables, if they are missing. */
  public Database open() {
    if (file != null && file.getParent() != null) {
      try {
        Files.createDirectories(file.getParent());
      } catch (IOException e) {
        throw new UsageException(
            "cannot make the folder of %s: %s; check history.database"
                .formatted(file, Folders.reason(e)));
      }
    }
    return new Database(url);
  }

  @Override
  public String toString() {
    if (file != null) {
      return file.toString();
    }
    return url.startsWith("jdbc:sqlite:") ? "SQLite" : "PostgreSQL";
  }
}
