package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.schema.InvalidReadingException;
import java.util.List;
import java.util.function.Consumer;

/** Gives each row of a vertex as a result of its own, told apart by its number. */
final class NumberedRows {
  private static final ByteKey COUNTER = StateWriter.named("rows");

  /** So many numbers stand for each revision that an upgrade skips. */
  private static final long ROWS_PER_REVISION = 1_000_000;

  private final String node;
  private final Consumer<Result> results;
  private long count;
  private long storedCount;

  NumberedRows(String node, Consumer<Result> results) {
    this.node = node;
    this.results = results;
  }

  /** The row under a number that no earlier definition of its node has reached. */
  static Result after(int firstRevision, Result row) {
    Value number = Numbers.add(row.key().get(0), Value.of(firstRevision * ROWS_PER_REVISION));
    return new Result(
        row.node(), row.windowStartMillis(), List.of(number), 0, row.values(), row.failure());
  }

  void give(long timeMillis, List<Value> values, OutputTypes types) {
    List<Value> written;
    try {
      written = types.written(values);
    } catch (InvalidReadingException e) {
      fail(timeMillis, String.valueOf(e.getMessage()));
      return;
    }
    giveAsIs(timeMillis, written);
  }

  void giveAsIs(long timeMillis, List<Value> values) {
    results.accept(new Result(node, timeMillis, nextKey(), 0, values, null));
  }

  void fail(long timeMillis, String reason) {
    results.accept(new Result(node, timeMillis, nextKey(), 0, List.of(), reason));
  }

  void drain(StateWriter state) {
    if (count != storedCount) {
      storedCount = count;
      state.put(COUNTER, StateEntry.newBuilder().setCounter(count));
    }
  }

  void restore(StateEntry entry) {
    count = entry.getCounter();
    storedCount = count;
  }

  private List<Value> nextKey() {
    return List.of(Value.of(count++));
  }
}
