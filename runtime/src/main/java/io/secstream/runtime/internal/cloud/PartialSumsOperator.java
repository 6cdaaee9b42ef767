package io.secstream.runtime.internal.cloud;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.Adder;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Counts readings and adds their packed columns, for each window, key set and key.
 *
 * <p>A partial is sent once and then forgotten. Whatever comes for the same group afterwards,
 * because the sum was full or the reading is a correction, starts another, and the trusted tier
 * adds them up.
 */
final class PartialSumsOperator implements CloudOperator {
  private static final class Group extends Changes.Item {
    final Window window;
    final long keySet;
    final List<SingleCell> keys;
    final Adder.Total[] totals;
    long readings;

    Group(ByteKey key, Window window, long keySet, List<SingleCell> keys, Adder.Total[] totals) {
      super(key);
      this.window = window;
      this.keySet = keySet;
      this.keys = keys;
      this.totals = totals;
    }
  }

  private final String name;
  private final WindowFinder windows;
  private final long correctionsMillis;
  private final int[] keyColumns;
  private final Scheme[] keySchemes;
  private final int[] sumColumns;
  private final long maxReadings;
  private final KeyRing keyRing;
  private final Uplink uplink;
  private final ByteKey.Builder keys = new ByteKey.Builder();
  private final Map<ByteKey, Group> groups = new HashMap<>();
  private final NavigableMap<Long, Set<Group>> byWindowEnd = new TreeMap<>();
  private final List<Group> finished = new ArrayList<>();
  private final Changes<Group> changes = new Changes<>();
  private long watermark = Watermarks.NONE;

  PartialSumsOperator(
      Operator.PartialSums operator, Source source, KeyRing keyRing, Uplink uplink) {
    List<Column> columns = source.contract().columns();
    this.name = operator.name();
    this.windows = new WindowFinder(operator.windows());
    this.correctionsMillis = source.corrections().toMillis();
    this.keyColumns = operator.keyColumns().stream().mapToInt(column -> column).toArray();
    this.keySchemes =
        operator.keyColumns().stream()
            .map(i -> columns.get(i).key().scheme())
            .toArray(Scheme[]::new);
    this.sumColumns = operator.sumColumns().stream().mapToInt(column -> column).toArray();
    this.maxReadings =
        Arrays.stream(sumColumns)
            .mapToLong(i -> ((Column.Packed) columns.get(i)).maxTerms())
            .min()
            .orElse(Long.MAX_VALUE);
    this.keyRing = keyRing;
    this.uplink = uplink;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long deadlineMillis(long paneStartMillis) {
    return windows.containing(paneStartMillis).endMillis() + correctionsMillis;
  }

  @Override
  public void accept(EnvelopeView reading, KeySetAdders adders) {
    Group group = groupOf(reading, adders);
    boolean bulky = false;
    for (int i = 0; i < sumColumns.length; i++) {
      group.totals[i].add(reading, sumColumns[i]);
      bulky |= group.totals[i].isBulky();
    }
    changes.touch(group);
    if (++group.readings == maxReadings || bulky) {
      groupsEndingAt(group.window.endMillis()).remove(group);
      finish(group);
    }
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
  }

  @Override
  public boolean hasOutput() {
    return !finished.isEmpty() || hasClosedWindow();
  }

  @Override
  public void drain(StateWriter state) {
    while (hasClosedWindow()) {
      byWindowEnd.pollFirstEntry().getValue().forEach(this::finish);
    }
    List<Group> changed = changes.drain(state);
    Function<Adder.Total, ByteString> wire =
        Adder.readAll(
            Stream.concat(finished.stream(), changed.stream())
                .flatMap(group -> Arrays.stream(group.totals)));
    finished.forEach(group -> uplink.send(toWire(group, wire)));
    finished.clear();
    for (Group group : changed) {
      state.put(group.key(), StateEntry.newBuilder().setPartial(toWire(group, wire)));
    }
  }

  @Override
  public void restore(StateEntry entry) {
    Partial partial = entry.getPartial();
    keys.clear().add(partial.getWindowStartMillis()).add(partial.getKeySet());
    for (int i = 0; i < keyColumns.length; i++) {
      SingleCell cell = partial.getKeys(i);
      keys.add(keySchemes[i] == Scheme.RANDOM ? cell.getDevice() : cell.getData());
    }
    KeySetAdders adders = keyRing.require(partial.getKeySet());
    Group group =
        open(
            windows.containing(partial.getWindowStartMillis()),
            partial.getKeySet(),
            partial.getKeysList(),
            partial.getSumsList().stream().map(adders::resume).toArray(Adder.Total[]::new));
    changes.restored(group).readings = partial.getReadings();
  }

  private Group groupOf(EnvelopeView reading, KeySetAdders adders) {
    Window window = windows.containing(reading.paneStartMillis());
    keys.clear().add(window.startMillis()).add(reading.keySet());
    for (int i = 0; i < keyColumns.length; i++) {
      if (keySchemes[i] == Scheme.RANDOM) {
        reading.addDevice(keys);
      } else {
        keys.add(
            reading.buffer(),
            reading.columnStart(keyColumns[i]),
            reading.columnLength(keyColumns[i]));
      }
    }
    Group group = groups.get(keys.probe());
    if (group != null) {
      return group;
    }
    List<SingleCell> cells = new ArrayList<>(keyColumns.length);
    for (int i = 0; i < keyColumns.length; i++) {
      cells.add(reading.cell(keyColumns[i], keySchemes[i]));
    }
    Adder.Total[] totals = new Adder.Total[sumColumns.length];
    Arrays.setAll(totals, i -> adders.forColumn(sumColumns[i]).newTotal());
    return open(window, reading.keySet(), cells, totals);
  }

  /** Opens a group under the key that {@link #keys} holds. */
  private Group open(Window window, long keySet, List<SingleCell> cells, Adder.Total[] totals) {
    Group group = new Group(keys.build(), window, keySet, cells, totals);
    groups.put(group.key(), group);
    groupsEndingAt(window.endMillis()).add(group);
    return group;
  }

  private void finish(Group group) {
    groups.remove(group.key());
    changes.remove(group);
    finished.add(group);
  }

  private boolean hasClosedWindow() {
    return !byWindowEnd.isEmpty() && byWindowEnd.firstKey() <= watermark;
  }

  private Set<Group> groupsEndingAt(long endMillis) {
    return byWindowEnd.computeIfAbsent(endMillis, absent -> new LinkedHashSet<>());
  }

  private Partial toWire(Group group, Function<Adder.Total, ByteString> wire) {
    Partial.Builder partial =
        Partial.newBuilder()
            .setOperator(name)
            .setWindowStartMillis(group.window.startMillis())
            .setKeySet(group.keySet)
            .setReadings(group.readings)
            .addAllKeys(group.keys);
    for (int i = 0; i < sumColumns.length; i++) {
      partial.addSums(
          SumCell.newBuilder()
              .setColumn(sumColumns[i])
              .setKeySet(group.keySet)
              .setData(wire.apply(group.totals[i]))
              .setAdded(group.readings));
    }
    return partial.build();
  }
}
