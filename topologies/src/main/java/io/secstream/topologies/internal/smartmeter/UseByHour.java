package io.secstream.topologies.internal.smartmeter;

import static io.secstream.api.Operation.ADD;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.schema.Field;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Each meter's monthly use in each of the day's 24 hours. Any tariff by the hour can be applied to
 * that, so the cloud, which runs this, need not even know when the prices change.
 */
@EncOperations(field = "kw", value = ADD)
final class UseByHour extends SecVertex {
  @Override
  public List<Field> outputTypes() {
    return List.of(
        Field.timestamp("month"),
        Field.string("meter"),
        Field.integer("hour"),
        Field.decimal("kw_minutes", 3));
  }

  @Override
  public Duration timeStep() {
    return Duration.ofHours(1);
  }

  @Override
  public void execute(SecTuple reading, Context context) {
    int hour = context.time().atOffset(ZoneOffset.UTC).getHour();
    State use = context.state("use", Months.start(context.time(), 0), hour);
    use.set(SecOper.add(use.get(), reading.field("kw")));
    context.setTimer(Months.start(context.time(), 1));
  }

  @Override
  public void onTimer(Context context) {
    Instant month = Months.start(context.time(), -1);
    for (int hour = 0; hour < 24; hour++) {
      State use = context.state("use", month, hour);
      if (!use.isEmpty()) {
        context.emit(month, context.key("meter"), hour, use.get());
        use.clear();
      }
    }
  }
}
