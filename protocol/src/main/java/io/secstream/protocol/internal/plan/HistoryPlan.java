package io.secstream.protocol.internal.plan;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What an app keeps in history. A retention of zero has no limit. */
public record HistoryPlan(List<KeptStream> streams, List<KeptResults> results) {
  public static final HistoryPlan NONE = new HistoryPlan(List.of(), List.of());

  public HistoryPlan {
    streams = List.copyOf(streams);
    results = List.copyOf(results);
  }

  /** How the database finds a field's values. */
  public enum Index {
    NONE,
    EQUALITY,
    OPE,
    MOPE
  }

  /** A stream, with every field that the app declares for it. */
  public record KeptStream(String name, Duration retention, List<Stored> fields) {
    public KeptStream {
      fields = List.copyOf(fields);
    }
  }

  /**
   * A field of a kept stream.
   *
   * @param column a single one that the trusted tier can open; if indexed, one whose bytes are
   *     equal just for equal values
   * @param delimiter what parts its tokens
   */
  public record Stored(String field, int column, Index index, String delimiter) {}

  /**
   * The results of a query or vertex.
   *
   * @param step to which the time that the cloud sees is rounded down
   */
  public record KeptResults(
      String name, Duration retention, Duration step, List<ResultColumn> columns) {
    public KeptResults {
      columns = List.copyOf(columns);
    }
  }

  /** The kinds of value that a result can have. */
  public enum Kind {
    NUMBER,
    TEXT,
    BOOLEAN,
    TIME
  }

  /** A column of kept results, with the decimals that a number is written with. */
  public record ResultColumn(String name, Kind kind, int scale) {}

  public boolean keepsAnything() {
    return !streams.isEmpty() || !results.isEmpty();
  }

  public Optional<KeptStream> stream(String name) {
    return streams.stream().filter(kept -> kept.name().equals(name)).findFirst();
  }

  HistoryPlan forCloud() {
    return new HistoryPlan(streams, List.of());
  }
}
