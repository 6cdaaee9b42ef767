package io.secstream.topologies.internal.taxi;

import io.secstream.api.Context;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.schema.Field;
import io.secstream.topologies.internal.AddingCombiner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Counts each route's trips in each second, in the cloud. A row has the time of the second's end.
 */
final class RouteCounts extends SecVertex {
  static final Duration STEP = Duration.ofSeconds(1);

  @Override
  public List<Field> outputTypes() {
    return List.of(Field.decimal("route", 6), Field.integer("trips"));
  }

  @Override
  public Duration timeStep() {
    return STEP;
  }

  @Override
  public void execute(SecTuple trip, Context context) {
    Instant end = context.time().plus(STEP);
    State trips = context.state("trips", end);
    trips.set(SecOper.add(trips.get(), 1));
    context.setTimer(end);
  }

  @Override
  public void onTimer(Context context) {
    State trips = context.state("trips", context.time());
    context.emit(context.key("route"), trips.get());
    trips.clear();
  }

  @Override
  public Optional<SecCombiner> combiner() {
    return Optional.of(new AddingCombiner(List.of("route"), List.of("trips")));
  }
}
