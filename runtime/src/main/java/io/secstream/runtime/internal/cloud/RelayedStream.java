package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.SenderProgress;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * A cloud vertex's end of a {@link RelayOperator}: checks what comes, and follows its watermark.
 */
final class RelayedStream {
  private static final ByteKey HORIZON = StateWriter.named("horizon");

  private final List<Column.Single> columns;
  private final long[] watermarks;
  private final Set<Integer> changed = new HashSet<>();

  /** The latest time that the vertex's own stream has had in a mark or a reading. */
  private long horizonMillis = Watermarks.NONE;

  private long storedHorizonMillis = Watermarks.NONE;

  RelayedStream(VertexCode.Broadcast broadcast, DeviceContract contract) {
    columns =
        broadcast.inputs().stream()
            .map(input -> (Column.Single) contract.columns().get(input.columns().get(0)))
            .toList();
    watermarks = new long[contract.topic().partitions()];
    Arrays.fill(watermarks, Watermarks.NONE);
  }

  /** Returns false if it is neither a watermark nor a row of the broadcast. */
  boolean accept(Relayed relayed, Consumer<List<Value>> rows) {
    int partition = relayed.getPartition();
    if (partition < 0 || partition >= watermarks.length) {
      return false;
    }
    if (relayed.getValuesCount() == 0) {
      watermarks[partition] = Math.max(watermarks[partition], relayed.getWatermarkMillis());
      changed.add(partition);
      return true;
    }
    List<Value> row;
    try {
      row = Literals.fromWire(relayed.getValuesList());
    } catch (FormatException e) {
      return false;
    }
    boolean fits =
        row.size() == columns.size()
            && row.get(0) instanceof Value.Time
            && IntStream.range(0, row.size()).allMatch(i -> columns.get(i).holds(row.get(i)));
    if (fits) {
      rows.accept(row);
    }
    return fits;
  }

  void noteOwnTime(long timeMillis) {
    horizonMillis = Math.max(horizonMillis, timeMillis);
  }

  /**
   * Moves the vertex to the least of both watermarks. When its own stream ends, its time runs just
   * to that stream's horizon, or the last calls of a periodic timer would depend on which input
   * ended first.
   */
  void advance(long ownWatermark, LongConsumer vertex) {
    long relayed = Arrays.stream(watermarks).min().orElseThrow();
    if (ownWatermark != Watermarks.END) {
      noteOwnTime(ownWatermark);
    }
    vertex.accept(Math.min(relayed, Math.min(ownWatermark, horizonMillis)));
    if (ownWatermark == Watermarks.END && relayed == Watermarks.END) {
      vertex.accept(Watermarks.END);
    }
  }

  void drain(StateWriter state) {
    for (int partition : changed) {
      SenderProgress.Builder entry =
          SenderProgress.newBuilder()
              .setPartition(partition)
              .setProgress(Progress.newBuilder().setWatermarkMillis(watermarks[partition]));
      state.put(
          new ByteKey.Builder().add("relay").add(partition).build(),
          StateEntry.newBuilder().setSender(entry));
    }
    changed.clear();
    if (horizonMillis != storedHorizonMillis) {
      storedHorizonMillis = horizonMillis;
      state.put(HORIZON, StateEntry.newBuilder().setReachedMillis(horizonMillis));
    }
  }

  void restore(StateEntry entry) {
    if (entry.hasSender()) {
      watermarks[entry.getSender().getPartition()] =
          entry.getSender().getProgress().getWatermarkMillis();
    } else {
      horizonMillis = entry.getReachedMillis();
      storedHorizonMillis = horizonMillis;
    }
  }
}
