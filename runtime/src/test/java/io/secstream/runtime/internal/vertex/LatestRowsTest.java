package io.secstream.runtime.internal.vertex;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LatestRowsTest {
  private static final long MINUTE = 60_000;

  @Test
  void onlyTheRowInForceAndLaterOnesAreKept() {
    List<VertexCode.Input> inputs =
        Stream.of("p.ts", "p.price")
            .map(name -> new VertexCode.Input(name, false, "", Map.of(), List.of()))
            .toList();
    LatestRows rows =
        new LatestRows(
            new VertexCode(
                "V",
                new Windows(Duration.ofMinutes(1), ZoneOffset.UTC),
                false,
                List.of(),
                List.of(),
                List.of(),
                List.of("x"),
                List.of(),
                new VertexCode.Broadcast("p", 0, inputs)));
    Set<ByteKey> stored = new HashSet<>();
    StateWriter state =
        new StateWriter() {
          @Override
          public void put(ByteKey key, StateEntry.Builder entry) {
            stored.add(key);
          }

          @Override
          public void delete(ByteKey key) {
            stored.remove(key);
          }
        };

    for (long minute = 0; minute < 10; minute++) {
      rows.add(List.of(new Value.Time(minute * MINUTE), Value.of(minute)), minute * MINUTE);
      rows.drain(state);
    }

    assertThat(stored).hasSize(2);
    assertThat(rows.get("p.price", List.of(), 9 * MINUTE).inClear()).isEqualTo(Value.of(8));
    assertThat(rows.get("p.price", List.of(), 10 * MINUTE).inClear()).isEqualTo(Value.of(9));
  }
}
