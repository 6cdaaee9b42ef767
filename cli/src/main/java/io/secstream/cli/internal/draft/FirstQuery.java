package io.secstream.cli.internal.draft;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A query to start from: counts, sums and means, all of which the cloud adds up. */
record FirstQuery(String name, String sql) {
  private static final int MOST_MEASURES = 3;

  /**
   * {@code step} is the time between a device's readings, of which a window should hold several.
   */
  static FirstQuery of(
      String time,
      Optional<String> device,
      List<String> measures,
      Duration step,
      FieldNames names) {
    Window window =
        Stream.of(Window.values())
            .filter(it -> step.compareTo(it.longestStep) <= 0)
            .findFirst()
            .orElse(Window.MONTH);
    String byDevice = device.map(name -> ", " + FieldNames.inSql(name)).orElse("");
    List<String> items = new ArrayList<>();
    items.add("window_start" + byDevice + ", COUNT(*) AS " + names.claim("n"));
    for (String measure : measures.subList(0, Math.min(MOST_MEASURES, measures.size()))) {
      items.add(
          "SUM(%1$s) AS %2$s, AVG(%1$s) AS %3$s"
              .formatted(
                  FieldNames.inSql(measure),
                  FieldNames.inSql(names.claim("total_" + measure)),
                  FieldNames.inSql(names.claim("mean_" + measure))));
    }
    return new FirstQuery(
        window.query,
        """
        SELECT %s
        FROM TABLE(TUMBLE(TABLE %s, DESCRIPTOR(%s), INTERVAL '1' %s))
        GROUP BY window_start, window_end%s
        """
            .formatted(
                String.join(",\n       ", items),
                Draft.STREAM,
                FieldNames.inSql(time),
                window,
                byDevice));
  }

  private enum Window {
    HOUR("hourly", Duration.ofMinutes(30)),
    DAY("daily", Duration.ofHours(12)),
    MONTH("monthly", Duration.ofDays(15));

    private final String query;
    private final Duration longestStep;

    Window(String query, Duration longestStep) {
      this.query = query;
      this.longestStep = longestStep;
    }
  }
}
