package io.secstream.cli.internal.output;

import static io.secstream.cli.internal.output.CsvFile.inert;

import io.secstream.cli.internal.intake.Rejection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Keeps every rejected row in a file, which is put in place on close, even if it has no rows. */
public final class RejectedRows implements AutoCloseable, Consumer<Rejection> {
  private static final int SHOWN = 5;

  private final CsvFile file;
  private final List<Rejection> first = new ArrayList<>();
  private long count;
  private boolean closed;

  private RejectedRows(CsvFile file) {
    this.file = file;
  }

  public static RejectedRows create(Path file) {
    return new RejectedRows(new CsvFile(file, List.of("file", "line", "reason", "row")));
  }

  @Override
  public synchronized void accept(Rejection rejection) {
    if (closed) {
      throw new IllegalStateException("the file of rejected rows is closed");
    }
    file.write(
        List.of(
            inert(rejection.file()),
            Long.toString(rejection.line()),
            inert(rejection.reason()),
            inert(rejection.row())));
    if (count++ < SHOWN) {
      first.add(rejection);
    }
  }

  public synchronized long count() {
    return count;
  }

  /** Up to five, for the terminal and the report. */
  public synchronized List<Rejection> first() {
    return List.copyOf(first);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      try (file) {
        file.putInPlace();
      }
    }
  }
}
