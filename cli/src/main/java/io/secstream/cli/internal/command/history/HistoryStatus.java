package io.secstream.cli.internal.command.history;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.HistoryKeyState;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.StoredPart;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@code history status} shows.
 *
 * @param toRekey the entries under earlier or exposed keys
 */
record HistoryStatus(String app, List<Shelf> shelves, long toRekey, List<String> warnings) {
  /**
   * A kept stream or query.
   *
   * @param from in ISO 8601, like {@code until}; null if it has no entries
   */
  record Shelf(
      String name,
      String kind,
      long entries,
      @Nullable String from,
      @Nullable String until,
      List<Key> keys) {}

  record Key(String label, KeyState state, long entries) {
    Key plus(Key same) {
      return new Key(label, state, entries + same.entries);
    }
  }

  enum KeyState {
    LATEST(""),
    EARLIER(", an earlier key"),
    EXPOSED(", which is exposed"),
    LOST(", which is lost"),
    PLAINTEXT("");

    private final String remark;

    KeyState(String remark) {
      this.remark = remark;
    }

    @JsonValue
    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static HistoryStatus of(Holdings holdings) {
    List<Shelf> shelves = holdings.shelves().stream().map(name -> shelfOf(name, holdings)).toList();
    List<String> warnings = new ArrayList<>(holdings.warnings());
    long lost = entriesUnder(shelves, Set.of(KeyState.LOST));
    if (lost > 0) {
      warnings.add(
          "nothing opens %s under lost keys; 'secstream history rekey %s --drop-damaged' deletes them"
              .formatted(entries(lost), holdings.app()));
    }
    return new HistoryStatus(
        holdings.app(),
        shelves,
        entriesUnder(shelves, Set.of(KeyState.EARLIER, KeyState.EXPOSED)),
        warnings);
  }

  static String entries(long count) {
    return Counted.of(count, "entry", "entries");
  }

  String toJson() {
    return new ObjectMapper()
        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .valueToTree(this)
        .toPrettyString();
  }

  String toText() {
    if (shelves.isEmpty()) {
      return "App " + app + " keeps no history.";
    }
    List<List<String>> rows = new ArrayList<>();
    for (Shelf shelf : shelves) {
      rows.add(
          List.of(
              shelf.name(),
              shelf.entries() == 0
                  ? "no entries yet"
                  : "%s, from %s until %s"
                      .formatted(entries(shelf.entries()), shelf.from(), shelf.until())));
      for (Key key : shelf.keys()) {
        rows.add(
            List.of(
                "",
                String.format(
                    Locale.ROOT,
                    "%,d under %s%s",
                    key.entries(),
                    key.label(),
                    key.state().remark)));
      }
    }
    String advice =
        "Run 'secstream history rekey %s' for the %s under earlier or exposed keys."
            .formatted(app, entries(toRekey));
    return TextTable.titled("History of app " + app, rows) + (toRekey == 0 ? "" : advice);
  }

  private static Shelf shelfOf(String name, Holdings holdings) {
    List<StoredPart> parts = holdings.partsOf(name);
    Map<Long, Key> keys = new LinkedHashMap<>();
    parts.forEach(part -> keys.merge(part.getPart().getKey(), keyOf(part, holdings), Key::plus));
    List<TimeSpan> extents =
        parts.stream().flatMap(part -> part.getExtentsList().stream()).toList();
    ZoneId zone = ZoneId.of(holdings.known().getTimezone());
    Function<Optional<Long>, @Nullable String> shown =
        time -> time.map(millis -> new Value.Time(millis).toText(zone)).orElse(null);
    boolean readings =
        holdings.isStream(name) || parts.stream().anyMatch(part -> part.getPart().hasReadings());
    return new Shelf(
        name,
        readings ? "readings" : "results",
        parts.stream().mapToLong(StoredPart::getEntries).sum(),
        shown.apply(extents.stream().map(TimeSpan::getFromMillis).min(Long::compare)),
        shown.apply(extents.stream().map(TimeSpan::getUntilMillis).max(Long::compare)),
        keys.values().stream().sorted(Comparator.comparing(Key::label)).toList());
  }

  private static Key keyOf(StoredPart stored, Holdings holdings) {
    Part part = stored.getPart();
    if (part.getKey() == Envelopes.NO_KEY_SET) {
      return new Key("no key, as encryption is off", KeyState.PLAINTEXT, stored.getEntries());
    }
    return holdings
        .keyOf(part)
        .map(key -> new Key(key.getLabel(), stateOf(key), stored.getEntries()))
        .orElse(new Key(PublicKeySet.label(part.getKey()), KeyState.LOST, stored.getEntries()));
  }

  private static KeyState stateOf(HistoryKeyState key) {
    if (key.getExposed()) {
      return KeyState.EXPOSED;
    }
    return key.getSuccessor() == key.getKey() ? KeyState.LATEST : KeyState.EARLIER;
  }

  private static long entriesUnder(List<Shelf> shelves, Set<KeyState> states) {
    return shelves.stream()
        .flatMap(shelf -> shelf.keys().stream())
        .filter(key -> states.contains(key.state()))
        .mapToLong(Key::entries)
        .sum();
  }
}
