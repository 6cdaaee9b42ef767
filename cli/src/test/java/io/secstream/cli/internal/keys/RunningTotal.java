package io.secstream.cli.internal.keys;

import static io.secstream.api.Operation.ADD;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.List;

/** Keeps each meter's total in the cloud, for ever. */
@EncOperations(field = "kw", value = ADD)
public final class RunningTotal extends SecVertex {
  static SecTopology topology() {
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.decimal("kw", 0).withRange(-1000, 1000))
            .lateness(Duration.ZERO)
            .build();
    return SecTopology.builder("totals").stream(readings)
        .vertex("totals", RunningTotal.class, Grouping.fields("readings", "meter"))
        .build();
  }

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
