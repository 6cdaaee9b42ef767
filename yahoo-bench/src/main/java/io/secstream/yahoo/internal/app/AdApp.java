package io.secstream.yahoo.internal.app;

import io.secstream.api.Emit;
import io.secstream.api.SecTopology;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.query.Check;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import io.secstream.yahoo.internal.workload.AdEvent;
import io.secstream.yahoo.internal.workload.Workload;
import java.time.Duration;
import java.util.List;

/** The benchmark as a SecStream app. Each user is a device. */
final class AdApp {
  static final String EVENTS = "events";
  static final String ADS = "ads";

  private static final int ID_BYTES = 36;

  /**
   * Yahoo's latest events are as late. Open windows are written meanwhile, so it delays nothing.
   */
  private static final Duration LATENESS = Duration.ofMinutes(1);

  private static final String VIEWS =
      """
      SELECT a.campaign_id, COUNT(*) AS views
      FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(event_time), INTERVAL '%s' SECOND)) AS e
      JOIN ads AS a ON e.ad_id = a.ad_id
      WHERE e.event_type = 'view'
      GROUP BY window_start, window_end, a.campaign_id
      """;

  private AdApp() {}

  /** {@code compared} is the sensitivity of the three fields that the query compares. */
  static SecTopology named(String name, Duration window, Sensitivity compared) {
    StreamSchema events =
        StreamSchema.builder(EVENTS)
            .device(id("user_id"))
            .field(id("page_id"))
            .field(id("ad_id").withSensitivity(compared))
            .field(Field.enumeration("ad_type", AdEvent.AD_TYPES))
            .field(Field.enumeration("event_type", AdEvent.EVENT_TYPES).withSensitivity(compared))
            .time(Field.timestamp("event_time"))
            .field(Field.string("ip_address"))
            .lateness(LATENESS)
            .build();
    TableSchema ads =
        TableSchema.builder(ADS)
            .field(id("ad_id").withSensitivity(compared).withUniqueValues())
            .field(id("campaign_id").withSensitivity(compared))
            .build();
    return SecTopology.builder(name).stream(events)
        .table(ads)
        .query("views", VIEWS.formatted(window.toSeconds()), Emit.every(Workload.WRITE_PERIOD))
        .build();
  }

  /** Throws unless the cloud filters, joins and counts, and no column is planned in the clear. */
  static void requireCloudWorksOnCiphertexts(Plan plan) {
    List<Operator> inCloud =
        plan.stagesIn(Tier.CLOUD).stream().flatMap(stage -> stage.operators().stream()).toList();
    boolean allInCloud =
        inCloud.size() == 1
            && inCloud.get(0) instanceof Operator.PartialSums counts
            && counts.tables().equals(List.of(ADS))
            && !counts.selection().check().equals(Check.always())
            && counts.keyColumns().stream().allMatch(column -> column.side() > 0);
    if (!allInCloud) {
      throw new RunFailedException("the benchmark's plan does not filter and join in the cloud");
    }
    if (plan.contracts().stream()
        .flatMap(contract -> contract.columns().stream())
        .anyMatch(column -> column.key().scheme() == Scheme.PLAIN)) {
      throw new RunFailedException("the benchmark's plan shows the cloud a field in the clear");
    }
  }

  private static Field id(String name) {
    return Field.string(name).withMaxLengthBytes(ID_BYTES);
  }
}
