package io.secstream.topologies.internal.taxi;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.topologies.internal.ReferenceApp;
import java.time.Duration;
import java.util.List;

/**
 * The most frequent routes of New York's taxis, as in the DEBS 2015 Grand Challenge. A taxi turns
 * its trip into a route between two cells of a grid, and sends nothing else.
 */
public final class Taxi implements ReferenceApp {
  /** From the cell 161.156 to 154.160 is 161156.154160. A trip that leaves the grid has 0. */
  private static final String ROUTE =
      """
      CASE WHEN LEAST(from_east, from_south, to_east, to_south) >= 1
            AND GREATEST(from_east, from_south, to_east, to_south) <= 300
           THEN from_east * 1000 + from_south + to_east * 0.001 + to_south * 0.000001
           ELSE 0 END
      """;

  @Override
  public SecTopology topology() {
    StreamSchema trips =
        StreamSchema.builder("trips")
            .device(inColumn(1, Field.string("taxi")))
            .time(inColumn(4, Field.timestamp("dropped_off")))
            // No ranges: a faulty receiver gives any number, and its trip is merely off the grid.
            .field(inColumn(7, Field.decimal("from_lon", 6)))
            .field(inColumn(8, Field.decimal("from_lat", 6)))
            .field(inColumn(9, Field.decimal("to_lon", 6)))
            .field(inColumn(10, Field.decimal("to_lat", 6)))
            .field(east("from"))
            .field(south("from"))
            .field(east("to"))
            .field(south("to"))
            .field(
                Field.decimal("route", 6)
                    .withRange(0, 300_301)
                    .withSensitivity(Sensitivity.LOW)
                    .withFormula(ROUTE))
            .lateness(Duration.ofMinutes(1))
            .build();
    return SecTopology.builder("taxi").stream(trips)
        .vertex("route_counts", RouteCounts.class, Grouping.fields("trips", "route"))
        .vertex("top_routes", TopRoutes.class, Grouping.global("route_counts"))
        .build();
  }

  @Override
  public List<String> generateFile(long seed) {
    return Trip.generate(seed, 2000).stream().map(Trip::toLine).toList();
  }

  /** Cells are 500 m wide, and the first has its centre at 41.474937, -74.913585. */
  private static Field east(String end) {
    return Field.integer(end + "_east")
        .withFormula("FLOOR((" + end + "_lon + 74.913585) / 0.005986 + 0.5) + 1");
  }

  private static Field south(String end) {
    return Field.integer(end + "_south")
        .withFormula("FLOOR((41.474937 - " + end + "_lat) / 0.004491556 + 0.5) + 1");
  }

  private static Field inColumn(int number, Field field) {
    return field.withColumn(FileColumn.numbered(List.of(number)));
  }
}
