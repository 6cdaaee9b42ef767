package io.secstream.runtime.internal.vertex;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.sums.Adder;
import io.secstream.runtime.internal.sums.KeySetAdders;
import io.secstream.runtime.internal.sums.ReadingColumns;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sum of packed columns. Adding two only records the wish: one ciphertext at a time
 * would leave the kernel's lanes idle, so the terms are handed over together when the sum settles.
 */
final class SecretSum {
  /** Bounds the memory and the recursion depth of an unsettled sum. */
  private static final int MAX_PENDING_TERMS = 512;

  private final Origin origin;
  private final long added;
  private final long subtracted;
  private int pendingTerms = 1;

  // One of these three forms holds at a time.
  private @Nullable ReadingColumns reading;
  private @Nullable Pending pending;
  private Adder.@Nullable Total total;

  /** The column whose layout and key the sum has, under one key set. */
  record Origin(KeySetAdders adders, int column, long maxTerms) {}

  private record Pending(SecretSum left, SecretSum right, boolean minus) {}

  private SecretSum(Origin origin, long added, long subtracted) {
    this.origin = origin;
    this.added = added;
    this.subtracted = subtracted;
  }

  /** One reading's column. */
  static SecretSum of(Origin origin, ReadingColumns reading) {
    SecretSum sum = new SecretSum(origin, 1, 0);
    sum.reading = reading;
    return sum;
  }

  static SecretSum fromWire(Origin origin, SumCell cell) {
    SecretSum sum = new SecretSum(origin, cell.getAdded(), cell.getSubtracted());
    sum.total = origin.adders().resume(cell);
    return sum;
  }

  long keySet() {
    return origin.adders().keySet();
  }

  /** How many readings it counts, each as often as it was added or subtracted. */
  long terms() {
    return added + subtracted;
  }

  long maxTerms() {
    return origin.maxTerms();
  }

  /** The caller keeps the result within {@link #maxTerms}, as for the next two. */
  SecretSum plus(SecretSum other) {
    return join(other, other.added, other.subtracted, false);
  }

  SecretSum minus(SecretSum other) {
    return join(other, other.subtracted, other.added, true);
  }

  /** By doubling and adding, which every scheme can do. The weight is positive. */
  SecretSum times(long weight) {
    if (weight == 1) {
      return this;
    }
    Adder.Total once = settle();
    Adder.Total multiple = once;
    for (long bit = Long.highestOneBit(weight) >>> 1; bit != 0; bit >>>= 1) {
      Adder.Total doubled = newTotal();
      doubled.add(multiple);
      doubled.add(multiple);
      if ((weight & bit) != 0) {
        doubled.add(once);
      }
      multiple = doubled;
    }
    SecretSum sum = new SecretSum(origin, added * weight, subtracted * weight);
    sum.total = multiple;
    return sum;
  }

  /** Queues the sum's terms with its adder, and lets go of them. */
  Adder.Total settle() {
    Adder.Total settled = total;
    if (settled == null) {
      settled = newTotal();
      addTo(settled, false);
      total = settled;
      reading = null;
      pending = null;
      pendingTerms = 1;
    }
    return settled;
  }

  SumCell.Builder toWire(Function<Adder.Total, ByteString> wire) {
    return SumCell.newBuilder()
        .setColumn(origin.column())
        .setKeySet(origin.adders().keySet())
        .setData(wire.apply(settle()))
        .setAdded(added)
        .setSubtracted(subtracted);
  }

  private SecretSum join(SecretSum other, long moreAdded, long moreSubtracted, boolean minus) {

    SecretSum sum = new SecretSum(origin, added + moreAdded, subtracted + moreSubtracted);
    sum.pending = new Pending(this, other, minus);
    sum.pendingTerms = pendingTerms + other.pendingTerms;
    if (sum.pendingTerms > MAX_PENDING_TERMS) {
      sum.settle();
    }
    return sum;
  }

  private void addTo(Adder.Total target, boolean negate) {
    if (pending != null) {
      Pending parts = pending;
      parts.left().addTo(target, negate);
      parts.right().addTo(target, negate != parts.minus());
    } else if (reading != null && negate) {
      target.subtract(reading, origin.column());
    } else if (reading != null) {
      target.add(reading, origin.column());
    } else if (negate) {
      target.subtract(requireNonNull(total));
    } else {
      target.add(requireNonNull(total));
    }
  }

  private Adder.Total newTotal() {
    return origin.adders().forColumn(origin.column()).newTotal();
  }
}
