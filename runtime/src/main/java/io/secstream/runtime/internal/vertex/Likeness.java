package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.SingleCell;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The forms of a reading's field or of a constant that the cloud compares or passes on. No result
 * of arithmetic has any.
 *
 * @param single under {@code DET} or {@code RANDOM}
 * @param searchable a text or, of a constant, the token that finds it
 * @param constant whether the value is a secret constant, which the trusted tier knows by name
 */
record Likeness(
    @Nullable SingleCell single,
    @Nullable Ordered ordered,
    @Nullable Searchable searchable,
    boolean constant) {
  static final Likeness NONE = new Likeness(null, null, null, false);

  record Ordered(SingleCell cell, Comparator<byte[]> order) {}

  record Searchable(SingleCell cell, BiPredicate<byte[], ByteString> search) {}

  boolean isNone() {
    return single == null && ordered == null && searchable == null && !constant;
  }

  /** What stands for the value. Under the random scheme only the device compares, by pseudonym. */
  @Nullable ByteString identity() {
    return single == null
        ? null
        : single.getDevice().isEmpty() ? single.getData() : single.getDevice();
  }

  /** Null unless both have the form for it, as with the next two. */
  @Nullable Boolean sameAs(Likeness other) {
    if (single == null || other.single == null) {
      return null;
    }
    if (single.getDevice().isEmpty()) {
      Datum.requireSameKeySet(single.getKeySet(), other.single.getKeySet());
    }
    return Objects.equals(identity(), other.identity());
  }

  @Nullable Integer orderAgainst(Likeness other) {
    if (ordered == null || other.ordered == null) {
      return null;
    }
    SingleCell left = ordered.cell();
    SingleCell right = other.ordered.cell();
    Datum.requireSameKeySet(left.getKeySet(), right.getKeySet());
    return ordered.order().compare(left.getData().toByteArray(), right.getData().toByteArray());
  }

  @Nullable Boolean holds(Likeness token) {
    if (searchable == null || constant || token.searchable == null || !token.constant) {
      return null;
    }
    SingleCell text = searchable.cell();
    SingleCell sought = token.searchable.cell();
    Datum.requireSameKeySet(text.getKeySet(), sought.getKeySet());
    return searchable.search().test(text.getData().toByteArray(), sought.getData());
  }

  void writeTo(Cell.Builder cell) {
    if (single != null) {
      cell.setSingle(single);
    }
    if (ordered != null) {
      cell.setOrdered(ordered.cell());
    }
    if (searchable != null) {
      cell.setSearchable(searchable.cell());
    }
  }
}
