package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.table.Editions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes a window's rows from its slices. A failed row stays one through the steps that take rows
 * singly, and fails the whole window at any other.
 */
final class WindowRows {
  private static final ByteKey NO_KEY = ByteKey.of(List.of());

  private final Query query;
  private final QueryWindows windows;
  private final ClearTables tables;

  WindowRows(Query query, ClearTables tables) {
    this.query = query;
    this.windows = new QueryWindows(query);
    this.tables = tables;
  }

  /**
   * Whether each group gives at most one row, under its own key, whatever the other groups hold.
   */
  boolean keepsGroupsApart() {
    return query
        .root()
        .steps()
        .allMatch(step -> step instanceof Rel.Groups || step instanceof Rel.Filter);
  }

  /** The result's rows. If {@link #keepsGroupsApart}, they can be limited to some keys. */
  List<Line> of(Window window, Collection<Slice> slices, @Nullable Set<ByteKey> keys) {
    return singly(
        rows(query.root(), new Span(window, slices, keys)),
        line ->
            Stream.of(new Line(line.id(), Line.evaluate(query.outputs(), line.values()), null)));
  }

  private record Span(Window window, Collection<Slice> slices, @Nullable Set<ByteKey> keys) {}

  private List<Line> rows(Rel step, Span span) {
    Window window = span.window();
    if (step instanceof Rel.Groups groups) {
      return groups(groups.gather(), span);
    } else if (step instanceof Rel.Rewindow rewindow) {
      return rewindow(rewindow, span);
    } else if (step instanceof Rel.Join join) {
      List<Line> left = rows(join.left().rows(), span);
      List<Line> right = rows(join.right().rows(), span);
      return failureAmong(left)
          .or(() -> failureAmong(right))
          .orElseGet(() -> Relations.join(join, window, left, right));
    }
    List<Line> input = rows(((Rel.Unary) step).input(), span);
    if (step instanceof Rel.Filter filter) {
      return singly(
          input, line -> Stream.of(line).filter(same -> filter.condition().holds(line.values())));
    } else if (step instanceof Rel.Project project) {
      return singly(
          input,
          line ->
              Stream.of(
                  Line.in(window, line.id(), Line.evaluate(project.outputs(), line.values()))));
    } else if (step instanceof Rel.Repeat repeat) {
      return singly(input, line -> Relations.repeat(repeat, line));
    } else if (step instanceof Rel.Lookup lookup) {
      return singly(input, line -> lookUp(lookup.join(), window, line));
    } else if (step instanceof Rel.Aggregate aggregate) {
      return failureAmong(input).orElseGet(() -> Relations.aggregate(aggregate, window, input));
    }
    return failureAmong(input).orElseGet(() -> Relations.order((Rel.Order) step, input));
  }

  private List<Line> groups(int gather, Span span) {
    List<Measure> measures = query.gathers().get(gather).measures();
    Map<ByteKey, Line> merged = new HashMap<>();
    // A failure whose key is unknown may belong to any group.
    String ofAll =
        span.slices().stream()
            .filter(slice -> slice.gather == gather)
            .map(slice -> slice.groups.get(NO_KEY))
            .filter(Objects::nonNull)
            .flatMap(group -> Stream.ofNullable(group.failure))
            .min(Comparator.naturalOrder())
            .orElse(null);
    for (Slice slice : span.slices()) {
      if (slice.gather != gather) {
        continue;
      }
      for (ByteKey key :
          span.keys() == null || ofAll != null ? slice.groups.keySet() : span.keys()) {
        Slice.Group group = slice.groups.get(key);
        if (group != null && ofAll != null) {
          merged.put(key, Line.failed(group.keyValues, ofAll));
        } else if (group != null && group.failure != null) {
          merged.put(key, Line.failed(group.keyValues, group.failure));
        } else if (group != null) {
          Line line =
              merged.computeIfAbsent(
                  key, absent -> new Line(group.keyValues, Slice.emptyMeasures(measures), null));
          if (line.failure() == null) {
            Slice.merge(measures, line.values(), group.measures);
          }
        }
      }
    }
    return singly(
        merged.values(),
        line ->
            Stream.of(Line.in(span.window(), line.id(), Line.concat(line.id(), line.values()))));
  }

  private List<Line> rewindow(Rel.Rewindow rewindow, Span span) {
    Map<Window, List<Slice>> inner = new LinkedHashMap<>();
    for (Slice slice : span.slices()) {
      for (Window window : windows.of(rewindow.input(), slice)) {
        long bound = QueryWindows.boundOf(window, rewindow);
        if (bound >= span.window().startMillis() && bound < span.window().endMillis()) {
          inner.computeIfAbsent(window, absent -> new ArrayList<>()).add(slice);
        }
      }
    }
    List<Line> lines = new ArrayList<>();
    inner.forEach(
        (window, slices) -> {
          for (Line line : rows(rewindow.input(), new Span(window, slices, null))) {
            List<Value> id = Line.concat(List.of(new Value.Time(window.startMillis())), line.id());
            lines.add(
                line.failure() == null
                    ? Line.in(span.window(), id, line.values())
                    : Line.failed(id, line.failure()));
          }
        });
    return lines;
  }

  private Stream<Line> lookUp(TableJoin join, Window window, Line line) {
    try {
      return tables
          .join(
              join,
              window.startMillis(),
              Editions.ALL,
              Line.concat(line.values(), Line.nulls(join.width())))
          .entrySet()
          .stream()
          .map(
              match ->
                  new Line(
                      Line.concat(line.id(), List.of(Value.of(match.getKey()))),
                      match.getValue(),
                      null));
    } catch (ClearTables.NoEditionException e) {
      return Stream.of(Line.failed(line.id(), String.valueOf(e.getMessage())));
    }
  }

  private static List<Line> singly(Collection<Line> lines, Function<Line, Stream<Line>> step) {
    return lines.stream()
        .flatMap(line -> line.failure() == null ? step.apply(line) : Stream.of(line))
        .toList();
  }

  private static Optional<List<Line>> failureAmong(List<Line> lines) {
    return lines.stream()
        .map(Line::failure)
        .filter(Objects::nonNull)
        .sorted()
        .findFirst()
        .map(failure -> List.of(Line.failed(List.of(), failure)));
  }
}
