package io.secstream.runtime.internal.trusted;

import io.secstream.api.SecCombiner;
import io.secstream.api.SecTuple;
import io.secstream.api.VertexException;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.vertex.Tuple;
import io.secstream.runtime.internal.vertex.UserCode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Decrypts the rows of a cloud vertex, and merges those of all partitions and key sets. */
final class CombineOperator implements VertexOperator {
  private final List<String> fields;
  private final List<Integer> keyPlaces;
  private final List<Integer> otherPlaces;
  private final WindowFinder steps;

  private final UserCode user;
  private final SecCombiner combiner;
  private final OpenResults open;
  private long watermark = Watermarks.NONE;

  CombineOperator(
      Operator.OpenRows operator,
      ClassLoader classes,
      Consumer<Result> results,
      Consumer<Result> finalResults) {
    this.fields = operator.code().outputFields();
    this.steps = new WindowFinder(operator.code().steps());

    this.user = new UserCode(operator.name(), operator.code(), classes);
    this.combiner = user.call(vertex -> vertex.combiner().orElseThrow());
    this.keyPlaces =
        user.call(vertex -> combiner.keyFields()).stream().map(fields::indexOf).toList();
    this.otherPlaces =
        IntStream.range(0, fields.size()).boxed().filter(i -> !keyPlaces.contains(i)).toList();
    OutputTypes types = new OutputTypes(operator.code());
    this.open =
        new OpenResults(
            operator.name(), entry -> types.written(entry.values()), results, finalResults);
  }

  @Override
  public Intake intake(Operator definition, Openers openers) {
    RowOpener opener = new RowOpener(definition, openers);
    return (stream, row) -> accept(row, opener);
  }

  private void accept(Row row, RowOpener opener) {
    List<Value> key = List.of();
    try {
      key = opener.open(row, keyPlaces);
      Iterator<Value> others = opener.open(row, otherPlaces).iterator();
      List<Value> values = new ArrayList<>();
      for (int place = 0; place < fields.size(); place++) {
        values.add(keyPlaces.contains(place) ? key.get(keyPlaces.indexOf(place)) : others.next());
      }
      OpenResults.Entry entry = entry(row, key);
      entry.setValues(entry.values().isEmpty() ? values : combine(entry.values(), values));
    } catch (DamagedCiphertextException e) {
      entry(row, key).fail(e.getMessage());
    }
  }

  @Override
  public void fail(long timeMillis, String reason) {
    long step = steps.containing(timeMillis).startMillis();
    entry(Row.newBuilder().setTimeMillis(step).build(), List.of()).fail(reason);
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
    open.advance(watermark);
  }

  @Override
  public long completeUntilMillis() {
    return steps.completeUntilMillis(watermark);
  }

  @Override
  public void drain(StateWriter state) {
    open.drain(state);
  }

  @Override
  public void restore(StateEntry entry) {
    open.restore(entry.getResult());
  }

  /**
   * Timers' rows are all in when the watermark reaches their time; readings' when the step ends.
   */
  private OpenResults.Entry entry(Row row, List<Value> key) {
    long stepEnd = steps.containing(row.getTimeMillis()).endMillis();
    long due = row.getFromTimer() ? row.getTimeMillis() : stepEnd;
    return open.change(row.getTimeMillis(), key, due, stepEnd);
  }

  private List<Value> combine(List<Value> left, List<Value> right) {
    return user.call(
        vertex -> {
          SecTuple merged =
              combiner.combine(Tuple.inClear(fields, left), Tuple.inClear(fields, right));
          if (merged instanceof Tuple tuple) {
            return tuple.inClear();
          }
          throw new VertexException(
              "its combiner must return one of its tuples, changed by with()");
        });
  }
}
