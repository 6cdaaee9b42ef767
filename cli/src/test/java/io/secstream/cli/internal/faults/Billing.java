package io.secstream.cli.internal.faults;

import static io.secstream.api.Operation.ADD;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecApp;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.time.Duration;
import java.util.List;

/**
 * A user's app, which the fault tests pack into a jar: a join with a table, and state by device.
 */
public final class Billing implements SecApp {
  @Override
  public SecTopology topology() {
    Field meter = Field.string("meter").withSensitivity(Sensitivity.LOW);
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(meter)
            .time(Field.timestamp("ts"))
            .field(Field.decimal("kw", 0).withRange(-1000, 1000))
            .lateness(Duration.ZERO)
            .build();
    TableSchema prices =
        TableSchema.builder("prices")
            .field(meter)
            .field(Field.string("owner"))
            .field(Field.decimal("price", 0).withRange(0, 100))
            .build();
    return SecTopology.builder("billing").stream(readings)
        .table(prices)
        .query(
            "billed",
            """
            SELECT p.owner, SUM(r.kw * p.price) AS amount
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR)) AS r
            JOIN prices AS p ON r.meter = p.meter
            GROUP BY r.window_start, r.window_end, p.owner
            """)
        .vertex("totals", Total.class, Grouping.fields("readings", "meter"))
        .build();
  }

  /** Each meter's total so far, after every reading. */
  @EncOperations(field = "kw", value = ADD)
  public static final class Total extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("meter", "total");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      State total = context.state("total");
      total.set(SecOper.add(total.get(), reading.field("kw")));
      context.emit(context.key("meter"), total.get());
    }
  }
}
