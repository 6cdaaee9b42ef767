package io.secstream.topologies.internal.smoothing;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.EQUALS;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.schema.Field;
import io.secstream.topologies.internal.AddingCombiner;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Adds each sample, weighted, to its own cell and the eight around it, in the cloud. The kernel is
 * linear, so neighbours under different keys can be summed apart and merged by the combiner.
 */
@EncOperations(field = "ppm", value = ADD)
@EncOperations(
    field = "x",
    value = {ADD, EQUALS})
@EncOperations(
    field = "y",
    value = {ADD, EQUALS})
@EncOperations(field = "measured", value = EQUALS)
final class GaussianKernel extends SecVertex {
  private static final int[][] WEIGHTS = {{1, 2, 1}, {2, 5, 2}, {1, 2, 1}};
  private static final List<String> SUMS = List.of("weighted", "weight", "own_samples");

  @Override
  public List<Field> outputTypes() {
    return List.of(
        Field.timestamp("minute"),
        Field.integer("x"),
        Field.integer("y"),
        Field.decimal("weighted", 2),
        Field.integer("weight"),
        Field.integer("own_samples"));
  }

  @Override
  public Duration timeStep() {
    return Duration.ofMinutes(1);
  }

  @Override
  public void execute(SecTuple sample, Context context) {
    if (SecOper.equals(sample.field("measured"), 0)) {
      return;
    }
    for (int dx = -1; dx <= 1; dx++) {
      for (int dy = -1; dy <= 1; dy++) {
        Object[] cell = {
          context.time(), SecOper.add(sample.field("x"), dx), SecOper.add(sample.field("y"), dy)
        };
        int weight = WEIGHTS[dx + 1][dy + 1];
        State weighted = context.state("weighted", cell);
        weighted.set(SecOper.add(weighted.get(), SecOper.multiply(sample.field("ppm"), weight)));
        count(context.state("weight", cell), weight);
        count(context.state("own_samples", cell), dx == 0 && dy == 0 ? 1 : 0);
      }
    }
    context.setTimer(context.time().plus(timeStep()));
  }

  @Override
  public void onTimer(Context context) {
    Instant minute = context.time().minus(timeStep());
    for (SecField x : context.subkeys("weight", minute)) {
      for (SecField y : context.subkeys("weight", minute, x)) {
        List<Object> row = new ArrayList<>(List.of(minute, x, y));
        for (String name : SUMS) {
          State sum = context.state(name, minute, x, y);
          row.add(sum.get());
          sum.clear();
        }
        context.emit(row.toArray());
      }
    }
  }

  @Override
  public Optional<SecCombiner> combiner() {
    return Optional.of(new AddingCombiner(List.of("x", "y"), SUMS));
  }

  private static void count(State state, int more) {
    state.set(SecOper.add(state.get(), more));
  }
}
