package io.secstream.topologies.internal.taxi;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.COMPARE;
import static io.secstream.api.Operation.EQUALS;
import static io.secstream.topologies.internal.taxi.RouteCounts.STEP;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/**
 * Gives the ten most frequent routes of the last half hour whenever they or their counts change.
 * Only the trusted tier can rank them, since a route looks different under each key set.
 */
@EncOperations(
    field = "route",
    value = {EQUALS, COMPARE})
@EncOperations(
    field = "trips",
    value = {ADD, EQUALS, COMPARE})
@EncOperations(field = "row_time", value = COMPARE)
final class TopRoutes extends SecVertex {
  private static final Duration WINDOW = Duration.ofMinutes(30);
  private static final int RANKS = 10;

  private record Standing(SecField route, SecField trips, SecField latest) {}

  private static final Comparator<Standing> BEST_FIRST =
      Comparator.comparing(Standing::trips, SecOper::compare)
          .thenComparing(Standing::latest, SecOper::compare)
          .reversed()
          .thenComparing(Standing::route, SecOper::compare);

  @Override
  public List<String> outputFields() {
    return List.of("time", "rank", "route", "trips");
  }

  @Override
  public Duration timeStep() {
    return STEP;
  }

  /** A row may be ahead of the watermark, so it only waits here for its timers. */
  @Override
  public void execute(SecTuple count, Context context) {
    SecField route = count.field("route");
    if (!SecOper.equals(route, 0)) {
      context.state("second", context.time(), route).set(count.field("trips"));
      context.state("time", context.time()).set(count.field("row_time"));
      context.setTimer(context.time().plus(STEP));
      context.setTimer(context.time().plus(STEP).plus(WINDOW));
    }
  }

  @Override
  public void onTimer(Context context) {
    Instant now = context.time().minus(STEP);
    enter(now, context);
    leave(now.minus(WINDOW), context);
    if (rank(context)) {
      for (int rank = 1; rank <= RANKS; rank++) {
        context.emit(
            now,
            rank,
            context.state("top route", rank).get(),
            context.state("top trips", rank).get());
      }
    }
  }

  private static void enter(Instant second, Context context) {
    for (SecField route : context.subkeys("second", second)) {
      State trips = context.state("trips", route);
      trips.set(SecOper.add(trips.get(), context.state("second", second, route).get()));
      context.state("latest", route).set(context.state("time", second).get());
    }
    context.state("time", second).clear();
  }

  private static void leave(Instant second, Context context) {
    for (SecField route : context.subkeys("second", second)) {
      State leaving = context.state("second", second, route);
      State trips = context.state("trips", route);
      trips.set(SecOper.subtract(trips.get(), leaving.get()));
      leaving.clear();
      if (SecOper.equals(trips.get(), 0)) {
        trips.clear();
        context.state("latest", route).clear();
      }
    }
  }

  /** Stores the top ten, and says whether they changed. */
  private static boolean rank(Context context) {
    Iterator<Standing> standings =
        context.subkeys("trips").stream()
            .map(
                route ->
                    new Standing(
                        route,
                        context.state("trips", route).get(),
                        context.state("latest", route).get()))
            .sorted(BEST_FIRST)
            .iterator();
    boolean changed = false;
    for (int rank = 1; rank <= RANKS; rank++) {
      State route = context.state("top route", rank);
      State trips = context.state("top trips", rank);
      if (standings.hasNext()) {
        Standing next = standings.next();
        changed |=
            !SecOper.equals(route.get(), next.route())
                || !SecOper.equals(trips.get(), next.trips());
        route.set(next.route());
        trips.set(next.trips());
      } else {
        changed |= !route.isEmpty();
        route.clear();
        trips.clear();
      }
    }
    return changed;
  }
}
