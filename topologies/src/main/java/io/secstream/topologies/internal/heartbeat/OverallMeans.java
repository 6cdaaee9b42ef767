package io.secstream.topologies.internal.heartbeat;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.EQUALS;
import static io.secstream.api.Operation.MULTIPLY;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import java.util.List;
import java.util.stream.Stream;

/**
 * Everyone's means. They span all key sets, so the trusted tier keeps them, from the totals that
 * the cloud makes of each minute.
 */
@EncOperations(
    field = {"bpm", "pulses"},
    value = {ADD, MULTIPLY})
@EncOperations(field = "requests", value = EQUALS)
final class OverallMeans extends CalendarMeans {
  @Override
  public List<String> outputFields() {
    return List.of("time", "cause", "day", "week", "month", "year");
  }

  @Override
  boolean isRequest(SecTuple minute) {
    return !SecOper.equals(minute.field("requests"), 0);
  }

  @Override
  void report(Context context, String cause, List<SecField> means) {
    context.emit(Stream.concat(Stream.of(context.time(), cause), means.stream()).toArray());
  }
}
