package io.secstream.history.internal.query;

import io.secstream.compiler.internal.planner.Families;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.history.internal.keys.HistoryKeys;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.StoredPart;
import io.secstream.protocol.internal.wire.TimeSpan;
import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.StreamSchema;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A kept stream or query as SQL sees it: the fields of all its layouts. An entry that lacks one has
 * NULL there.
 *
 * @param layouts the latest first, each with its parts
 */
record Shelf(String name, Map<Layout, List<StoredPart>> layouts) {
  /** Those that have entries, and the streams that the app has kept. */
  static List<Shelf> allOf(Inventory inventory, HistoryKeys keys) {
    Map<String, KeptContract> latest = new LinkedHashMap<>();
    keys.contracts().forEach(kept -> latest.put(kept.getContract().getStream(), kept));
    Map<String, Shelf> shelves = new LinkedHashMap<>();
    Function<String, Shelf> shelfOf =
        name -> shelves.computeIfAbsent(name, absent -> new Shelf(name, new LinkedHashMap<>()));
    latest.forEach((name, kept) -> shelfOf.apply(name).partsOf(Layout.ofReadings(kept, kept)));
    List<StoredPart> parts = new ArrayList<>(inventory.getPartsList());
    Collections.reverse(parts);
    for (StoredPart stored : parts) {
      Part part = stored.getPart();
      Optional<Layout> layout =
          part.hasResults()
              ? Optional.of(Layout.ofResults(part.getResults()))
              : keys.contracts().stream()
                  .filter(
                      kept ->
                          kept.getContract().getId() == part.getReadings().getContract().getId())
                  .findFirst()
                  .map(kept -> Layout.ofReadings(kept, latest.getOrDefault(part.getShelf(), kept)));
      shelfOf
          .apply(part.getShelf())
          .partsOf(layout.orElseGet(() -> unknown(part, keys)))
          .add(stored);
    }
    return List.copyOf(shelves.values());
  }

  long entries() {
    return layouts.values().stream().flatMap(List::stream).mapToLong(StoredPart::getEntries).sum();
  }

  String timeField() {
    return latest().timeField();
  }

  /** The field of a layout that stands for one of the shelf's. */
  Optional<Layout.Stored> fieldOf(Layout layout, String field) {
    return layout.field(field.equals(timeField()) ? layout.timeField() : field);
  }

  /**
   * From the start of the first pane to the end of the last, without the long stretches that are
   * empty.
   */
  List<TimeSpan> extents() {
    List<TimeSpan> merged = new ArrayList<>();
    layouts.values().stream()
        .flatMap(List::stream)
        .flatMap(part -> part.getExtentsList().stream())
        .sorted(Comparator.comparingLong(TimeSpan::getFromMillis))
        .forEachOrdered(
            extent -> TimeCuts.append(merged, extent.getFromMillis(), extent.getUntilMillis()));
    return merged;
  }

  StreamSchema schema() {
    StreamSchema.Builder schema = StreamSchema.builder(name).lateness(Duration.ZERO);
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Layout layout : layouts.keySet()) {
      for (Layout.Stored stored : layout.fields()) {
        if (!stored.name().equals(layout.timeField()) || layout.equals(latest())) {
          if (taken.add(stored.name())) {
            add(stored, schema);
          }
        }
      }
    }
    return schema.build();
  }

  /** Refuses a field whose values are of different kinds in different layouts. */
  void requireOneKind(String field) {
    if (typesOf(field).map(Shelf::kindOf).distinct().count() > 1) {
      throw Problem.INVALID.because(
          "'%s' has changed its type in the history of '%s'; leave it out, or drop the earlier entries"
              .formatted(field, name));
    }
  }

  private void add(Layout.Stored stored, StreamSchema.Builder schema) {
    ValueType widest =
        typesOf(stored.name())
            .filter(type -> kindOf(type).equals(kindOf(stored.type())))
            .reduce(stored.type(), Shelf::widened);
    Field field = fieldOf(stored, widest);
    boolean alwaysDevice = layouts.keySet().stream().allMatch(layout -> layout.isDevice(stored));
    var unused =
        stored.name().equals(timeField())
            ? schema.time(field)
            : (alwaysDevice && field.type() != FieldType.DECIMAL)
                ? schema.device(field)
                : schema.field(field);
  }

  private Stream<ValueType> typesOf(String field) {
    return layouts.keySet().stream()
        .flatMap(layout -> fieldOf(layout, field).stream())
        .map(Layout.Stored::type);
  }

  private Layout latest() {
    return layouts.keySet().stream()
        .filter(Layout::countable)
        .findFirst()
        .orElse(layouts.keySet().iterator().next());
  }

  private List<StoredPart> partsOf(Layout layout) {
    return layouts.computeIfAbsent(layout, absent -> new ArrayList<>());
  }

  /** The key manager may have learnt of it since, and otherwise says so. */
  private static Layout unknown(Part part, HistoryKeys keys) {
    KeptContract kept = keys.ofReadings(part).kept();
    return Layout.ofReadings(kept, kept);
  }

  private static Type.Kind kindOf(ValueType type) {
    return Type.of(type).kind();
  }

  private static ValueType widened(ValueType left, ValueType right) {
    return Families.widened(left, right)
        .orElseGet(
            () ->
                new ValueType.Textual(
                    Math.max(Type.of(left).maxBytes(), Type.of(right).maxBytes())));
  }

  private static Field fieldOf(Layout.Stored stored, ValueType type) {
    String name = stored.name();
    if (type instanceof ValueType.Numeric range) {
      return (range.scale() == 0 ? Field.integer(name) : Field.decimal(name, range.scale()))
          .withMin(new BigDecimal(range.minUnscaled(), range.scale()))
          .withMax(new BigDecimal(range.maxUnscaled(), range.scale()));
    } else if (type instanceof ValueType.Textual text) {
      Field field = Field.string(name).withMaxLengthBytes(text.maxLengthBytes());
      return stored.delimiter().isEmpty() ? field : field.withDelimiter(stored.delimiter());
    } else if (type instanceof ValueType.Enumerated choices) {
      return Field.enumeration(name, choices.values());
    }
    return type instanceof ValueType.Logical ? Field.bool(name) : Field.timestamp(name);
  }
}
