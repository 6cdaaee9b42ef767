package io.secstream.runtime.internal.query;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Span;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.wire.GatheredGroup;
import io.secstream.protocol.internal.wire.QueryWindow;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.table.Editions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finishes a query in the trusted tier. Keys are decrypted before they are compared, so the records
 * of all partitions and key sets meet in one group. A window is computed anew from its groups
 * whenever it is to be given, and only the rows that differ are sent.
 */
public final class QueryRunner {
  private record SliceId(int gather, long startMillis) {}

  /** A slice, and the windows that still need it. */
  private record Held(Slice slice, Deque<OpenWindow> windows) {}

  private final String name;
  private final Query query;
  private final long correctionsMillis;
  private final Consumer<Result> results;
  private final Consumer<Result> finalResults;
  private final Span starts;
  private final QueryWindows windows;
  private final WindowRows rows;
  private final boolean revisesByKey;
  private final Editions editions;
  private final List<String> lookedUp;

  private final Map<SliceId, Held> slices = new HashMap<>();
  private final Map<SliceId, Held> changedSlices = new LinkedHashMap<>();

  /** By their start, which is also the order in which they are due. */
  private final NavigableMap<Long, OpenWindow> open = new TreeMap<>();

  private final NavigableMap<Long, OpenWindow> changed = new TreeMap<>();
  private final Changes<Slice.Group> groupChanges = new Changes<>();
  private final Changes<OpenWindow> windowChanges = new Changes<>();
  private final Changes<OpenWindow.Given> givenChanges = new Changes<>();
  private final EarlyLines earlyLines = new EarlyLines();
  private final List<StateEntry> unlinked = new ArrayList<>();
  private @Nullable Long watermark;
  private int editionsSeen;

  /**
   * Gives the windows that start within {@code starts}. {@code finalResults} gets each row once
   * more, in order, when its window can no longer change.
   */
  public QueryRunner(
      Operator.RunQuery operator,
      Span starts,
      Duration corrections,
      ClearTables tables,
      Consumer<Result> results,
      Consumer<Result> finalResults) {
    this.name = operator.name();
    this.query = operator.query();
    this.starts = starts;
    this.correctionsMillis = corrections.toMillis();
    this.results = results;
    this.finalResults = finalResults;

    this.windows = new QueryWindows(query);
    this.rows = new WindowRows(query, tables);
    this.revisesByKey = rows.keepsGroupsApart();
    this.editions = tables.editions();
    this.lookedUp =
        query
            .root()
            .steps()
            .filter(Rel.Lookup.class::isInstance)
            .map(step -> ((Rel.Lookup) step).join().table())
            .toList();
  }

  /**
   * Takes the records of feeds, by the gathers that some version of the plan has for this query.
   */
  public BiConsumer<String, Opened> intake(List<Gather> gathers, ClearTables tables) {
    List<Gatherer> gatherers =
        gathers.stream().map(gather -> new Gatherer(gather, tables)).toList();
    return (feed, record) -> accept(gatherers, feed, record);
  }

  private void accept(List<Gatherer> gatherers, String feed, Opened record) {
    linkRestored();
    for (int gather = 0; gather < gatherers.size(); gather++) {
      Gatherer gatherer = gatherers.get(gather);
      if (gatherer.gather().feed().equals(feed)) {
        SliceId id = new SliceId(gather, gatherer.sliceOf(record).startMillis());
        for (Line line : gatherer.linesOf(record)) {
          if (record.dueMillis() == Watermarks.NONE) {
            add(id, line);
          } else {
            earlyLines.add(gather, id.startMillis(), line, record.dueMillis());
          }
        }
      }
    }
  }

  /** Gives what is due at the least watermark of the query's streams. */
  public void advance(long newWatermark) {
    linkRestored();
    earlyLines.takeUpTo(
        newWatermark,
        line ->
            add(new SliceId(line.getGather(), line.getSliceStartMillis()), Line.fromWire(line)));
    noteChanges();
    noteEditions();
    Cadence cadence = query.cadence();
    boolean early =
        cadence.followsEachChange()
            || (watermark != null && cadence.ticksBetween(watermark, newWatermark));
    watermark = newWatermark;
    // At once, so that it comes before anything that the later definition gives.
    for (Map.Entry<Long, OpenWindow> foreign;
        (foreign = changed.ceilingEntry(starts.untilMillis())) != null; ) {
      give(requireNonNull(changed.remove(foreign.getKey())));
    }
    while (!changed.isEmpty()
        && (early || changed.firstEntry().getValue().dueMillis <= newWatermark)) {
      give(changed.pollFirstEntry().getValue());
    }
    while (!open.isEmpty()
        && open.firstEntry().getValue().dueMillis + correctionsMillis <= newWatermark) {
      drop(open.pollFirstEntry().getValue());
    }
  }

  /** Every window that starts before this has had its final results. */
  public long finalUntilMillis() {
    if (watermark == null || watermark < ValueType.Temporal.YEAR_1_MILLIS) {
      return Watermarks.NONE;
    } else if (watermark == Watermarks.END) {
      return Watermarks.END;
    }
    long now = Math.min(watermark, ValueType.Temporal.YEAR_10000_MILLIS);
    long unopened = windows.earliestStartMillis(query.root(), now - correctionsMillis);
    return open.isEmpty() ? unopened : Math.min(unopened, open.firstKey());
  }

  public void drain(StateWriter state) {
    earlyLines.drain(state);
    noteChanges();
    for (Slice.Group group : groupChanges.drain(state)) {
      state.put(group.key(), StateEntry.newBuilder().setGroup(group.toWire()));
    }
    for (OpenWindow.Given row : givenChanges.drain(state)) {
      state.put(row.key(), StateEntry.newBuilder().setResult(row.toWire()));
    }
    for (OpenWindow each : windowChanges.drain(state)) {
      QueryWindow.Builder wire =
          QueryWindow.newBuilder()
              .setStartMillis(each.window.startMillis())
              .setEndMillis(each.window.endMillis())
              .setChanged(changed.containsKey(each.window.startMillis()));
      state.put(each.key(), StateEntry.newBuilder().setWindow(wire));
    }
  }

  public void restore(StateEntry entry) {
    if (entry.hasEarly()) {
      earlyLines.restore(entry.getEarly());
      return;
    } else if (!entry.hasWindow()) {
      unlinked.add(entry);
      return;
    }
    QueryWindow stored = entry.getWindow();
    OpenWindow window =
        windowChanges.restored(
            windowAt(new Window(stored.getStartMillis(), stored.getEndMillis())));
    if (stored.getChanged() || !starts.contains(stored.getStartMillis())) {
      changed.put(stored.getStartMillis(), window);
    }
  }

  /** Entries come in any order, and these need their windows. */
  private void linkRestored() {
    for (StateEntry entry : unlinked) {
      if (entry.hasResult()) {
        givenChanges.restored(
            requireNonNull(open.get(entry.getResult().getWindowStartMillis()))
                .restore(entry.getResult()));
        continue;
      }
      GatheredGroup group = entry.getGroup();
      Held held =
          slices.computeIfAbsent(
              new SliceId(group.getGather(), group.getSliceStartMillis()),
              id -> hold(id, window -> open.get(window.startMillis())));
      groupChanges.restored(held.slice().add(Line.fromWire(group)));
    }
    unlinked.clear();
  }

  private void add(SliceId id, Line line) {
    Held held = slices.get(id);
    if (held == null) {
      held = hold(id, window -> starts.contains(window.startMillis()) ? windowAt(window) : null);
      if (held.windows().isEmpty()) {
        return;
      }
      slices.put(id, held);
    }
    groupChanges.touch(held.slice().add(line));
    changedSlices.put(id, held);
  }

  private Held hold(SliceId id, Function<Window, @Nullable OpenWindow> finder) {
    Slice slice =
        new Slice(id.gather(), id.startMillis(), query.gathers().get(id.gather()).measures());
    Deque<OpenWindow> users = new ArrayDeque<>();
    for (Window window : windows.of(query.root(), slice)) {
      OpenWindow user = finder.apply(window);
      if (user != null) {
        user.slices.add(slice);
        users.add(user);
      }
    }
    return new Held(slice, users);
  }

  private OpenWindow windowAt(Window window) {
    return open.computeIfAbsent(
        window.startMillis(),
        absent -> new OpenWindow(name, window, query.dueMillis(query.root(), window.endMillis())));
  }

  /** A window that was given early may have joined an edition that no longer holds at its start. */
  private void noteEditions() {
    int known = lookedUp.stream().mapToInt(editions::count).sum();
    if (known != editionsSeen) {
      editionsSeen = known;
      open.values().forEach(this::noteChange);
    }
  }

  private void noteChange(OpenWindow window) {
    if (changed.put(window.window.startMillis(), window) == null) {
      windowChanges.touch(window);
    }
  }

  private void noteChanges() {
    for (Held held : changedSlices.values()) {
      for (OpenWindow window : held.windows()) {
        noteChange(window);
        if (window.changedKeys != null) {
          window.changedKeys.addAll(held.slice().changedKeys);
        }
      }
      held.slice().changedKeys.clear();
    }
    changedSlices.clear();
  }

  private void give(OpenWindow window) {
    // What was given early of a window that now belongs to a later definition is withdrawn.
    boolean own = starts.contains(window.window.startMillis());
    for (OpenWindow.Given row :
        window.revise(
            own ? rows.of(window.window, window.slices, window.changedKeys) : List.of())) {
      givenChanges.touch(row);
      results.accept(row.result.withDecimalKey());
    }
    window.changedKeys = revisesByKey ? new HashSet<>() : null;
    windowChanges.touch(window);
  }

  private void drop(OpenWindow window) {
    windowChanges.remove(window);
    window.given.values().forEach(givenChanges::remove);
    window.given.values().stream()
        .map(row -> row.result)
        .filter(result -> !result.isWithdrawn())
        .sorted(Comparator.comparing(Result::key, Value.LIST_ORDER))
        .forEachOrdered(finalResults);
    for (Slice slice : window.slices) {
      SliceId id = new SliceId(slice.gather, slice.startMillis);
      Deque<OpenWindow> users = requireNonNull(slices.get(id)).windows();
      users.remove(window);
      if (users.isEmpty()) {
        slices.remove(id);
        slice.groups.values().forEach(groupChanges::remove);
      }
    }
  }
}
