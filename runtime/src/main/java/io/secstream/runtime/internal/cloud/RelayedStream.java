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
import java.util.stream.IntStream;

/**
 * A cloud vertex's end of a {@link RelayOperator}: checks what comes, and follows its watermark.
 */
final class RelayedStream {
  private final List<Column.Single> columns;
  private final long[] watermarks;
  private final Set<Integer> changed = new HashSet<>();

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

  long watermark() {
    return Arrays.stream(watermarks).min().orElseThrow();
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
  }

  void restore(SenderProgress entry) {
    watermarks[entry.getPartition()] = entry.getProgress().getWatermarkMillis();
  }
}
