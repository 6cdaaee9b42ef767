package io.secstream.runtime.internal.cloud;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.Succession;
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
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts readings, adds their packed columns and keeps their extremes, for each slice of time, key
 * set and key.
 *
 * <p>A partial is sent once and then forgotten. Whatever comes for the same group afterwards,
 * because the sum was full, its key set was retired, the query emits early or the reading is a
 * correction, starts another, and the trusted tier merges them.
 */
final class PartialSumsOperator implements CloudOperator {
  private static final class Group extends Changes.Item {
    /** What stays the same: the time, the key set, the keys and the editions. */
    final Partial head;

    final long endMillis;
    final Adder.Total[] totals;
    final SingleCell[] extremes;
    long readings;

    /** When it would have been sent, had its key set not been retired. */
    OptionalLong dueMillis = OptionalLong.empty();

    Group(ByteKey key, Partial head, long endMillis, Adder.Total[] totals) {
      super(key);
      this.head = head.toBuilder().clearSums().clearExtremes().build();
      this.endMillis = endMillis;
      this.totals = totals;
      this.extremes = head.getExtremesList().toArray(SingleCell[]::new);
      this.readings = head.getReadings();
    }
  }

  private final Operator.PartialSums operator;
  private final Selector selector;
  private final JoinedRow row;
  private final Runnable addRow = this::addRow;
  private final WindowFinder slices;
  private final long correctionsMillis;
  private final ColumnRef[] keyColumns;

  /** Whether each key is the device's name under {@code RANDOM}, for which the pseudonym stands. */
  private final boolean[] byPseudonym;

  private final int[] sumColumns;
  private final ExtremeFinder[] extremes;
  private final long maxReadings;
  private final KeyRing keyRing;
  private final Uplink uplink;

  private final ByteKey.Builder keys = new ByteKey.Builder();
  private final Map<ByteKey, Group> groups = new HashMap<>();
  private final NavigableMap<Long, Set<Group>> bySliceEnd = new TreeMap<>();
  private final List<Group> finished = new ArrayList<>();
  private final Changes<Group> changes = new Changes<>();
  private @Nullable Long watermark;
  private boolean ticked;

  /** Spares a query without keys its look-ups. */
  private @Nullable Group latest;

  PartialSumsOperator(
      Operator.PartialSums operator,
      Source source,
      Selector selector,
      KeyRing keyRing,
      Uplink uplink) {
    this.operator = operator;
    this.selector = selector;
    this.row = selector.row();
    this.slices = new WindowFinder(operator.windows());
    this.correctionsMillis = source.corrections().toMillis();
    this.keyColumns = operator.keyColumns().toArray(ColumnRef[]::new);
    this.byPseudonym = new boolean[keyColumns.length];
    for (int i = 0; i < keyColumns.length; i++) {
      byPseudonym[i] =
          keyColumns[i].side() == 0 && row.columnAt(keyColumns[i]).key().scheme() == Scheme.RANDOM;
    }
    this.sumColumns = operator.sumColumns().stream().mapToInt(column -> column).toArray();
    this.extremes =
        operator.extremes().stream()
            .map(extreme -> new ExtremeFinder(extreme, row))
            .toArray(ExtremeFinder[]::new);
    this.maxReadings =
        Arrays.stream(sumColumns)
            .mapToLong(i -> ((Column.Packed) source.contract().columns().get(i)).maxTerms())
            .min()
            .orElse(Long.MAX_VALUE);
    this.keyRing = keyRing;
    this.uplink = uplink;
  }

  @Override
  public String name() {
    return operator.name();
  }

  @Override
  public long deadlineMillis(long paneStartMillis) {
    return slices.firstEndMillis(paneStartMillis) + correctionsMillis;
  }

  @Override
  public boolean hasTablesFor(long paneStartMillis) {
    return selector.hasTablesFor(paneStartMillis);
  }

  @Override
  public void accept(EnvelopeView reading, KeySetAdders adders) {
    selector.select(reading, adders, addRow);
  }

  @Override
  public void advance(long newWatermark) {
    if (watermark != null && operator.cadence().ticksBetween(watermark, newWatermark)) {
      // Even with nothing to send: the trusted tier waits for every partition's watermark.
      ticked = true;
      finishUpTo(Watermarks.END);
    }
    watermark = newWatermark;
  }

  @Override
  public void retire(Succession succession) {
    finishEarly(group -> group.head.getKeySet() == succession.getKeySet());
  }

  @Override
  public void flush() {
    finishEarly(group -> true);
  }

  private void finishEarly(Predicate<Group> wanted) {
    for (Iterator<Set<Group>> ofSlices = bySliceEnd.values().iterator(); ofSlices.hasNext(); ) {
      Set<Group> slice = ofSlices.next();
      List<Group> retired = slice.stream().filter(wanted).toList();
      retired.forEach(slice::remove);
      retired.forEach(this::finishBeforeItIsDue);
      if (slice.isEmpty()) {
        ofSlices.remove();
      }
    }
  }

  @Override
  public boolean hasOutput() {
    return ticked || !finished.isEmpty() || hasSliceUpTo(dueMillis());
  }

  @Override
  public void drain(StateWriter state) {
    ticked = false;
    finishUpTo(dueMillis());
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
    if (partial.hasEditionsBelow()) {
      keys.add(partial.getEditionsBelow());
    }
    for (int i = 0; i < keyColumns.length; i++) {
      SingleCell cell = partial.getKeys(i);
      keys.add(byPseudonym[i] ? cell.getDevice() : cell.getData());
    }
    KeySetAdders adders = keyRing.require(partial.getKeySet());
    changes.restored(
        open(
            partial,
            partial.getSumsList().stream().map(adders::resume).toArray(Adder.Total[]::new)));
  }

  private void addRow() {
    EnvelopeView reading = row.reading();
    Group group = groupOf(reading);
    if (reading.readings() > maxReadings - group.readings) {
      finishFull(group);
      group = groupOf(reading);
    }
    boolean bulky = false;
    for (int i = 0; i < sumColumns.length; i++) {
      group.totals[i].add(reading, sumColumns[i]);
      bulky |= group.totals[i].isBulky();
    }
    for (int i = 0; i < extremes.length; i++) {
      group.extremes[i] = extremes[i].better(group.extremes[i]);
    }
    changes.touch(group);
    group.readings += reading.readings();
    if (group.readings == maxReadings || bulky) {
      finishFull(group);
    }
  }

  private void finishFull(Group group) {
    groupsEndingAt(group.endMillis).remove(group);
    finish(group);
  }

  private Group groupOf(EnvelopeView reading) {
    long pane = reading.paneStartMillis();
    long start = operator.byPane() ? pane : slices.containing(pane).startMillis();
    if (keyColumns.length > 0 || operator.byPane()) {
      return groupOf(reading, start);
    }
    if (latest == null
        || latest.head.getWindowStartMillis() != start
        || latest.head.getKeySet() != reading.keySet()) {
      latest = groupOf(reading, start);
    }
    return latest;
  }

  private Group groupOf(EnvelopeView reading, long start) {
    keys.clear().add(start).add(reading.keySet());
    OptionalLong editions = operator.byPane() ? selector.editionsBelow() : OptionalLong.empty();
    if (editions.isPresent()) {
      keys.add(editions.getAsLong());
    }
    for (int i = 0; i < keyColumns.length; i++) {
      if (byPseudonym[i]) {
        reading.addDevice(keys);
      } else {
        row.side(keyColumns[i]).addColumn(keyColumns[i].column(), keys);
      }
    }
    Group group = groups.get(keys.probe());
    if (group != null) {
      return group;
    }
    Partial.Builder head =
        Partial.newBuilder().setWindowStartMillis(start).setKeySet(reading.keySet());
    editions.ifPresent(head::setEditionsBelow);
    Arrays.stream(keyColumns).forEach(column -> head.addKeys(row.cell(column)));
    head.addAllExtremes(Collections.nCopies(extremes.length, ExtremeFinder.NONE));
    Adder.Total[] totals = new Adder.Total[sumColumns.length];
    Arrays.setAll(totals, i -> row.adders().forColumn(sumColumns[i]).newTotal());
    return open(head.build(), totals);
  }

  /** Opens a group under the key that {@link #keys} holds. */
  private Group open(Partial head, Adder.Total[] totals) {
    Group group =
        new Group(
            keys.build(), head, slices.containing(head.getWindowStartMillis()).endMillis(), totals);
    groups.put(group.key(), group);
    groupsEndingAt(group.endMillis).add(group);
    return group;
  }

  /** The slices that end at or before this are sent at the next commit. */
  private long dueMillis() {
    return operator.cadence().followsEachChange()
        ? Watermarks.END
        : Objects.requireNonNullElse(watermark, Watermarks.NONE);
  }

  private void finishUpTo(long endMillis) {
    while (hasSliceUpTo(endMillis)) {
      bySliceEnd.pollFirstEntry().getValue().forEach(this::finish);
    }
  }

  /** Without steps, nothing is given between now and when the group is due. */
  private void finishBeforeItIsDue(Group group) {
    if (watermark != null && group.endMillis > watermark) {
      operator
          .cadence()
          .nextTickMillis(watermark)
          .ifPresent(tick -> group.dueMillis = OptionalLong.of(Math.min(tick, group.endMillis)));
    }
    finish(group);
  }

  private void finish(Group group) {
    latest = null;
    groups.remove(group.key());
    changes.remove(group);
    finished.add(group);
  }

  private boolean hasSliceUpTo(long endMillis) {
    return !bySliceEnd.isEmpty() && bySliceEnd.firstKey() <= endMillis;
  }

  private Set<Group> groupsEndingAt(long endMillis) {
    return bySliceEnd.computeIfAbsent(endMillis, absent -> new LinkedHashSet<>());
  }

  private Partial toWire(Group group, Function<Adder.Total, ByteString> wire) {
    Partial.Builder partial =
        group.head.toBuilder()
            .setOperator(name())
            .setReadings(group.readings)
            .addAllExtremes(Arrays.asList(group.extremes));
    group.dueMillis.ifPresent(partial::setDueMillis);
    for (int i = 0; i < sumColumns.length; i++) {
      partial.addSums(
          SumCell.newBuilder()
              .setColumn(sumColumns[i])
              .setKeySet(group.head.getKeySet())
              .setData(wire.apply(group.totals[i]))
              .setAdded(group.readings));
    }
    return partial.build();
  }
}
