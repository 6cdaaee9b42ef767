package io.secstream.runtime.internal.cloud;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.query.Check;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a plan's checks into code that decides them on a row's bytes. */
final class Checks {
  /** Decides for what its row holds at the time. */
  interface Compiled {
    boolean passes();
  }

  private Checks() {}

  static Compiled compile(Check check, JoinedRow row) {
    if (check instanceof Check.All all) {
      return decidedBy(false, all.checks(), row);
    } else if (check instanceof Check.Any any) {
      return decidedBy(true, any.checks(), row);
    } else if (check instanceof Check.Among among) {
      return among(among, row);
    } else if (check instanceof Check.Bound bound) {
      Comparator<byte[]> order =
          Comparisons.order(row.contractOf(bound.column()), bound.column().column());
      return () -> {
        int sign =
            order.compare(
                row.bytes(bound.column()), row.adders().constant(bound.constant()).toByteArray());
        return bound.upper() ? sign <= 0 : sign >= 0;
      };
    } else if (check instanceof Check.Search search) {
      BiPredicate<byte[], ByteString> finds =
          Comparisons.search(row.contractOf(search.column()), search.column().column());
      return () -> finds.test(row.bytes(search.column()), row.adders().constant(search.token()));
    }
    return clear((Check.Clear) check, row);
  }

  /**
   * The parts of a check that all must hold, and that can be decided once so many tables are
   * joined.
   */
  static Check dueAfter(int joins, Check check) {
    return new Check.All(conjunctsOf(check).filter(part -> lastSideOf(part) == joins).toList());
  }

  private static Stream<Check> conjunctsOf(Check check) {
    return check instanceof Check.All all
        ? all.checks().stream().flatMap(Checks::conjunctsOf)
        : Stream.of(check);
  }

  private static int lastSideOf(Check check) {
    return Check.columnsOf(check).mapToInt(ColumnRef::side).max().orElse(0);
  }

  private static Compiled decidedBy(boolean deciding, List<Check> checks, JoinedRow row) {
    Compiled[] parts = checks.stream().map(part -> compile(part, row)).toArray(Compiled[]::new);
    return () -> {
      for (Compiled part : parts) {
        if (part.passes() == deciding) {
          return deciding;
        }
      }
      return !deciding;
    };
  }

  private static Compiled among(Check.Among among, JoinedRow row) {
    // Weak, so that a key set's tokens and adders go when the key ring forgets it.
    Map<KeySetAdders, Set<ByteKey>> byKeySet = new WeakHashMap<>();
    ByteKey.Builder key = new ByteKey.Builder();
    Function<KeySetAdders, Set<ByteKey>> tokens =
        keySet ->
            among.constants().stream()
                .map(id -> key.clear().add(keySet.constant(id)).build())
                .collect(Collectors.toSet());
    return () -> {
      Set<ByteKey> sought = byKeySet.computeIfAbsent(row.adders(), tokens);
      row.side(among.column()).addColumn(among.column().column(), key.clear());
      return sought.contains(key.probe()) != among.negated();
    };
  }

  private static Compiled clear(Check.Clear clear, JoinedRow row) {
    List<ColumnRef> columns = clear.columns();
    List<ValueCodec> codecs =
        columns.stream().map(column -> ((Column.Single) row.columnAt(column)).codec()).toList();
    Value[] values = new Value[columns.size()];
    return () -> {
      Arrays.setAll(values, i -> codecs.get(i).decode(row.bytes(columns.get(i))));
      return clear.condition().holds(Arrays.asList(values));
    };
  }
}
