package io.secstream.topologies.internal.heartbeat;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.EQUALS;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import java.util.List;
import java.util.stream.Stream;

/** One person's means, in the cloud. The four sums of a row are packed into one ciphertext. */
@EncOperations(field = "bpm", value = ADD)
@EncOperations(
    field = "pulses",
    value = {ADD, EQUALS})
final class PersonalMeans extends CalendarMeans {
  @Override
  public List<String> outputFields() {
    return List.of("time", "cause", "person", "day", "week", "month", "year");
  }

  @Override
  boolean isRequest(SecTuple reading) {
    return SecOper.equals(reading.field("pulses"), 0);
  }

  @Override
  void report(Context context, String cause, List<SecField> means) {
    context.emit(
        Stream.concat(Stream.of(context.time(), cause, context.key("person")), means.stream())
            .toArray());
  }
}
