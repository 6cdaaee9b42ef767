package io.secstream.runtime.internal.table;

import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.TableEdition;
import io.secstream.protocol.internal.wire.TableRow;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The editions of tables that one partition has been told of. */
public final class Editions {
  /** A limit that every edition is below. */
  public static final long ALL = Long.MAX_VALUE;

  private final Map<String, NavigableMap<Long, TableEdition>> byTable = new HashMap<>();
  private long next;
  private final List<TableEdition> unstored = new ArrayList<>();

  public void add(TableEdition edition) {
    next = Math.max(next, edition.getEdition() + 1);
    if (of(edition.getTable()).putIfAbsent(edition.getEdition(), edition) == null) {
      unstored.add(edition);
    }
  }

  /** How many editions of the table are known. */
  public int count(String table) {
    return of(table).size();
  }

  /** The latest edition that holds at this time. */
  public OptionalLong at(String table, long timeMillis) {
    return at(table, timeMillis, ALL);
  }

  /** The number after that of the latest edition of any table. */
  public long next() {
    return next;
  }

  /** The latest edition that holds at this time, among those with numbers below a limit. */
  public OptionalLong at(String table, long timeMillis, long below) {
    for (TableEdition edition : of(table).values()) {
      if (edition.getEdition() < below && edition.getFromMillis() <= timeMillis) {
        return OptionalLong.of(edition.getEdition());
      }
    }
    return OptionalLong.empty();
  }

  public static boolean holdsAt(TableRow row, long timeMillis) {
    return row.getFromMillis() <= timeMillis && timeMillis < row.getUntilMillis();
  }

  public void drain(StateWriter state) {
    for (TableEdition edition : unstored) {
      state.put(
          new ByteKey.Builder()
              .add("edition")
              .add(edition.getTable())
              .add(edition.getEdition())
              .build(),
          StateEntry.newBuilder().setEdition(edition));
    }
    unstored.clear();
  }

  public void restore(TableEdition edition) {
    next = Math.max(next, edition.getEdition() + 1);
    of(edition.getTable()).put(edition.getEdition(), edition);
  }

  private NavigableMap<Long, TableEdition> of(String table) {
    return byTable.computeIfAbsent(table, absent -> new TreeMap<>(Comparator.reverseOrder()));
  }
}
